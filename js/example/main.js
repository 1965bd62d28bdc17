// Skerry with three.js: stacks that sleep, and a hand to wake them.

import { init, Shape, World } from "skerry";
import wasm from "skerry/engine.wasm";
import { Hand } from "./hand.js";
import { View } from "./view.js";

const TIME_STEP = 1 / 60;
const MAX_STEPS_A_FRAME = 4;
const MAX_BALLS = 100;
const CUBE = 0;
const BALL = 1;

/** @param {string} selector */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

addEventListener("error", (event) => {
  element("#help").textContent = `This page needs WebGL 2 and WebAssembly SIMD. ${event.message}`;
});

await init({ wasm });
const world = new World();
const cube = Shape.box([0.5, 0.5, 0.5]);
const ball = Shape.sphere(0.5);

world.addBody({ shape: Shape.box([200, 1, 200]), type: "static", position: [0, -1, 0] });
for (const { x, z, base } of [
  { x: 0, z: 0, base: 7 },
  { x: -9, z: -2, base: 5 },
  { x: 9, z: -2, base: 5 },
  { x: -6, z: -9, base: 9 },
  { x: 6, z: -9, base: 9 },
  { x: -5, z: 5, base: 3 },
  { x: 5, z: 5, base: 3 },
]) {
  for (let row = 0; row < base; ++row) {
    for (let i = 0; i < base - row; ++i) {
      const position = [x + 1.05 * (i - (base - row - 1) / 2), 0.6 + 1.02 * row, z];
      world.addBody({ shape: cube, position, userData: CUBE });
    }
  }
}

const start = world.snapshot();
const view = new View(
  /** @type {HTMLCanvasElement} */ (element("canvas")),
  world.bodies().length + MAX_BALLS,
);
const hand = new Hand(world, view);
/** @type {import("skerry").BodyId[]} */
let balls = [];

element("#throw").onclick = () => {
  hand.release();
  const oldest = balls.length === MAX_BALLS ? balls.shift() : undefined;
  if (oldest) world.removeBody(oldest);
  const { origin, direction } = view.rayAt(0.6 * Math.random() - 0.3, 0.15);
  balls.push(
    world.addBody({
      shape: ball,
      position: origin.addScaledVector(direction, 3),
      linearVelocity: direction.multiplyScalar(45),
      density: 5000,
      rollingResistance: 0.3,
      userData: BALL,
    }),
  );
};

element("#reset").onclick = () => {
  hand.release();
  balls = [];
  world.restore(start);
};

let then = performance.now();
let lag = 0;
let stepTime = 0;

function frame() {
  const now = performance.now();
  lag = Math.min(lag + (now - then) / 1000, MAX_STEPS_A_FRAME * TIME_STEP);
  then = now;
  for (; lag >= TIME_STEP; lag -= TIME_STEP) {
    const before = performance.now();
    world.step(TIME_STEP);
    stepTime += 0.05 * (performance.now() - before - stepTime);
  }

  // What has gone over the edge would fall for ever.
  const ids = world.bodies().slice(1);
  const states = world.states(ids);
  for (const [i, { position }] of states.entries()) {
    if (position.y > -20) continue;
    hand.release();
    balls = balls.filter((id) => id !== ids[i]);
    world.removeBody(ids[i]);
  }
  view.draw(states);

  const { awakeBodies, islands } = world.statistics();
  element("#awake").textContent = String(awakeBodies);
  element("#bodies").textContent = String(ids.length);
  element("#islands").textContent = String(islands);
  element("#time").textContent = stepTime.toFixed(2);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
