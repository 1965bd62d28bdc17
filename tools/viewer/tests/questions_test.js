// What a user comes to the viewer to find out.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  cube,
  example,
  find,
  folder,
  ground,
  inspected,
  keepPicture,
  look,
  numbersIn,
  open,
  root,
  showPanel,
  testBothWays,
  textOf,
  traceOf,
  writeScene,
} from "./harness.js";

const G = 9.81;

testBothWays("which joint broke, and under what load", async (t, size) => {
  const { step } = traceOf(example("breaking_bridge")).find(({ events }) =>
    events.some(({ type }) => type === "joint_broken"),
  );
  const page = await open(t, example("breaking_bridge"), size);
  await showPanel(page, "events");
  await keepPicture(page, "events");
  await page.click('.event:has-text("add_body: boulder")');
  assert.equal(await textOf(page, "#step"), "Step 121 of 420");
  await showPanel(page, "events");
  await page.click('.event:has-text("pin 6 broke")');
  assert.equal(await textOf(page, "#selected-name"), "pin 6");
  assert.equal(await inspected(page, "State"), `hinge joint, broke at step ${step}`);
  assert.equal(await inspected(page, "Joins"), "plank 5 and plank 6");
  assert.match(await inspected(page, "Force before"), /25,000 N that breaks it/);
  await keepPicture(page, "broken");

  await page.keyboard.press("Home");
  await page.keyboard.press("Escape");
  const { width } = await page.locator("#marks").boundingBox();
  await page.click("#marks", { position: { x: (width * step) / 420, y: 5 } });
  assert.equal(await textOf(page, "#step"), `Step ${step} of 420`);
  assert.equal(await textOf(page, "#selected-name"), "pin 6");
});

test("a body added asleep is not shown apart from the sleepers that it joins", async (t) => {
  const sleeper = (name, position, shape = cube) => ({ name, shape, position, asleep: true });
  const bodies = [ground, ...[-1, 1, 5].map((x) => sleeper(`post ${x + 2}`, [x, 0.5, 0]))];
  const beam = sleeper("beam", [0, 1.5, 0], { type: "box", half_extents: [1.5, 0.5, 0.5] });
  const actions = [{ after: 3, do: "add_body", body: beam }];
  const page = await open(t, writeScene("lintel.json", { steps: 6, bodies, actions }));
  await page.keyboard.press("End");
  assert.equal(await textOf(page, "#awake-now"), "0 awake");
  for (const name of ["post 1", "post 3", "beam", "post 7"]) {
    await find(page, name);
    assert.equal(await inspected(page, "Island"), name === "post 7" ? "alone" : "3 bodies");
  }
});

testBothWays("why a still body is awake", async (t, size) => {
  const bodies = [
    ground,
    { name: "table", shape: cube, position: [0, 0.5, 0] },
    {
      name: "top",
      shape: { type: "sphere", radius: 0.3 },
      position: [0, 1.3, 0],
      friction: 0,
      angular_velocity: [0, 2, 0],
    },
    { name: "guard", shape: cube, position: [3, 0.5, 0], can_sleep: false },
  ];
  const page = await open(t, writeScene("still.json", { steps: 90, bodies }), size);
  await page.keyboard.press("End");
  await find(page, "TABLE");
  assert.match(await inspected(page, "Why awake"), /ready to sleep, and waits/);
  assert.equal(await inspected(page, "Waits for"), "top (too fast)");
  await keepPicture(page, "waiting");
  await page.click('dd button:text-is("top")');
  // The default threshold is 0.05 m/s at its radius.
  assert.equal(
    await inspected(page, "Why awake"),
    "It is too fast: it spins at 2 rad/s, against a threshold of 0.167.",
  );
  await find(page, "guard");
  assert.match(await inspected(page, "Why awake"), /may not sleep/);
});

