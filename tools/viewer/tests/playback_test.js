// Playing a replay, and what it draws.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cube,
  example,
  find,
  ground,
  inspected,
  look,
  numbersIn,
  open,
  showPanel,
  testBothWays,
  textOf,
  traceOf,
  writeScene,
} from "./harness.js";

test("sleepers are red, and the controls move through the run", async (t) => {
  const page = await open(t, example("pyramid"));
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

  await page.mouse.move(700, 300);
  await page.mouse.down();
  await page.mouse.move(880, 300);
  await page.mouse.up();
  assert.ok((await look(page, "orbited")).blue < 0.7 * start.blue, "it is narrower from the side");
  assert.ok(await page.isHidden("#inspector"), "a drag is not a click");
});

test("switches show islands, contact points and joints", async (t) => {
  const page = await open(t, example("ragdoll_heap"));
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
  const trace = traceOf(scene);
  const page = await open(t, scene);
  await page.click("#view");
  assert.equal(await textOf(page, "#selected-name"), name);
  assert.equal(await page.title(), `${scene} · Skerry`);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await inspected(page, "Mass"), "1,000 kg");

  for (const step of [70, 5]) {
    await page.fill("#scrub", String(step));
    const { p, v, asleep } = trace[step].bodies[name];
    const shown = numbersIn(
      `${await inspected(page, "Position, m")} ${await inspected(page, "Velocity, m/s")}`,
    );
    assert.ok(Math.abs(numbersIn(await inspected(page, "Speed"))[0] - Math.hypot(...v)) < 5e-4);
    for (const [i, value] of [...p, ...v].entries())
      assert.ok(Math.abs(shown[i] - value) < (i < 3 ? 1.2e-4 : 3e-4), `${shown} at ${step}`);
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

testBothWays("Space and the arrows work the replay after a click on a control", async (t, size) => {
  const page = await open(t, example("kicked_stack"), size);
  await showPanel(page, "legend");
  await page.click("#islands");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrub").valueAsNumber > 0);
  await page.keyboard.press("Space");
  assert.ok(await page.isChecked("#islands"));
  await page.keyboard.press("Home");
  await page.click("#speed");
  await page.keyboard.press("Enter"); // It closes the list, with no change.
  await page.keyboard.press("ArrowRight");
  await page.click("#forward");
  await page.keyboard.press("Shift+ArrowRight");
  assert.equal(await textOf(page, "#step"), "Step 12 of 600");
  assert.equal(await page.inputValue("#speed"), "1");

  // A switch that the keyboard has led to keeps its Space.
  await page.focus("#islands");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.ok(await page.isChecked("#contacts"));
  assert.equal(await textOf(page, "#step"), "Step 12 of 600");
});

testBothWays("slow motion blends between steps", async (t, size) => {
  const slider = { name: "slider", shape: cube, gravity_scale: 0, linear_velocity: [2, 0, 0] };
  const page = await open(
    t,
    writeScene("slow.json", { steps: 1, settings: { time_step: 1 }, bodies: [slider] }),
    size,
  );
  const start = await look(page, "blend-start");
  await page.selectOption("#speed", "0.01");
  await page.click("#play");
  let now = start;
  while (now.x < start.x + 0.005) now = await look(page, "blend");
  assert.equal(await textOf(page, "#step"), "Step 0 of 1");
  await page.click("#play");
  assert.deepEqual(await look(page, "blend-paused"), start);
});

testBothWays("the key names each colour that is drawn", async (t, size) => {
  const bodies = [
    ground,
    { name: "crate", shape: cube, position: [0, 0.5, 0] },
    { name: "gate", type: "static", sensor: true, shape: cube, position: [1.2, 0.5, 0] },
  ];
  const page = await open(t, writeScene("key.json", { steps: 5, bodies }), size);
  await showPanel(page, "legend");
  const key = async () =>
    (await textOf(page, "#step")) && page.locator("#key li").allTextContents();
  assert.deepEqual(await key(), ["Awake", "Asleep", "Static", "Sensor"]);
  for (const id of ["#islands", "#contacts", "#joints"]) await page.check(id);
  assert.match((await key()).join(), /^Awake: a hue for each island,.*Contact point,Joint anchor/);
  await look(page, "key");
  await find(page, "ground");
  assert.equal(await inspected(page, "State"), "static");
});
