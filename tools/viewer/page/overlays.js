// Contact points and joints, drawn over the bodies that hide them.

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
  Vector3,
} from "three";

const ON_TOP = { depthTest: false, transparent: true, fog: false };
const INK = "#1d2733";

/**
 * @param {string} fill
 * @param {number} size In pixels.
 */
function makeDots(fill, size) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const context = canvas.getContext("2d");
  if (context) {
    Object.assign(context, { fillStyle: fill, strokeStyle: INK, lineWidth: 5 });
    context.arc(16, 16, 13, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  return new Points(
    new BufferGeometry(),
    new PointsMaterial({ map, size, sizeAttenuation: false, ...ON_TOP }),
  );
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

export class Overlays {
  group = new Group();
  #replay;
  #contacts;
  #anchors;
  #arms = new LineSegments(new BufferGeometry(), new LineBasicMaterial({ color: INK, ...ON_TOP }));

  /** @param {import("./replay.js").Replay} replay */
  constructor(replay) {
    const size = replay.bodyCount > 1000 ? 4 : 8;
    this.#replay = replay;
    this.#contacts = makeDots("#ffe600", size);
    this.#anchors = makeDots("#3cf0a0", size + 1);
    this.#arms.renderOrder = 1;
    this.#contacts.renderOrder = this.#anchors.renderOrder = 2;
    this.group.add(this.#arms, this.#contacts, this.#anchors);
  }

  /** @param {{contacts: boolean, joints: boolean}} shown */
  update(shown) {
    const replay = this.#replay;
    refill(this.#contacts, shown.contacts ? replay.contactPoints() : []);
    /** @type {number[]} */
    const anchors = [];
    /** @type {number[]} From each moving body to its anchor, and from anchor to anchor. */
    const arms = [];
    for (const joint of shown.joints ? replay.header.joints : []) {
      if (replay.frame < joint.first || replay.frame > joint.last) continue;
      for (const { body, anchor } of joint.ends) {
        const point = new Vector3(...anchor);
        if (body >= 0) replay.toWorld(body, point);
        if (body >= 0 && replay.type(body) !== "static")
          arms.push(...replay.position(body), ...point);
        anchors.push(...point);
      }
      arms.push(...anchors.slice(-6));
    }
    refill(this.#anchors, anchors);
    refill(this.#arms, arms);
  }
}
