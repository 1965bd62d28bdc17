// Turns shapes into parts to draw. Boxes, spheres and cylinders of any size share one geometry
// each, so that they are drawn together.

import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";

/**
 * @typedef {"box" | "round" | "faceted" | "surface"} Finish
 * @typedef {{geometry: BufferGeometry, finish: Finish, matrix: Matrix4, sensor?: boolean}} Part
 */

/**
 * @param {import("./replay.js").Shape[]} shapes A compound's children come before it.
 * @param {number} segments Around a round shape.
 * @returns {Part[][]} The parts of each shape.
 */
export function buildParts(shapes, segments) {
  const box = new BoxGeometry(2, 2, 2);
  const sphere = new SphereGeometry(1, segments, segments / 2);
  const cylinder = new CylinderGeometry(1, 1, 2, 2 * segments);
  /** @type {Part[][]} */
  const parts = [];

  /** @type {(geometry: BufferGeometry, finish: Finish, x?: number, y?: number, z?: number) => Part[]} */
  const single = (geometry, finish, x = 1, y = x, z = x) => [
    { geometry, finish, matrix: new Matrix4().makeScale(x, y, z) },
  ];

  /** @param {import("./replay.js").Child} child */
  function placeChild({ shape, position, rotation, sensor }) {
    const pose = new Matrix4().makeRotationFromQuaternion(new Quaternion(...rotation));
    pose.setPosition(new Vector3(...position));
    return parts[shape].map((part) => ({
      ...part,
      sensor,
      matrix: pose.clone().multiply(part.matrix),
    }));
  }

  /** @param {import("./replay.js").Shape} shape */
  function partsOf(shape) {
    switch (shape.type) {
      case "box":
        return single(box, "box", ...shape.halfExtents);
      case "sphere":
        return single(sphere, "round", shape.radius);
      case "cylinder":
        return single(cylinder, "round", shape.radius, shape.halfHeight, shape.radius);
      case "capsule":
        return single(
          new CapsuleGeometry(shape.radius, 2 * shape.halfHeight, segments / 4, segments),
          "round",
        );
      case "compound":
        return shape.children.flatMap(placeChild);
      default: {
        const geometry = new BufferGeometry().setIndex(shape.triangles);
        geometry.setAttribute("position", new Float32BufferAttribute(shape.vertices, 3));
        geometry.computeVertexNormals();
        return single(geometry, shape.type === "hull" ? "faceted" : "surface");
      }
    }
  }

  for (const shape of shapes) parts.push(partsOf(shape));
  return parts;
}
