// What the inspector says of a joint.

import { degrees, significant, unitsOf } from "./units.js";

/** @typedef {import("./inspector.js").Fact} Fact */

/**
 * @param {import("./joints.js").Coordinate} coordinate
 * @param {string} unit Of length.
 * @returns {Fact}
 */
function coordinateFact({ label, motion, value, limits }, unit) {
  const isAngle = motion === "turn" || motion === "swing";
  /** @param {number} number */
  const text = (number) => (isAngle ? degrees(number) : `${significant(number)} ${unit}`);
  return [label, text(value), limits ? `\nlimits ${limits.map(text).join(" to ")}` : "\nno limits"];
}

/**
 * @param {number} load
 * @param {number | undefined} limit
 * @param {string} unit
 */
function describeLoad(load, limit, unit) {
  const text = `${significant(load)} ${unit}`;
  if (limit === undefined) return text;
  const share = limit > 0 ? `${Math.round((100 * load) / limit)}% of ` : "";
  return `${text}\n${share}the ${significant(limit)} ${unit} that breaks it`;
}

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} joint
 * @returns {Fact[]}
 */
export function jointFacts(replay, joint) {
  const { joints } = replay;
  const kind = joints.kind(joint);
  const units = unitsOf(replay.header.lengthUnit);
  const isPresent = joints.isPresent(joint);
  const broke = replay.header.events.findLast(
    (event) => event.kind === "break" && event.joint === joint && event.frame <= replay.frame,
  );
  if (!kind) {
    const state = broke
      ? `broke at step ${replay.stepAt(broke.frame)}, before any frame had recorded it`
      : "not in the world at this step";
    return [["State", state]];
  }
  const fate = broke ? `, broke at step ${replay.stepAt(broke.frame)}` : ", removed";
  /** @type {Fact[]} */
  const facts = [["State", `${kind.type} joint${isPresent ? "" : fate}`]];
  if (kind.coupled) {
    const [a, b] = kind.coupled.map((other) => ({ joint: other }));
    facts.push(["Couples", a, " and ", b], ["Ratio", significant(kind.ratio ?? 1)]);
  } else {
    const [a, b] = (kind.ends ?? []).map(({ body }) => (body < 0 ? "the world" : { body }));
    facts.push(["Joins", a, " and ", b]);
  }
  const { force, torque } = joints.load(joint);
  facts.push(
    [isPresent ? "Force" : "Force before", describeLoad(force, kind.breakForce, units.force)],
    [isPresent ? "Torque" : "Torque before", describeLoad(torque, kind.breakTorque, units.torque)],
  );
  const { loadPeriod } = replay.header;
  if (loadPeriod > 1) facts.push(["Loads", `recorded as seldom as one step in ${loadPeriod}`]);
  if (!isPresent || kind.coupled) return facts;

  const coordinates = joints.coordinates(joint);
  for (const [i, coordinate] of coordinates.entries()) {
    facts.push(coordinateFact(coordinate, units.length));
    // A ball's swing and twist have one axis.
    if (kind.type === "general" || i === coordinates.length - 1)
      facts.push(["Axis", { numbers: coordinate.axis, quantum: 1e-3 }]);
  }
  for (const { position } of joints.frames(joint).slice(0, 1)) {
    const quantum = 1e-4 * replay.header.lengthUnit;
    facts.push([`Anchor, ${units.length}`, { numbers: position, quantum }]);
  }
  return facts;
}
