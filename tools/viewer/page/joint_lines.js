// The lines that show a joint's axes and limits. Each list has two points for each line.

import { Vector3 } from "three";

/** @typedef {{axis: Vector3[], limit: Vector3[], arm: Vector3[]}} JointLines */

const ARC_STEP = Math.PI / 12;

/**
 * @param {Vector3[]} lines
 * @param {Vector3[]} points
 */
function addPath(lines, points) {
  for (let i = 1; i < points.length; i++) lines.push(points[i - 1], points[i]);
}

/**
 * A full turn at most.
 * @param {import("./joints.js").Limits} range
 * @param {(angle: number) => Vector3} pointAt
 */
function arc([low, high], pointAt) {
  const span = Math.min(high - low, 2 * Math.PI);
  const steps = Math.max(Math.ceil(span / ARC_STEP), 1);
  return Array.from({ length: steps + 1 }, (_, i) => pointAt(low + (span * i) / steps));
}

/**
 * @param {JointLines} lines
 * @param {import("./joints.js").Coordinate} coordinate
 * @param {import("./joints.js").Frame[]} frames
 * @param {number} size
 */
function addCoordinate(lines, { motion, axis, zero, value, limits }, [a, b], size) {
  const origin = motion === "slide" || motion === "length" ? a.position : b.position;
  /** @param {number} distance */
  const along = (distance) => origin.clone().addScaledVector(axis, distance);
  /** @param {number} angle */
  const spoke = (angle) => zero.clone().applyAxisAngle(axis, angle).multiplyScalar(size);
  if (motion === "turn") {
    lines.axis.push(along(-size), along(size));
    if (!limits) return;
    addPath(lines.limit, [origin, ...arc(limits, (angle) => spoke(angle).add(origin)), origin]);
    lines.arm.push(origin, spoke(value).add(origin));
  } else if (motion === "swing" && limits) {
    const center = along(size * Math.cos(limits[1]));
    const rim = arc([0, 2 * Math.PI], (angle) =>
      spoke(angle).multiplyScalar(Math.sin(limits[1])).add(center),
    );
    addPath(lines.limit, rim);
    for (let i = 0; i < rim.length - 1; i += 6) lines.limit.push(origin, rim[i]);
    lines.arm.push(origin, new Vector3(0, 0, size).applyQuaternion(b.rotation).add(origin));
  } else if (motion !== "swing") {
    if (motion === "slide") lines.axis.push(along(value - size), along(value + size));
    if (!limits) return;
    // A stop at each end. The axis of a distance joint is not that of its frame.
    const across = zero
      .clone()
      .cross(axis)
      .setLength(0.3 * size);
    for (const stop of limits.map(along))
      lines.limit.push(stop.clone().sub(across), stop.clone().add(across));
    lines.limit.push(...limits.map(along));
  }
}

/**
 * Adds a line from each moving body to its anchor, and one between the anchors. With `inFull`, it
 * adds the axes and the limits too.
 * @param {JointLines} lines
 * @param {import("./replay.js").Replay} replay
 * @param {number} joint
 * @param {boolean} inFull
 */
export function addJointLines(lines, replay, joint, inFull) {
  const frames = replay.joints.frames(joint);
  for (const [i, { position }] of frames.entries()) {
    const body = replay.joints.kind(joint)?.ends?.[i].body ?? -1;
    if (body >= 0 && replay.kind(body)?.type !== "static")
      lines.arm.push(replay.drawnPose(body).position, position);
  }
  if (!replay.joints.isPresent(joint)) return;
  lines.arm.push(...frames.map(({ position }) => position));
  for (const coordinate of inFull ? replay.joints.coordinates(joint) : [])
    addCoordinate(lines, coordinate, frames, 0.6 * replay.joints.size(joint));
}
