// Opens replays in headless Chromium, for tests that use them as a person would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "skerry-viewer-"));
export const cube = { type: "box", half_extents: [0.5, 0.5, 0.5] };
export const ground = {
  name: "ground",
  type: "static",
  shape: { type: "box", half_extents: [200, 1, 200] },
  position: [0, -1, 0],
};
let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.SKERRY_CHROMIUM || undefined,
    args: ["--enable-unsafe-swiftshader"],
  });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function skerry(...args) {
  return spawnSync(join(root, "bazel-bin/tools/cli/skerry"), args, { cwd: folder }).status;
}

export function writeScene(name, scene) {
  writeFileSync(join(folder, name), JSON.stringify({ version: 1, ...scene }));
  return name;
}

export const WIDE = { name: "wide", width: 1200, height: 700 };
export const NARROW = { name: "narrow", width: 375, height: 667 };

/** Runs a test in a wide window and in a narrow one. */
export function testBothWays(title, body) {
  for (const size of [WIDE, NARROW]) test(`${title} (${size.name})`, (t) => body(t, size));
}

/** Opens a page. The test fails if it errs or asks for anything else. */
export async function load(t, file, size = WIDE, prepare = async () => {}) {
  const url = pathToFileURL(join(folder, file)).href;
  const page = await browser.newPage({ viewport: size, reducedMotion: "reduce", offline: true });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await prepare(page);
  await page.goto(url);
  return page;
}

/** Opens the replay of a scene or a recording, paused. */
export async function open(t, input, size = WIDE, status = 0) {
  assert.equal(skerry("view", input, "-o", "replay.html"), status);
  const page = await load(t, "replay.html", size);
  assert.equal(await page.locator("body.failed").count(), 0, "the viewer starts");
  await page.waitForSelector("#message", { state: "hidden" });
  return page;
}

export const example = (name) => join(root, `examples/${name}.json`);

/** Each line of a scene's trace. */
export function traceOf(scene) {
  assert.equal(skerry("run", scene, "--trace", "trace.jsonl"), 0);
  const lines = readFileSync(join(folder, "trace.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export async function showPanel(page, name) {
  if (await page.isHidden(`#${name}`)) await page.click(`#toggle-${name}`);
}

/** By the keyboard alone. */
export async function find(page, name) {
  await page.keyboard.press("/");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

export const numbersIn = (text) =>
  text
    .replaceAll(",", "")
    .match(/-?\d+(\.\d+)?/g)
    .map(Number);

export async function keepPicture(page, name) {
  const { SKERRY_SCREENSHOTS: kept } = process.env;
  await page.evaluate(() => new Promise(requestAnimationFrame));
  if (kept) await page.screenshot({ path: join(kept, `${name}-${page.viewportSize().width}.png`) });
}

export async function textOf(page, selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.textContent(selector);
}

/** Counts the scene's pixels by hue, leaving out the greys and the panels. It also gives how
 * many are white, and the middle of the blue ones as shares of the width and the height. */
export async function look(page, name) {
  await keepPicture(page, name);
  const picture = await page.locator("#view").screenshot({ style: ".panel { opacity: 0 }" });
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(
      new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    const counts = { red: 0, yellow: 0, green: 0, blue: 0, magenta: 0, white: 0, x: 0, y: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i, i + 3);
      if (Math.min(r, g, b) > 250) counts.white++;
      if (Math.max(r, g, b) - Math.min(r, g, b) < 60) continue;
      if (r > 1.6 * g && b > 1.6 * g) counts.magenta++;
      else if (r > 1.6 * g && r > b) counts.red++;
      else if (r > 2 * b && g > 0.85 * r && g < r) counts.yellow++;
      else if (g > r && g > b) counts.green++;
      else if (b > g) {
        counts.blue++;
        counts.x += ((i / 4) % bitmap.width) / bitmap.width;
        counts.y += i / data.length;
      }
    }
    return { ...counts, x: counts.x / counts.blue, y: counts.y / counts.blue };
  }, picture.toString("base64"));
}

export async function inspected(page, label) {
  await textOf(page, "#step");
  return page.locator(`dt:text-is("${label}") + dd`).textContent();
}
