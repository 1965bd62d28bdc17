// Bad input throws an error that names the cause, and changes nothing.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { init, Shape, SkerryError, Snapshot, version, World } from "skerry";

assert.throws(() => new World(), /await init\(\)/);
await assert.rejects(init({ wasm: "package.json" }), /package.json is not WebAssembly/);
await assert.rejects(init({ wasm: "absent" }), { name: "SkerryError", field: "wasm" });
await init();

const ball = Shape.sphere(0.5);

function refused(world, call, message, code = "invalidArgument") {
  const before = world.snapshot().fullHash();
  assert.throws(call, (error) => {
    assert.ok(error instanceof SkerryError, error.stack);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  });
  assert.equal(world.snapshot().fullHash(), before);
}

test("the package has the engine's version", () => {
  assert.equal(version(), JSON.parse(readFileSync("node_modules/skerry/package.json")).version);
});

test("a wrong type or an unknown field is named", () => {
  const world = new World();
  const id = world.addBody({ shape: ball });
  for (const [call, message] of [
    [() => world.step("0.1"), /^timeStep: must be a number, not "0.1"/],
    [() => world.step(-1), /^timeStep: must be positive/],
    [() => world.addBody({}), /^shape: /],
    [() => world.addBody({ shape: "ball" }), /^shape: must be a shape/],
    [
      () => world.addBody({ shape: ball, postion: [0, 0, 0] }),
      /^postion: is not a field.*position/,
    ],
    [() => world.addBody({ shape: ball, position: [0, 1] }), /^position: .*not a list of 2/],
    [
      () => world.addBody({ shape: ball, position: { x: 0, y: 1 } }),
      /^position.z: must be a number/,
    ],
    [() => world.addBody({ shape: ball, type: "fixed" }), /^type: must be one of "static"/],
    [() => world.addBody({ shape: ball, sensor: 1 }), /^sensor: must be true or false/],
    [() => world.addBody({ shape: ball, userData: -1 }), /^userData: /],
    [() => world.addBodies([{ shape: ball }, { shape: ball, mass: "1" }]), /^defs\[1\].mass: /],
    [
      () => world.addBodies([{ shape: ball }, { shape: ball, linearDamping: -1 }]),
      /^defs\[1\].linearDamping: /,
    ],
    [() => world.updateBody(id, { friction: 1, lock: ["w"] }), /^lock: must be one of/],
    [() => world.addJoint({ b: id }), /^type: is missing/],
    [() => world.addJoint({ type: "ball", b: id, motor: { speed: 1 } }), /^motor: /],
    [
      () => world.addJoint({ type: "ball", b: id, ancor: [0, 0, 0] }),
      /^ancor: is not a field.*anchor/,
    ],
    [() => world.body(undefined), /^body: must be the id of a body, not undefined/],
    [() => world.poses([id, id], new Float32Array(7)), /^into: .*at least 14/],
    [() => world.poses(Uint32Array.of(id)), /^bodies: must be an Array or a Float64Array/],
    [() => world.addJoint({ type: "hinge", b: id, limits: { high: 1 } }), /^limits/],
    [() => Shape.hull([0, 0, 0, 1]), /^points: must be three numbers for each/],
    [() => Shape.heightField([0, 0, 0], 2, 2, 1), /^heights: must be a list of 4/],
    [
      () => Shape.mesh([0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 1, 2.5]),
      /^triangles\[2\]: must be a whole number/,
    ],
  ]) {
    refused(world, call, message);
  }
  refused(
    world,
    () => Snapshot.fromBytes(world.snapshot().toBytes().subarray(0, 99)),
    /./,
    "corruptData",
  );
});

/** Each copy of the record that has one number made NaN, with the name of its field. */
function* spoilt(record) {
  for (const [name, value] of Object.entries(record)) {
    if (value === null || typeof value === "number") yield [name, { [name]: Number.NaN }];
    else if (value.x !== undefined) yield [name, { [name]: { ...value, x: Number.NaN } }];
  }
}

