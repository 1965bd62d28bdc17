// Works out the hashes that the native build gave, in Node or in a browser.

import { Snapshot, World } from "skerry";
import { ScenePlayer } from "./scene_player.js";

const hex = (hash) => hash.toString(16).padStart(16, "0");

/** What `skerry run` prints for a scene. */
export function hashOfScene(scene) {
  const player = new ScenePlayer(scene);
  for (let step = 0; step < scene.steps; ++step) player.step();
  return hex(player.world.stateHash());
}

/** The hash of tools/determinism/recorder.h, which covers events, joints and contacts too. */
class Recorder {
  hash = 0n;

  words(...words) {
    for (const word of words) {
      this.hash = BigInt.asUintN(64, (this.hash ^ BigInt(word)) * 0x100000001b3n);
      this.hash ^= this.hash >> 29n;
    }
  }

  floats(...values) {
    const flat = values.flatMap((v) => (typeof v === "number" ? v : [v.x, v.y, v.z]));
    this.words(...new Uint32Array(Float32Array.from(flat).buffer));
  }

  ids(...ids) {
    for (const id of ids) this.words(id % 2 ** 26, Math.floor(id / 2 ** 26));
  }

  list(items, add) {
    this.words(items.length);
    for (const item of items) add(item);
  }

  step(world) {
    world.step(1 / 60);
    const { events } = world;
    this.words(world.stateHash() & 0xffffffffn, world.stateHash() >> 32n);
    this.list(events.contactBegins, (begin) => {
      this.ids(begin.a, begin.b);
      this.floats(begin.point, begin.normal, begin.approachSpeed);
    });
    for (const pairs of [events.contactEnds, events.sensorEnters, events.sensorExits]) {
      this.list(pairs, ({ a, b }) => this.ids(a, b));
    }
    for (const ids of [events.slept, events.woke, events.moved, events.lost, events.brokenJoints]) {
      this.list(ids, (id) => this.ids(id));
    }
  }

  finish(world) {
    for (const id of world.joints()) {
      const { anchorA, anchorB, angle, travel, force, torque } = world.joint(id);
      this.ids(id);
      this.floats(anchorA, anchorB, angle, travel, force, torque);
    }
    for (const contact of world.bodies().flatMap((body) => world.contacts(body))) {
      this.ids(contact.a, contact.b);
      this.floats(contact.normal, contact.frictionImpulse);
      this.list(contact.points, (point) => {
        this.floats(point.position, point.separation, point.impulse);
        this.words(point.feature);
      });
    }
  }
}

/** What tools/determinism/resume.cc prints for a world that it saved. */
export function hashOfSavedWorld(bytes) {
  const [world, recorder] = [new World(), new Recorder()];
  world.restore(Snapshot.fromBytes(bytes));
  for (let step = 0; step < 10; ++step) {
    if (step === 5) world.updateSettings({ gravity: [-1, -9, 0.5] });
    recorder.step(world);
  }
  recorder.finish(world);
  return hex(recorder.hash);
}

/** Gives each file's hash. `read(name)` promises its bytes. */
export async function hashesOf(names, read) {
  const hashes = {};
  for (const name of names) {
    const bytes = await read(name);
    hashes[name] = name.endsWith(".json")
      ? hashOfScene(JSON.parse(new TextDecoder().decode(bytes)))
      : hashOfSavedWorld(bytes);
  }
  return hashes;
}
