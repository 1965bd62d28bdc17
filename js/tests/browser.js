// Opens a file of the working folder in headless Chromium. No server runs: Playwright answers the
// page's requests itself.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const ORIGIN = "http://localhost";

/** The test fails if the page errs. */
export async function openPage(t, file, options = {}) {
  const browser = await chromium.launch({
    executablePath: process.env.SKERRY_CHROMIUM || undefined,
    args: ["--enable-unsafe-swiftshader"],
  });
  const page = await browser.newPage({ viewport: { width: 900, height: 600 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  await page.route("**", (route) => {
    const url = new URL(route.request().url());
    return url.origin === ORIGIN ? route.fulfill({ path: `.${url.pathname}` }) : route.abort();
  });
  page.setDefaultTimeout(120_000);
  await page.goto(`${ORIGIN}/${file}`);
  return page;
}