// The engine names the field that it read, so this shows that each lies where C expects it.
test("every number of a definition reaches the engine's field of that name", () => {
  const world = new World();
  const id = world.addBody({ shape: ball });
  const hinge = world.addJoint({ type: "hinge", b: id });
  const character = world.addCharacter({ position: [9, 0, 0] });
  const drive = { stiffness: 0, damping: 0, target: 0, speed: 0, force: 0, maxForce: 0 };
  const wheel = { radius: 0, travel: 0, frequency: 0, dampingRatio: 0, antiRoll: 0, inertia: 0 };
  const tyre = {
    friction: 0,
    rollingResistance: 0,
    longitudinalStiffness: 0,
    corneringStiffness: 0,
  };
  for (const [record, call] of [
    [world.settings(), (change) => world.updateSettings(change)],
    [world.bodyDef(id), (change) => world.updateBody(id, change)],
    [world.jointDef(hinge), (change) => world.addJoint({ type: "hinge", b: id, ...change })],
    [drive, (change) => world.updateJoint(hinge, { drive: change })],
    [world.characterDef(character), (change) => world.addCharacter(change)],
    [world.pairRule(id, character), (change) => world.setPairRule(id, character, change)],
    [{ ...wheel, ...tyre }, (change) => world.setVehicle(id, { wheels: [change] })],
  ]) {
    for (const [name, change] of spoilt(record)) {
      refused(world, () => call(change), new RegExp(`(^|\\.)${name}[.:]`));
    }
  }
});

test("what is gone stays gone", () => {
  const world = new World();
  const shape = Shape.sphere(1);
  const id = world.addBody({ shape });
  shape.dispose();
  shape.dispose();
  world.step(0.01);
  refused(world, () => world.addBody({ shape }), /^shape: has been disposed of/, "staleHandle");
  world.removeBody(id);
  assert.notEqual(world.addBody({ shape: ball }), id);
  refused(world, () => world.body(id), /^body: /, "staleHandle");
  world[Symbol.dispose]();
  assert.throws(() => world.events.moved, { code: "staleHandle" });
});

test("a shape cannot be made of a number", () => {
  assert.throws(() => new Shape(1234), TypeError);
});

test("bytes from another realm are bytes", () => {
  const snapshot = new World().snapshot();
  const foreign = runInNewContext("Uint8Array").from(snapshot.toBytes());
  assert.equal(Snapshot.fromBytes(foreign).fullHash(), snapshot.fullHash());
});

test("a getter in a definition may call the engine", () => {
  const world = new World();
  const first = world.addBody({ shape: ball, position: [1, 2, 3] });
  const def = {
    friction: 0.25,
    get position() {
      return world.body(first).position;
    },
    shape: ball,
  };
  const { friction, position } = world.bodyDef(world.addBody(def));
  assert.deepEqual([friction, position], [0.25, { x: 1, y: 2, z: 3 }]);
});

/** What a program prints when it runs in a module of at most 32 MiB. */
function printedInLittleMemory(body) {
  const program = `
    import { init, Shape, World } from "skerry";
    await init();
    const codeOf = (call) => { try { call(); } catch (error) { return error.code; } };
    ${body}`;
  const options = ["--wasm-max-mem-pages=512", "--input-type=module", "--eval", program];
  const { stdout, stderr } = spawnSync(process.execPath, options, { encoding: "utf8" });
  return stdout + stderr;
}

test("running out of memory throws, and harms no other world", () => {
  const printed = printedInLittleMemory(`
    const [full, other, shape] = [new World(), new World(), Shape.sphere(0.5)];
    const ball = other.addBody({ shape });
    other.step(0.5);
    console.log(codeOf(() => { for (let x = 0; ; x += 2) full.addBody({ shape, position: [x, 0, 0] }); }));
    console.log(codeOf(() => full.step(0.01)), other.body(ball).linearVelocity.y.toFixed(1));`);
  assert.equal(printed, "outOfMemory\nbroken -4.9\n");
});

test("a short list after a long one does not run out of memory", () => {
  const printed = printedInLittleMemory(`
    const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
    const tetrahedron = Shape.hull(new Float32Array(corners));
    const field = (side) => Shape.heightField(new Float32Array(side * side), side, side, 1);
    const terrain = field(201);
    console.log(terrain.triangles().length / 3);
    const filling = [];
    console.log(codeOf(() => { for (;;) filling.push(field(33)); }));
    console.log(tetrahedron.triangles().length / 3);`);
  assert.equal(printed, "80000\noutOfMemory\n4\n");
});
