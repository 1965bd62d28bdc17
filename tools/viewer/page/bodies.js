// Draws the bodies of the current frame, one instanced mesh for each geometry and layer.

import { Color, Group, InstancedMesh, Matrix4, Quaternion, SRGBColorSpace, Vector3 } from "three";
import { themeColor } from "./dom.js";
import { buildParts } from "./geometry.js";
import { makeMaterial, setTranslucent } from "./materials.js";

/**
 * @typedef {import("./materials.js").Layer} Layer
 * @typedef {{byIsland: boolean, seeThrough: boolean, selected: number}} Look
 */

const GOLDEN_RATIO = 0.6180339887;
const UNIT_SCALE = new Vector3(1, 1, 1);
const WHITE = new Color("white");

/** Instances of one geometry, refilled for each frame. */
class Batch {
  /** @type {number[]} The body of each instance. */
  bodies = [];

  /**
   * @param {Group} group
   * @param {import("three").BufferGeometry} geometry
   * @param {import("three").Material} material
   * @param {Layer} layer
   */
  constructor(group, geometry, material, layer) {
    this.layer = layer;
    this.material = material;
    this.mesh = new InstancedMesh(geometry, material, 1);
    group.add(this.mesh);
  }

  /**
   * @param {number} body
   * @param {Matrix4} matrix
   * @param {Color} color
   */
  add(body, matrix, color) {
    if (this.bodies.length === this.mesh.instanceMatrix.count) this.#grow();
    this.mesh.setMatrixAt(this.bodies.length, matrix);
    this.mesh.setColorAt(this.bodies.length, color);
    this.bodies.push(body);
  }

  #grow() {
    const old = this.mesh;
    this.mesh = new InstancedMesh(old.geometry, this.material, 4 * old.instanceMatrix.count);
    this.mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.mesh.setColorAt(0, WHITE);
    if (old.instanceColor) this.mesh.instanceColor?.array.set(old.instanceColor.array);
    old.parent?.add(this.mesh).remove(old);
    old.dispose();
  }

  /** @param {boolean} seeThrough */
  finish(seeThrough) {
    if (this.layer === "scenery") setTranslucent(this.material, seeThrough);
    const { mesh } = this;
    mesh.count = this.bodies.length;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    mesh.frustumCulled = false;
    mesh.boundingSphere = null; // Picking works it out again.
    mesh.castShadow = mesh.receiveShadow = !this.material.transparent;
  }
}

export class Bodies {
  group = new Group();
  /** @type {Record<Layer, Map<import("three").BufferGeometry, Batch>>} */
  #batches = { body: new Map(), scenery: new Map(), sensor: new Map() };
  #colors = Object.fromEntries(
    ["awake", "asleep", "kinematic", "static", "sensor"].map((name) => [
      name,
      new Color(themeColor(name)),
    ]),
  );
  #replay;
  #parts;
  #gridSpacing;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {number} gridSpacing
   */
  constructor(replay, gridSpacing) {
    this.#replay = replay;
    this.#parts = buildParts(replay.header.shapes, replay.bodyCount > 1000 ? 12 : 32);
    this.#gridSpacing = gridSpacing;
  }

  /** @param {Look} look */
  update(look) {
    const replay = this.#replay;
    const drawn = { position: new Vector3(), rotation: new Quaternion() };
    const [pose, matrix, color] = [new Matrix4(), new Matrix4(), new Color()];
    for (const batch of this.#allBatches()) batch.bodies.length = 0;
    for (let body = 0; body < replay.bodyCount; body++) {
      const kind = replay.kind(body);
      if (!kind) continue;
      replay.drawnPose(body, drawn);
      pose.compose(drawn.position, drawn.rotation, UNIT_SCALE);
      this.#paint(body, kind.type, look, color);
      for (const part of this.#parts[kind.shape]) {
        const isSensor = kind.sensor || part.sensor;
        const layer = isSensor ? "sensor" : kind.type === "static" ? "scenery" : "body";
        matrix.multiplyMatrices(pose, part.matrix);
        this.#batch(part, layer).add(body, matrix, isSensor ? this.#colors.sensor : color);
      }
    }
    for (const batch of this.#allBatches()) batch.finish(look.seeThrough);
  }

  /**
   * The nearest body on the ray, or -1. What can be seen through is picked last.
   * @param {import("three").Raycaster} raycaster
   */
  pick(raycaster) {
    const hits = this.#allBatches().flatMap((batch) =>
      raycaster.intersectObject(batch.mesh).map((hit) => ({ ...hit, batch })),
    );
    hits.sort((a, b) => a.distance - b.distance);
    const hit = hits.find(({ batch }) => !batch.material.transparent) ?? hits[0];
    return hit ? hit.batch.bodies[hit.instanceId ?? 0] : -1;
  }

  #allBatches() {
    return Object.values(this.#batches).flatMap((batches) => [...batches.values()]);
  }

  /**
   * @param {import("./geometry.js").Part} part
   * @param {Layer} layer
   */
  #batch({ geometry, finish }, layer) {
    let batch = this.#batches[layer].get(geometry);
    if (!batch) {
      const material = makeMaterial(finish, layer, this.#gridSpacing, this.#replay.up());
      batch = new Batch(this.group, geometry, material, layer);
      this.#batches[layer].set(geometry, batch);
    }
    return batch;
  }

  /**
   * Sleepers are red whatever the switches say, so no island's hue comes near red, nor near the
   * amber of kinematic bodies.
   * @param {number} body
   * @param {import("./replay.js").BodyKind["type"]} type
   * @param {Look} look
   * @param {Color} color
   */
  #paint(body, type, look, color) {
    const replay = this.#replay;
    // An island's lowest bit only says whether it is awake.
    const number = look.byIsland ? Math.floor(replay.island(body) / 2) : body;
    const variety = (number * GOLDEN_RATIO) % 1;
    if (type !== "dynamic") {
      color.copy(this.#colors[type]);
    } else if (!replay.isAwake(body)) {
      color.copy(this.#colors.asleep).multiplyScalar(1.1 - (look.byIsland ? 0.75 : 0.25) * variety);
    } else if (look.byIsland) {
      color.setHSL(0.22 + 0.6 * variety, 0.6, 0.55, SRGBColorSpace);
    } else {
      color.copy(this.#colors.awake).multiplyScalar(1.15 - 0.3 * variety);
    }
    // Scenery is pale already, and has only its outline.
    if (body === look.selected && type === "dynamic") color.multiplyScalar(1.5);
  }
}
