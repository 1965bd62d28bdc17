// Says in words why a body is awake. The engine has judged that, and the replay has its reason.

import { SPIN_QUANTUM } from "./replay.js";
import { significant, unitsOf } from "./units.js";

/** @typedef {import("./replay.js").Replay} Replay */

// Those that may stay so for ever come first.
const BLAME = [
  "may not sleep",
  "driven",
  "wheel driven",
  "conveyed",
  "held by kinematic",
  "too fast",
  "gathering speed",
  "settling",
];

/**
 * The others of its island that are not ready to sleep, with the most to blame first.
 * @param {Replay} replay
 * @param {number} body
 */
export function blockersOf(replay, body) {
  if (!replay.kind(body)?.dynamics || !replay.isAwake(body)) return [];
  return replay
    .islandMembers(body)
    .map((other) => ({ other, rank: BLAME.indexOf(replay.reason(other)) }))
    .filter(({ other, rank }) => other !== body && rank >= 0)
    .sort((a, b) => a.rank - b.rank || replay.sleepTimer(a.other) - replay.sleepTimer(b.other))
    .map(({ other }) => other);
}

/**
 * @param {Replay} replay
 * @param {number} body
 * @param {import("./replay.js").Dynamics} rule
 */
function describeSpeeds(replay, body, rule) {
  const { speed } = unitsOf(replay.header.lengthUnit);
  const tests = [
    {
      verb: "moves",
      value: replay.linearVelocity(body).length(),
      limit: rule.linearThreshold,
      unit: speed,
    },
    {
      verb: "spins",
      value: replay.angularVelocity(body).length(),
      limit: rule.angularThreshold,
      unit: "rad/s",
    },
  ];
  const over = tests.filter(({ value, limit }) => value > limit);
  // Rounding can hide a near thing. It is then the one that is nearer to its threshold.
  const share = tests.map(({ value, limit }) => (value + SPIN_QUANTUM) / limit);
  return (over.length > 0 ? over : [tests[share[0] > share[1] ? 0 : 1]])
    .map(
      ({ verb, value, limit, unit }) =>
        `${verb} at ${significant(value, 3)} ${unit}, against a threshold of ${significant(limit, 3)}`,
    )
    .join(", and ");
}

/**
 * @param {Replay} replay
 * @param {number} body A dynamic one that is awake.
 * @param {import("./replay.js").Dynamics} rule
 * @returns {(string | import("./replay.js").Subject)[]} Text, with the things that it names.
 */
export function whyAwake(replay, body, rule) {
  const timer = replay.sleepTimer(body);
  switch (replay.reason(body)) {
    case "may not sleep":
      return ["It may not sleep, by its own setting or the world's."];
    case "too fast":
      return [`It is too fast: it ${describeSpeeds(replay, body, rule)}.`];
    case "gathering speed":
      return ["It is slow, but keeps gathering speed one way."];
    case "held by kinematic":
      return ["It is linked to ", { body: replay.cause(body) }, ", a kinematic body that moves."];
    case "driven":
      return ["The motor or drive of ", { joint: replay.cause(body) }, " is at work on it."];
    case "conveyed":
      return ["A running belt drags at its contact with ", { body: replay.cause(body) }, "."];
    case "wheel driven":
      return ["A wheel of ", { body: replay.cause(body) }, " is driven harder than it is braked."];
    case "waiting":
      return blockersOf(replay, body).length > 0
        ? ["It is ready to sleep, and waits for others that are linked to it."]
        : ["Its whole island is ready. A large one falls asleep within 8 steps."];
    default: {
      const step = replay.secondsAt() - replay.secondsAt(Math.max(replay.frame - 1, 0));
      const needed = `${significant(rule.sleepTime, 3)} s`;
      return timer > 1.5 * step
        ? [`It has been slow for only ${timer.toFixed(2)} s of the ${needed} that it needs.`]
        : [
            `It must be slow for ${needed}, and its timer has just started. `,
            "A force, an edit or a push out of an overlap restarts it.",
          ];
    }
  }
}
