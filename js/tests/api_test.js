// What each call of the package gives. Expected values come from mechanics and geometry.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, POSE_LENGTH, Shape, Snapshot, World } from "skerry";

await init();

const STEP = 1 / 60;
const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };
const cube = Shape.box([0.5, 0.5, 0.5]);
const ball = Shape.sphere(0.5);

function near(actual, expected, tolerance = 1e-4) {
  if (Array.isArray(expected)) {
    for (const [i, axis] of ["x", "y", "z"].entries()) near(actual[axis], expected[i], tolerance);
  } else {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
  }
}

function run(world, steps) {
  for (let i = 0; i < steps; ++i) world.step(STEP);
}

function withGround(def = {}) {
  const world = new World();
  const shape = Shape.box([50, 1, 50]);
  return [world, world.addBody({ shape, type: "static", position: [0, -1, 0], ...def })];
}

test("a thrown ball follows a parabola", () => {
  const world = new World({ gravity: { x: 0, y: -10, z: 0 } });
  const id = world.addBody({ shape: ball, linearVelocity: [3, 0, 0], mass: 2, userData: 7 });
  run(world, 60);
  const state = world.body(id);
  near(state.position, [3, -5, 0], 0.03);
  near(state.linearVelocity, [3, -10, 0], 1e-3);
  assert.deepEqual(
    [state.mass, state.type, state.asleep, state.userData],
    [2, "dynamic", false, 7n],
  );
});

test("a dropped cube hits, bears its weight and sleeps, and events tell of each", () => {
  const [world, ground] = withGround({ materialId: 4 });
  const id = world.addBody({ shape: cube, position: [0, 1.5, 0], mass: 3, materialId: 9 });
  const seen = { contactBegins: [], contactHits: [], slept: [] };
  for (let i = 0; i < 120; ++i) {
    world.step(STEP);
    for (const name in seen) seen[name].push(...world.events[name]);
  }
  assert.deepEqual(
    seen.contactBegins.map(({ a, b }) => [a, b]),
    [[ground, id]],
  );
  near(seen.contactHits[0].speed, Math.sqrt(2 * 9.81), 0.2);
  assert.deepEqual([seen.contactHits[0].materialA, seen.contactHits[0].materialB], [4, 9]);
  assert.deepEqual(seen.slept, [id]);
  const [{ points }] = world.contacts(id);
  near(
    points.reduce((sum, point) => sum + point.impulse, 0),
    3 * 9.81 * STEP,
    0.01,
  );
  assert.deepEqual(world.statistics(), {
    bodies: 2,
    awakeBodies: 0,
    contacts: 1,
    joints: 0,
    islands: 1,
  });
  world.wake(id);
  world.step(STEP);
  assert.deepEqual(world.events.woke, [id]);
  assert.equal(world.whyAwake(id).reason, "settling");
  world.sleep([id]);
  assert.equal(world.body(id).asleep, true);
});

test("poses come in bulk, while the module's memory grows under them", () => {
  const world = new World();
  const defs = Array.from({ length: 50_000 }, (_, i) => ({ shape: ball, position: [2 * i, 1, 2] }));
  const ids = world.addBodies(defs);
  assert.deepEqual(world.bodies(), ids);
  const poses = world.poses(Float64Array.from(ids));
  assert.deepEqual([...poses.subarray(-POSE_LENGTH)], [99_998, 1, 2, 0, 0, 0, 1]);
  world.step(STEP);
  assert.equal(world.poses(world.events.moved, poses), poses);
  assert.equal(world.events.moved.length, ids.length);
  const [{ from, to }] = world.motions([ids[0]]);
  assert.deepEqual([from.position.y, to.position.y], [1, poses[1]]);
  assert.deepEqual(world.states([ids[5]]), [world.body(ids[5])]);
});

test("a list is whole, whether it is longer or shorter than the last", () => {
  for (const count of [2000, 2100, 3, 3000, 0]) {
    const world = new World();
    const add = (_, i) => world.addBody({ shape: ball, position: [2 * i, 0, 0] });
    const ids = Array.from({ length: count }, add);
    run(world, 1);
    assert.deepEqual(new Set(world.events.moved), new Set(ids));
    const snapshot = world.snapshot();
    assert.equal(Snapshot.fromBytes(snapshot.toBytes()).fullHash(), snapshot.fullHash());
  }
});

