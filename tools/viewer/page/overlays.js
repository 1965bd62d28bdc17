// Contact points, joints and the selection, drawn over the bodies that hide them.

import {
  BufferGeometry,
  CanvasTexture,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
  SRGBColorSpace,
} from "three";
import { themeColor } from "./dom.js";
import { addJointLines } from "./joint_lines.js";

/** @typedef {import("three").Vector3} Vector3 */

const ON_TOP = { depthTest: false, transparent: true, fog: false };
// With more joints, only the selection's show their axes and limits.
const MOST_JOINTS_IN_FULL = 300;
const MOST_OUTLINES = 200;
const STRAINED = 0.5; // Of the load that breaks a joint.

/**
 * @param {string} color
 * @param {number} size In pixels.
 */
function makeDots(color, size) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const context = canvas.getContext("2d");
  if (context) {
    Object.assign(context, {
      fillStyle: themeColor(color),
      strokeStyle: themeColor("ink"),
      lineWidth: 5,
    });
    context.arc(16, 16, 13, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const material = new PointsMaterial({ map, size, sizeAttenuation: false, ...ON_TOP });
  return Object.assign(new Points(new BufferGeometry(), material), { renderOrder: 2 });
}

/** @param {string} color */
function makeLines(color) {
  const material = new LineBasicMaterial({ color: themeColor(color), ...ON_TOP });
  return Object.assign(new LineSegments(new BufferGeometry(), material), { renderOrder: 1 });
}

/**
 * @param {Points | LineSegments} object
 * @param {number[]} coordinates
 */
function refill(object, coordinates) {
  object.geometry.dispose();
  object.geometry = new BufferGeometry().setAttribute(
    "position",
    new Float32BufferAttribute(coordinates, 3),
  );
  object.visible = coordinates.length > 0;
  object.frustumCulled = false;
}

/** @param {Vector3[]} corners As `Replay.corners` numbers them. */
const edgesOf = (corners) =>
  corners.flatMap((corner, i) =>
    [1, 2, 4].flatMap((bit) => (i & bit ? [] : [corner, corners[i | bit]])),
  );

export class Overlays {
  group = new Group();
  /** @type {{joint: number, position: Vector3}[]} The anchors that are drawn. */
  anchors = [];
  #replay;
  #contacts;
  #layers;

  /** @param {import("./replay.js").Replay} replay */
  constructor(replay) {
    const size = replay.bodyCount > 1000 ? 4 : 8;
    this.#replay = replay;
    this.#contacts = makeDots("contact", size);
    this.#layers = {
      arm: makeLines("ink"),
      axis: makeLines("axis"),
      limit: makeLines("limit"),
      blocker: makeLines("blocker"),
      outline: makeLines("selected"),
      anchor: makeDots("anchor", size + 1),
      strained: makeDots("strained", size + 3),
      chosen: Object.assign(makeDots("selected", 16), { renderOrder: 1.5 }),
    };
    this.group.add(this.#contacts, ...Object.values(this.#layers));
  }

  /**
   * @param {{contacts: boolean, joints: boolean}} shown
   * @param {import("./replay.js").Subject | undefined} selected
   * @param {number[]} blockers
   */
  update(shown, selected, blockers) {
    const replay = this.#replay;
    const { joints } = replay;
    refill(this.#contacts, shown.contacts ? replay.contactPoints() : []);
    /** @type {Record<"arm" | "axis" | "limit" | "anchor" | "strained" | "chosen", Vector3[]>} */
    const points = { arm: [], axis: [], limit: [], anchor: [], strained: [], chosen: [] };
    const body =
      selected && "body" in selected && replay.kind(selected.body) ? [selected.body] : [];
    const joint = selected && "joint" in selected ? selected.joint : -1;
    const chosen = joint < 0 ? [] : (joints.kind(joint)?.coupled ?? [joint]);
    const near = new Set([...chosen, ...body.flatMap((each) => joints.around(each))]);

    this.anchors = [];
    for (let each = 0; each < joints.count; each++) {
      const isChosen = chosen.includes(each);
      if (!isChosen && !(shown.joints && joints.isPresent(each))) continue;
      addJointLines(points, replay, each, near.has(each) || joints.count <= MOST_JOINTS_IN_FULL);
      const isStrained = !joints.isPresent(each) || (joints.strain(each) ?? 0) > STRAINED;
      for (const { position } of joints.frames(each)) {
        this.anchors.push({ joint: each, position });
        points[isStrained ? "strained" : "anchor"].push(position);
        if (isChosen) points.chosen.push(position);
      }
    }
    /** @param {number[]} bodies */
    const outlines = (bodies) =>
      bodies.slice(0, MOST_OUTLINES).flatMap((each) => edgesOf(replay.corners(each)));
    /** @type {Record<string, Vector3[]>} */
    const all = { ...points, blocker: outlines(blockers), outline: outlines(body) };
    for (const [name, layer] of Object.entries(this.#layers))
      refill(
        layer,
        all[name].flatMap(({ x, y, z }) => [x, y, z]),
      );
  }
}
