// Finds where the action is: around the bodies that move, over the whole run, but for strays.

import { Box3, Vector3 } from "three";

const FRAMES_SAMPLED = 16;
const MOST_BODIES_SAMPLED = 2000;
// A stray is so many times as far from the middle as the nearest share of all samples are. A lone
// body that travels steadily is then never one, and one of two that flies off is.
const STRAY_FACTOR = 3;
const NEAREST_SHARE = 0.45;

/** @typedef {{position: Vector3, reach: number, isFirst: boolean}} Sample */

/**
 * @param {number[]} values
 * @param {number} share
 */
const quantile = (values, share) =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

/** @param {import("./replay.js").Replay} replay */
function takeSamples(replay) {
  /** @type {Sample[]} */
  const moving = [];
  const scenery = new Box3();
  const seen = new Set();
  for (let sample = 0; sample <= FRAMES_SAMPLED; sample++) {
    replay.seek(Math.round((replay.lastFrame * sample) / FRAMES_SAMPLED));
    const movers = [];
    for (let body = 0; body < replay.bodyCount; body++) {
      const type = replay.kind(body)?.type;
      if (type && type !== "static") movers.push(body);
      if (type !== "static" || seen.has(body)) continue;
      seen.add(body);
      scenery.union(replay.bounds({ body }));
    }
    for (let i = 0; i < movers.length; i += Math.ceil(movers.length / MOST_BODIES_SAMPLED)) {
      const body = movers[i];
      const { reach } = replay.shape(body);
      moving.push({ position: replay.position(body), reach, isFirst: sample === 0 });
    }
  }
  replay.seek(0);
  return { moving, scenery };
}

/**
 * @param {Sample[]} samples
 * @param {number} outliers The share to leave out at each side.
 */
function boxAround(samples, outliers) {
  const box = new Box3();
  for (const axis of /** @type {const} */ (["x", "y", "z"])) {
    /** @param {number} side */
    const edges = (side) =>
      samples.map(({ position, reach }) => position[axis] + 0.7 * side * reach);
    box.min[axis] = quantile(edges(-1), outliers);
    box.max[axis] = -quantile(
      edges(1).map((edge) => -edge),
      outliers,
    );
  }
  return box;
}

/** @param {import("./replay.js").Replay} replay */
export function findAction(replay) {
  const { moving, scenery } = takeSamples(replay);
  if (moving.length === 0)
    return scenery.isEmpty() ? new Box3().expandByPoint(new Vector3()).expandByScalar(1) : scenery;

  // What has dropped below all the scenery, and below where any body began, falls for ever.
  const up = replay.up();
  const firsts = moving.filter(({ isFirst }) => isFirst);
  const floor = Math.min(
    scenery.isEmpty() ? -Infinity : Math.min(scenery.min.dot(up), scenery.max.dot(up)),
    ...firsts.map(({ position, reach }) => position.dot(up) - reach),
  );
  const standing = moving.filter(({ position }) => position.dot(up) >= floor);
  const kept = standing.length > 0 ? standing : moving;

  const middle = new Vector3(
    ...[0, 1, 2].map((axis) =>
      quantile(
        kept.map(({ position }) => position.getComponent(axis)),
        0.5,
      ),
    ),
  );
  const distances = kept.map(({ position, reach }) => position.distanceTo(middle) + reach);
  const start = firsts.length > 0 ? boxAround(firsts, 0.01) : new Box3();
  const limit = Math.max(
    STRAY_FACTOR * quantile(distances, NEAREST_SHARE),
    start.getSize(new Vector3()).length(),
  );
  return start.union(
    boxAround(
      kept.filter((_, i) => distances[i] <= limit),
      0.01,
    ),
  );
}