test("edits change what they name, and keep the rest", () => {
  const world = new World({ gravity: [0, 0, 0], substeps: 6 });
  world.updateSettings({ frictionMixing: "minimum" });
  assert.deepEqual([world.settings().substeps, world.settings().frictionMixing], [6, "minimum"]);
  const id = world.addBody({ shape: cube, friction: 0.25, filter: { mask: ~2 } });
  world.updateBody(id, {
    lock: ["z", "rx"],
    filter: { group: -3 },
    shape: ball,
    density: 3 / Math.PI,
  });
  const def = world.bodyDef(id);
  assert.deepEqual(
    [def.friction, def.lock, def.shape.describe().type],
    [0.25, ["z", "rx"], "sphere"],
  );
  assert.deepEqual(def.filter, { layers: 1, mask: 2 ** 32 - 3, group: -3 });
  near(world.body(id).mass, 0.5);
  const twin = world.addBody(def);
  assert.deepEqual({ ...world.bodyDef(twin), shape: null }, { ...def, shape: null });
  world.setShape(twin, cube);
  world.setType(twin, "kinematic");
  world.setPose(twin, [5, 0, 0], IDENTITY);
  world.shiftOrigin([1, 0, 0]);
  assert.deepEqual([world.body(twin).type, world.body(twin).position.x], ["kinematic", 4]);
  assert.equal(world.material(twin).friction, 0.25);
  world.setPairRule(id, twin, { friction: 0.5 });
  assert.deepEqual(
    [world.pairRule(id, twin).collide, world.pairRule(id, twin).friction],
    [true, 0.5],
  );
  world.unloadChunk(world.loadChunk([def, def]));
  assert.deepEqual(world.bodies(), [id, twin]);
});

test("forces and impulses obey Newton and Euler", () => {
  const world = new World({ gravity: [0, 0, 0] });
  const id = world.addBody({ shape: cube, mass: 6 }); // Its moment of inertia is 1.
  world.applyImpulse(id, [6, 0, 0], [0, 0.5, 0]);
  near(world.body(id).angularVelocity, [0, 0, -3]);
  near(world.velocityAt(id, [0, 1, 0]), [4, 0, 0]);
  world.applyAngularImpulse(id, [0, 0, 3]);
  world.applyForce(id, [0, 360, 0]);
  world.applyTorque(id, [0, 120, 0]);
  world.step(STEP);
  near(world.body(id).linearVelocity, [1, 1, 0]);
  near(world.body(id).angularVelocity, [0, 2, 0], 1e-3);
});

test("a body of half the water's density floats half under", () => {
  const world = new World();
  const id = world.addBody({ shape: ball, density: 500, position: [0, 3, 0] });
  for (let i = 0; i < 900; ++i) {
    world.applyBuoyancy(id, { point: [0, 2, 0] }, STEP);
    world.step(STEP);
  }
  near(world.body(id).position.y, 2, 0.02);
});

test("a joint's motor turns, its limit stops, and too much load breaks it", () => {
  const world = new World();
  const b = world.addBody({ shape: cube, mass: 2 });
  const hinge = world.addJoint({
    type: "hinge",
    b,
    motor: { speed: 1, maxForce: 100 },
    userData: 2n ** 63n,
  });
  run(world, 30);
  const state = world.joint(hinge);
  assert.deepEqual([state.type, state.a, state.b, state.userData], ["hinge", null, b, 2n ** 63n]);
  near(state.angle, 0.5, 0.01);
  near(state.force, [0, 2 * 9.81, 0], 0.01);
  world.updateJoint(hinge, { limits: { low: 0, high: 2 } });
  world.updateJoint(hinge, { limits: { high: 0.75 } });
  run(world, 60);
  near(world.joint(hinge).angle, 0.75, 0.01);
  world.updateJoint(hinge, { motor: null, breakForce: 10 });
  assert.deepEqual([world.jointDef(hinge).motor, world.jointDef(hinge).limits.high], [null, 0.75]);
  world.wake(b);
  world.step(STEP);
  assert.deepEqual([world.events.brokenJoints, world.joints()], [[hinge], []]);
  world.removeJoint(
    world.addJoint({ type: "distance", b, anchor: [0, 3, 0], anchorB: [0, 0, 0], spring: {} }),
  );
});

test("a character walks at the speed that it is told", () => {
  const [world, ground] = withGround({ materialId: 3 });
  const character = world.addCharacter({ height: 1.5 });
  for (let i = 0; i < 60; ++i) {
    world.step(STEP);
    world.moveCharacters([{ character, velocity: [2, 0, 0] }], STEP);
  }
  const state = world.character(character);
  near(state.position, [2, 0, 0], 0.05);
  near(state.groundNormal, [0, 1, 0]);
  assert.deepEqual([state.footing, state.ground, state.groundMaterial], ["onGround", ground, 3]);
  assert.equal(world.characterDef(character).height, 1.5);
});