testBothWays("a still ragdoll names the limbs that it waits for", async (t, size) => {
  const trace = traceOf(example("ragdoll_heap"));
  const { step, events } = trace.find(
    (line) => line.events.filter(({ type }) => type === "slept").length > 5,
  );
  const page = await open(t, example("ragdoll_heap"), size);
  await page.fill("#scrub", String(step - 1));
  // All but the last to come to rest are waiting, just before they fall asleep together.
  let waiting = 0;
  for (const { body } of events.filter(({ type }) => type === "slept").slice(0, 3)) {
    await find(page, body);
    if (!/waits for others/.test(await inspected(page, "Why awake"))) continue;
    assert.match(await inspected(page, "Waits for"), /\(settling\)/);
    waiting++;
  }
  assert.ok(waiting > 0);
  await page.fill("#scrub", String(step - 40));
  await showPanel(page, "legend");
  await page.check("#joints");
  await find(page, events.find(({ type }) => type === "slept").body);
  await keepPicture(page, "ragdoll");
});

testBothWays("a joint shows its axis, its limits and its load", async (t, size) => {
  const bodies = [{ name: "door", shape: cube, position: [2, 0, 0], mass: 10, angular_damping: 5 }];
  const joints = [
    {
      name: "hinge",
      type: "hinge",
      a: null,
      b: "door",
      anchor: [0, 0, 0],
      axis: [0, 0, 1],
      limits: [-Math.PI / 6, 1],
      break_torque: 1e5,
    },
  ];
  const page = await open(t, writeScene("door.json", { steps: 240, bodies, joints }), size);
  await page.keyboard.press("End");
  await find(page, "hinge");
  assert.equal(await inspected(page, "Angle"), "-30.0°\nlimits -30.0° to 57.3°");
  assert.deepEqual(numbersIn(await inspected(page, "Axis")), [0, 0, 1]);
  assert.ok(Math.abs(numbersIn(await inspected(page, "Force"))[0] - 10 * G) < 0.5);
  const torque = 10 * G * 2 * Math.cos(Math.PI / 6);
  assert.ok(Math.abs(numbersIn(await inspected(page, "Torque"))[0] - torque) < 1);
  assert.ok((await look(page, "hinge")).magenta > 10, "its limits are drawn");
});

testBothWays("the chart shows energy", async (t, size) => {
  const ball = {
    name: "ball",
    shape: { type: "sphere", radius: 1 },
    mass: 2,
    position: [0, 10, 0],
    angular_velocity: [0, 0, 5],
  };
  const page = await open(t, writeScene("fall.json", { steps: 60, bodies: [ball] }), size);
  await page.selectOption("#series", "energy");
  await page.keyboard.press("End");
  const spin = (0.4 * 2 * 5 ** 2) / 2;
  const expected = { kinetic: (2 * G ** 2) / 2 + spin, total: 2 * G * 10 + spin };
  for (const [name, energy] of Object.entries(expected)) {
    const text = await textOf(page, `#${name}-now`);
    assert.ok(text.endsWith(" J") && Math.abs(numbersIn(text)[0] / energy - 1) < 0.003, text);
  }
  await keepPicture(page, "energy");
});

testBothWays("a program's recording opens, though a crash has cut it short", async (t, size) => {
  const whole = readFileSync(join(root, "formats/replay/fixtures/recording_1.skr"));
  writeFileSync(join(folder, "crash.skr"), whole.subarray(0, -9));
  const page = await open(t, "crash.skr", size);
  assert.match(await textOf(page, "#notice"), /cut short after 59 steps/);
  await showPanel(page, "events");
  assert.deepEqual((await page.locator(".event span").allTextContents()).slice(0, 2), [
    "weaken the hook: weight <é>",
    "hook broke",
  ]);
  await page.click('.event:has-text("hit at")');
  assert.equal(await textOf(page, "#selected-name"), "weight <é>");
  await keepPicture(page, "recording");
});

testBothWays(
  "a run that stops on an error shows its good steps and its losses",
  async (t, size) => {
    const scene = writeScene("lost.json", {
      steps: 50,
      bodies: [ground, { name: "rocket", shape: cube, position: [0, 0.5, 0] }],
      actions: [
        { after: 10, do: "apply_force", body: "rocket", force: [0, 1e30, 0] },
        { after: 20, do: "wake", body: "rocket" },
      ],
    });
    const page = await open(t, scene, size, 2);
    assert.equal(await textOf(page, "#step"), "Step 0 of 20");
    assert.match(await textOf(page, "#notice"), /actions\[1\]/);
    await showPanel(page, "events");
    await page.click('.event:has-text("rocket left the range")');
    assert.match(await inspected(page, "State"), /^lost at step 11/);
    await keepPicture(page, "stopped");
  },
);
