// Opens replays in headless Chromium, and uses them as a person would. `check browser` runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "skerry-viewer-"));
const cube = { type: "box", half_extents: [0.5, 0.5, 0.5] };
const ground = {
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

function skerry(...args) {
  execFileSync(join(root, "bazel-bin/tools/cli/skerry"), args, { cwd: folder, stdio: "pipe" });
}

function writeScene(name, scene) {
  writeFileSync(join(folder, name), JSON.stringify({ version: 1, ...scene }));
  return name;
}

/** Opens a scene's replay, paused. The test fails if the page errs or asks for anything else. */
async function open(t, scene) {
  skerry("view", scene, "-o", "replay.html");
  const url = pathToFileURL(join(folder, "replay.html")).href;
  const page = await browser.newPage({
    viewport: { width: 1000, height: 600 },
    reducedMotion: "reduce",
    offline: true,
  });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  assert.doesNotMatch(await page.textContent("#message"), /cannot be shown/);
  await page.waitForSelector("#message", { state: "hidden" });
  return page;
}

async function textOf(page, selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.textContent(selector);
}

/** Counts the scene's pixels by hue, leaving out the greys and the panels. */
async function look(page, name) {
  const { SKERRY_SCREENSHOTS: kept } = process.env;
  await textOf(page, "#step");
  if (kept) await page.screenshot({ path: join(kept, `${name}.png`) });
  const picture = await page.locator("#view").screenshot({ style: ".panel { opacity: 0 }" });
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(
      new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    const counts = { red: 0, yellow: 0, green: 0, blue: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i, i + 3);
      if (Math.max(r, g, b) - Math.min(r, g, b) < 60) continue;
      if (r > 1.6 * g && r > b) counts.red++;
      else if (r > 2 * b && g > 0.85 * r && g < r) counts.yellow++;
      else if (g > r && g > b) counts.green++;
      else if (b > g) counts.blue++;
    }
    return counts;
  }, picture.toString("base64"));
}

async function inspected(page, label) {
  await textOf(page, "#step");
  return page.locator(`dt:text-is("${label}") + dd`).textContent();
}

test("sleepers are red, and the controls move through the run", async (t) => {
  const page = await open(t, join(root, "examples/pyramid.json"));
  const start = await look(page, "awake");
  assert.ok(start.blue > 20_000 && start.red === 0, JSON.stringify(start));
  assert.equal(await textOf(page, "#awake-now"), "55 awake");
  await page.fill("#scrub", "120");
  const end = await look(page, "asleep");
  assert.ok(end.red > 20_000 && end.blue === 0, JSON.stringify(end));
  assert.equal(await textOf(page, "#awake-now"), "0 awake");

  await page.click("#back");
  assert.equal(await textOf(page, "#step"), "Step 119 of 120");
  await page.keyboard.press("Home");
  assert.deepEqual(await look(page, "rewound"), start);
  await page.click("#forward");
  assert.equal(await textOf(page, "#step"), "Step 1 of 120");
  await page.selectOption("#speed", "0.1");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("scrub").valueAsNumber > 2);
  await page.click("#play");
  const paused = await textOf(page, "#step");
  await page.waitForTimeout(400);
  assert.equal(await textOf(page, "#step"), paused);

  await page.mouse.move(500, 250);
  await page.mouse.down();
  await page.mouse.move(680, 250);
  await page.mouse.up();
  assert.ok((await look(page, "orbited")).blue < 0.7 * start.blue, "it is narrower from the side");
  assert.ok(await page.isHidden("#inspector"), "a drag is not a click");
});

test("switches show islands, contact points and joints", async (t) => {
  const page = await open(t, join(root, "examples/ragdoll_heap.json"));
  const plain = await look(page, "plain");
  assert.equal(plain.green + plain.yellow, 0);
  await page.check("#joints");
  assert.ok((await look(page, "joints")).green > 200);
  await page.uncheck("#joints");
  await page.check("#islands");
  const islands = await look(page, "islands");
  assert.ok(islands.blue < 0.8 * plain.blue && islands.red === 0, JSON.stringify(islands));
  await page.uncheck("#islands");
  await page.fill("#scrub", "200");
  await page.check("#contacts");
  assert.ok((await look(page, "contacts")).yellow > 100);
});

test("a click shows the traced state, under a name that stays text", async (t) => {
  const name = '</script><!--<img src=x onerror="document.title=1"> é箱';
  const scene = writeScene("<b>&amp;.json", {
    steps: 90,
    bodies: [ground, { name, shape: cube, position: [-3, 0.5, 2], linear_velocity: [-1, 0, 0] }],
    actions: [{ after: 80, do: "remove_body", body: name }],
  });
  skerry("run", scene, "--trace", "trace.jsonl");
  const trace = readFileSync(join(folder, "trace.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const page = await open(t, scene);
  await page.click("#view");
  assert.equal(await textOf(page, "#body-name"), name);
  assert.equal(await page.title(), `${scene} · Skerry`);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await inspected(page, "Mass"), "1000 kg");

  for (const step of [70, 5]) {
    await page.fill("#scrub", String(step));
    const { p, v, asleep } = trace[step].bodies[name];
    const shown = `${await inspected(page, "Position")},${await inspected(page, "Velocity")}`.split(
      ",",
    );
    for (const [i, value] of [...p, ...v].entries())
      assert.ok(Math.abs(shown[i] - value) < 1e-3, `${shown} at ${step}`);
    assert.equal(await inspected(page, "State"), asleep ? "dynamic, asleep" : "dynamic, awake");
  }
  // Friction stops it after 1 / (0.6 g) = 0.17 s, and step 30 is at 0.5 s.
  await page.fill("#scrub", "30");
  await look(page, "inspector");
  assert.ok(Math.abs(Number.parseFloat(await inspected(page, "Sleep timer")) - 0.33) < 0.04);
  await page.fill("#scrub", "81");
  assert.match(await inspected(page, "State"), /not in the world/);
});

test("a scene with no bodies and no steps opens", async (t) => {
  const page = await open(t, writeScene("empty.json", { steps: 0, bodies: [] }));
  assert.equal(await textOf(page, "#step"), "Step 0 of 0");
});

test("5,000 bodies that never sleep can be scrubbed over 600 steps", async (t) => {
  const bodies = Array.from({ length: 5000 }, (_, i) => ({
    name: `cube ${i}`,
    shape: "cube",
    position: [1.8 * (i % 25), 1 + 3 * Math.floor(i / 625), 1.8 * (Math.floor(i / 25) % 25)],
    rotation: [Math.sin(i), Math.cos(2 * i), Math.sin(3 * i), 1],
  }));
  const page = await open(
    t,
    writeScene("many.json", {
      steps: 600,
      settings: { sleep: false },
      shapes: { cube },
      bodies: [ground, ...bodies],
    }),
  );
  for (const step of [600, 100]) {
    await page.fill("#scrub", String(step));
    assert.equal(await textOf(page, "#step"), `Step ${step} of 600`);
    assert.ok((await look(page, `many-${step}`)).blue > 20_000);
  }
  assert.equal(await textOf(page, "#awake-now"), "5,000 awake");
});