test("a car's wheels share its weight", () => {
  const [world, ground] = withGround();
  const car = world.addBody({ shape: Shape.box([1, 0.2, 2]), mass: 1000, position: [0, 0.7, 0] });
  const wheels = [-1, 1].flatMap((x) => [-1, 1].map((z) => ({ position: [x, -0.2, z] })));
  world.setVehicle(car, { wheels });
  world.setWheelControls(
    car,
    wheels.map(() => ({ brakeTorque: 50 })),
  );
  run(world, 180);
  for (const wheel of world.wheels(car)) {
    near(wheel.load, 9810 / 4, 25);
    assert.deepEqual([wheel.ground, wheel.control.brakeTorque], [ground, 50]);
  }
});

test("queries find what geometry says, and null for a miss", () => {
  const [world, ground] = withGround();
  const id = world.addBody({ shape: cube, position: [0, 2, 0], filter: { layers: 2 } });
  const [from, down] = [
    [0, 10, 0],
    [0, -20, 0],
  ];
  const hit = world.castRay(from, down);
  assert.deepEqual([hit.body, hit.fraction], [id, 0.375]);
  near(hit.normal, [0, 1, 0]);
  assert.equal(world.castRay(from, down, { ignore: [id] }).body, ground);
  assert.equal(world.castRay(from, down, { mask: 4 }), null);
  assert.deepEqual(
    world.castRayAll(from, down).map(({ body }) => body),
    [id, ground],
  );
  near(world.castShape(ball, { position: from }, down).fraction, 0.35, 1e-3);
  assert.equal(world.castShapeAll(ball, { position: from }, down).length, 2);
  assert.deepEqual(world.overlap(ball, { position: [0, 2.9, 0] }), [id]);
  near(world.collide(ball, { position: [0, 2.9, 0] })[0].depth, 0.1);
  near(world.closestPoint([0, 4, 0], 5).distance, 1.5);
  assert.equal(world.closestPoint([0, 4, 0], 1), null);
});

test("shapes come from flat or nested lists, and give their geometry back", () => {
  const corners = [
    [0, 0, 0],
    [0, 0, 1],
    [1, 0, 0],
    [0, 1, 0],
  ];
  for (const points of [corners, Float32Array.from(corners.flat())]) {
    near(Shape.hull(points).describe().massProperties.mass, 1 / 6);
  }
  const mesh = Shape.mesh(corners.slice(0, 3), Uint16Array.of(0, 1, 2));
  assert.deepEqual([mesh.vertices().length, mesh.triangles().length], [9, 3]);
  const field = Shape.heightField([0, 0, 0, 0], 2, 2, 1).withHeights(
    { countX: 1, countZ: 2 },
    [3, 2],
  );
  near(field.describe().bounds.max.y, 3, 1e-3);
  const [child] = Shape.compound([
    { shape: cube, position: [1, 0, 0], material: { id: 5 } },
  ]).children();
  assert.deepEqual(
    [child.shape.describe().type, child.position.x, child.material.id],
    ["box", 1, 5],
  );
  near(child.material.friction, 0.6);
});

test("a restore repeats the bits, from a snapshot, its bytes or their change", () => {
  const [world] = withGround();
  const ids = [1, 2.2, 3.4].map((y) => world.addBody({ shape: cube, position: [y / 9, y, 0] }));
  const start = world.snapshot();
  const base = start.toBytes();
  run(world, 20);
  const middle = world.snapshot();
  run(world, 20);
  const expected = world.stateHash();
  const other = new World();
  for (const snapshot of [
    middle,
    Snapshot.fromBytes(middle.toBytes().buffer),
    Snapshot.fromBytes(middle.toBytes(base), base),
  ]) {
    assert.equal(snapshot.fullHash(), middle.fullHash());
    assert.equal(snapshot.firstDifference(middle), null);
    other.restore(snapshot);
    run(other, 20);
    assert.equal(other.stateHash(), expected);
  }
  world.restore(start);
  world.applyImpulse(ids[1], [1, 0, 0]);
  const difference = start.firstDifference(world.snapshot(middle));
  assert.deepEqual([difference.kind, difference.a], ["body", ids[1]]);
  assert.match(difference.message, /velocity/);
});
