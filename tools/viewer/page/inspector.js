// The panel that shows the state of the body that was clicked.

import { element, setText, withCommas } from "./dom.js";

/** @param {Iterable<number>} values */
const fixed = (values) =>
  [...values].map((value) => value.toFixed(3).replace("-0.000", "0.000")).join(", ");

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} body
 * @returns {string[][]} Labels and values.
 */
function describe(replay, body) {
  const type = replay.type(body);
  if (type === "absent") return [["State", "not in the world at this step"]];
  const activity = type === "static" ? "" : replay.isAsleep(body) ? ", asleep" : ", awake";
  const rows = [
    ["State", `${type}${replay.isSensor(body) ? " sensor" : ""}${activity}`],
    ["Shape", replay.shape(body).type.replace("_", " ")],
    ["Position", fixed(replay.position(body))],
    ["Rotation", fixed(replay.rotation(body))],
  ];
  if (type === "static") return rows;
  rows.push(
    ["Velocity", fixed(replay.linearVelocity(body))],
    ["Spin", fixed(replay.angularVelocity(body))],
  );
  if (type === "kinematic") return rows;

  let neighbours = 0;
  for (let other = 0; other < replay.bodyCount; other++) {
    if (replay.type(other) === "dynamic" && replay.island(other) === replay.island(body))
      neighbours++;
  }
  return [
    ...rows,
    ["Mass", `${Number(replay.mass(body).toPrecision(5))} kg`],
    ["Island", neighbours === 1 ? "alone" : `${withCommas(neighbours)} bodies`],
    ["Sleep timer", `${replay.sleepTimer(body).toFixed(3)} s`],
  ];
}

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} body Or -1, to hide the panel.
 */
export function inspect(replay, body) {
  element("inspector", HTMLElement).hidden = body < 0;
  if (body < 0) return;
  setText("body-name", replay.header.names[body]);
  const cells = describe(replay, body).flatMap(([label, value]) => [
    Object.assign(document.createElement("dt"), { textContent: label }),
    Object.assign(document.createElement("dd"), { textContent: value }),
  ]);
  element("body-state", HTMLElement).replaceChildren(...cells);
}
