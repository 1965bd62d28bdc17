// Uses the example page as a visitor would. SKERRY_SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { openPage } from "./browser.js";

async function screenshot(page, name) {
  const folder = process.env.SKERRY_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `example-${name}.png`) });
}

const count = async (page, id) => Number(await page.textContent(`#${id}`));
const allAsleep = (page) => page.locator("#awake", { hasText: /^0$/ }).waitFor();
const someAwake = (page) => page.locator("#awake", { hasText: /^[1-9]/ }).waitFor();

test("dragging a body wakes its island alone, which sleeps again", async (t) => {
  const page = await openPage(t, "skerry-example.html");
  await allAsleep(page);
  await screenshot(page, "asleep");
  // The middle of the view is the middle of a pyramid.
  await page.mouse.move(450, 300);
  await page.mouse.down();
  await someAwake(page);
  assert.ok((await count(page, "awake")) < (await count(page, "bodies")) / 2);
  await page.mouse.move(520, 120, { steps: 20 });
  await screenshot(page, "dragging");
  await page.mouse.up();
  await allAsleep(page);
});

test("on a phone, a thrown ball is added and Reset takes it away", async (t) => {
  const viewport = { width: 375, height: 667 };
  const page = await openPage(t, "skerry-example.html", { viewport, hasTouch: true });
  await allAsleep(page);
  const before = await count(page, "bodies");
  await page.getByRole("button", { name: "Throw a ball" }).tap();
  await page.locator("#bodies", { hasText: String(before + 1) }).waitFor();
  await someAwake(page);
  await screenshot(page, "phone");
  await page.getByRole("button", { name: "Reset" }).tap();
  await page.locator("#bodies", { hasText: String(before) }).waitFor();
});
