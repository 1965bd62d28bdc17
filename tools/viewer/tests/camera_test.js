// Keeping the subject in view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  cube,
  example,
  find,
  ground,
  look,
  NARROW,
  open,
  showPanel,
  testBothWays,
  textOf,
  writeScene,
} from "./harness.js";

const isCentered = ({ x, y }) => Math.hypot(x - 0.5, y - 0.5) < 0.05;

test("the inspector does not cover a focused body in a window of middling width", async (t) => {
  const bodies = [ground, { name: "crate", shape: cube, position: [0, 0.5, 0] }];
  const scene = writeScene("crate.json", { steps: 2, bodies });
  const page = await open(t, scene, { width: 900, height: 700 });
  await showPanel(page, "events");
  await find(page, "crate");
  await page.click("#focus");
  assert.ok(isCentered(await look(page, "middling")));
  const view = await page.locator("#view").boundingBox();
  const inspector = await page.locator("#inspector").boundingBox();
  assert.ok(view.width > 300 && view.x + view.width <= inspector.x, JSON.stringify(view));
});

testBothWays("a body that falls off the ground does not shrink the scene", async (t, size) => {
  const scene = JSON.parse(readFileSync(example("kicked_stack"), "utf8"));
  const usual = await look(await open(t, example("kicked_stack"), size), "kick");
  for (const impulse of [60_000, 600_000]) {
    scene.actions[0].impulse[0] = impulse;
    const kicked = await look(
      await open(t, writeScene("kick.json", scene), size),
      `kick-${impulse}`,
    );
    assert.ok(kicked.blue > 0.5 * usual.blue, `${kicked.blue} against ${usual.blue}`);
  }
});

testBothWays(
  "a body can be found, focused on and followed, and the camera reset",
  async (t, size) => {
    const bodies = [
      ground,
      ...["a", "b", "c"].map((name, i) => ({
        name: `box ${name}`,
        shape: cube,
        position: [4 * i, 0.5, 6],
        asleep: true,
      })),
      {
        name: "box on ice",
        shape: cube,
        position: [0, 0.5, -6],
        friction: 0,
        linear_velocity: [30, 0, 0],
      },
    ];
    const page = await open(t, writeScene("ice.json", { steps: 120, bodies }), size);
    const home = await look(page, "home");
    await page.keyboard.press("/");
    await page.keyboard.type("box ");
    await look(page, "finding");
    assert.equal(await page.locator("[role=option]").count(), 4);
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"])
      await page.keyboard.press(key);
    assert.equal(await textOf(page, "#selected-name"), "box on ice");
    assert.equal(
      await textOf(page, "#step"),
      "Step 0 of 120",
      "the space that was typed plays nothing",
    );
    const focused = await look(page, "focused");
    assert.ok(focused.blue > 3 * home.blue && isCentered(focused), JSON.stringify(focused));

    await page.keyboard.press("End");
    assert.equal((await look(page, "left-behind")).blue, 0);
    await page.click("#follow");
    assert.ok(isCentered(await look(page, "followed")));
    await page.fill("#scrub", "60");
    assert.ok(isCentered(await look(page, "followed")));
    for (const key of ["Escape", "Home", "r"]) await page.keyboard.press(key);
    assert.deepEqual(await look(page, "reset"), home);

    await find(page, "no such name");
    assert.match(await textOf(page, "#found"), /No name has that/);
  },
);

test("narrowing the window keeps the subject, and no panel hides it", async (t) => {
  const ends = [-10, 10].map((x) => ({
    name: `at ${x}`,
    shape: cube,
    position: [x, 0.5, 0],
    asleep: x < 0,
  }));
  for (const isOrbited of [false, true]) {
    const page = await open(t, writeScene("ends.json", { steps: 1, bodies: [ground, ...ends] }));
    if (isOrbited) {
      await page.mouse.move(700, 300);
      await page.mouse.wheel(0, 100);
    }
    await look(page, "before-narrowing");
    await page.setViewportSize(NARROW);
    const { red, blue } = await look(page, "narrowed");
    assert.ok(red > 30 && blue > 30, "both ends are in view");

    await showPanel(page, "legend");
    assert.ok(await page.isVisible("#legend"));
    await page.click("#close-legend");
    assert.ok(await page.isHidden("#legend"));
    await showPanel(page, "legend");
    await find(page, "at 10");
    assert.ok(await page.isHidden("#legend"));
    const [view, panel] = await Promise.all(
      ["#view", "#inspector"].map((id) => page.locator(id).boundingBox()),
    );
    assert.ok(view.height > 200 && view.y + view.height <= panel.y + 0.5);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), NARROW.width);
  }
});

testBothWays("a click on the ground does not turn it white", async (t, size) => {
  const page = await open(t, example("pyramid"), size);
  const { height } = await page.locator("#view").boundingBox();
  await page.click("#view", { position: { x: 100, y: height - 10 } });
  assert.equal(await textOf(page, "#selected-name"), "ground");
  assert.ok((await look(page, "ground")).white < 100);
});

test("a world whose Z is up is shown upright", async (t) => {
  const bodies = [0, 3].map((z) => ({
    name: `at ${z}`,
    shape: cube,
    position: [0, 0, z],
    asleep: z === 0,
  }));
  const settings = { gravity: [0, 0, -9.81] };
  const { x, y } = await look(
    await open(t, writeScene("up.json", { steps: 1, settings, bodies })),
    "z-up",
  );
  assert.ok(Math.abs(x - 0.5) < 0.02 && y < 0.3, `the upper one is at ${x}, ${y}`);
});
