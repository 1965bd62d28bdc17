// What the inspector says of a body.

import { counted, withCommas } from "./dom.js";
import { SPEED_QUANTA, SPIN_QUANTUM } from "./replay.js";
import { fixed, significant, unitsOf } from "./units.js";
import { blockersOf, whyAwake } from "./why_awake.js";

/** @typedef {import("./inspector.js").Fact} Fact */

const MOST_LISTED = 8;

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => import("./inspector.js").Piece[]} describe
 */
function listed(items, describe) {
  const pieces = items.slice(0, MOST_LISTED).flatMap((item) => ["\n", ...describe(item)]);
  if (items.length > MOST_LISTED)
    pieces.push(`\nand ${withCommas(items.length - MOST_LISTED)} more`);
  return pieces.slice(1);
}

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} body
 * @param {import("./replay.js").Dynamics} dynamics
 * @returns {Fact[]}
 */
function sleepFacts(replay, body, dynamics) {
  if (!replay.isAwake(body)) return [];
  const blockers = listed(blockersOf(replay, body), (other) => [
    { body: other },
    ` (${replay.reason(other)})`,
  ]);
  return [
    ["Why awake", ...whyAwake(replay, body, dynamics)],
    ["Waits for", ...blockers],
  ];
}

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} body
 * @returns {Fact[]}
 */
export function bodyFacts(replay, body) {
  const kind = replay.kind(body);
  if (!kind) {
    const loss = replay.header.events.find(
      (event) =>
        event.kind === "loss" && event.frame <= replay.frame && event.bodies.includes(body),
    );
    const cause =
      loss && `lost at step ${replay.stepAt(loss.frame)}: it left the range of the numbers`;
    return [["State", cause ?? "not in the world at this step"]];
  }
  const units = unitsOf(replay.header.lengthUnit);
  const { dynamics, quantum, type } = kind;
  const words = type === "dynamic" ? ["asleep", "awake"] : ["still", "moving"];
  const activity = type === "static" ? "" : `, ${words[Number(replay.isAwake(body))]}`;
  /** @type {Fact[]} */
  const facts = [
    ["State", `${kind.wheel ? "wheel" : type}${kind.sensor ? " sensor" : ""}${activity}`],
    ...(dynamics ? sleepFacts(replay, body, dynamics) : []),
    [`Position, ${units.length}`, { numbers: replay.position(body), quantum }],
    ["Rotation", { numbers: replay.rotation(body), quantum: 1e-4 }],
  ];
  if (type !== "static" && !kind.wheel) {
    const [linear, angular] = [replay.linearVelocity(body), replay.angularVelocity(body)];
    facts.push(
      ["Speed", `${fixed(linear.length(), SPEED_QUANTA * quantum)} ${units.speed}`],
      [`Velocity, ${units.speed}`, { numbers: linear, quantum: SPEED_QUANTA * quantum }],
      ["Spin rate", `${fixed(angular.length(), SPIN_QUANTUM)} rad/s`],
      ["Spin, rad/s", { numbers: angular, quantum: SPIN_QUANTUM }],
    );
  }
  facts.push(["Shape", replay.shape(body).type.replace("_", " ")]);
  if (dynamics) {
    const members = replay.islandMembers(body).length;
    facts.push(
      ["Mass", `${significant(dynamics.mass, 5)} kg`],
      ["Island", members === 1 ? "alone" : counted(members, "body", "bodies")],
      ["Sleep timer", `${replay.sleepTimer(body).toFixed(3)} s`],
    );
  }
  const joints = listed(replay.joints.around(body), (joint) => [
    { joint },
    replay.joints.isPresent(joint) ? "" : " (gone)",
  ]);
  return [...facts, ["Joints", ...joints]];
}
