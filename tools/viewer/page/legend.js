// The key to the colours that are in use.

import { element, make, swatch } from "./dom.js";

/**
 * @param {import("./replay.js").Header} header
 * @param {{byIsland: boolean, contacts: boolean, joints: boolean, selected: boolean, blockers: boolean}} shown
 */
export function showKey({ bodyKinds, jointKinds, shapes }, shown) {
  /** @param {string} type */
  const has = (type) => bodyKinds.some((kind) => kind.type === type && !kind.sensor);
  const hasSensors =
    bodyKinds.some((kind) => kind.sensor) ||
    shapes.some(
      (shape) => shape.type === "compound" && shape.children.some((child) => child.sensor),
    );
  const canBreak = jointKinds.some((kind) => "breakForce" in kind || "breakTorque" in kind);
  /** @type {[boolean, string, string][]} */
  const entries = [
    [!shown.byIsland, "awake", "Awake"],
    [!shown.byIsland, "asleep", "Asleep"],
    [shown.byIsland, "awake-islands", "Awake: a hue for each island"],
    [shown.byIsland, "asleep-islands", "Asleep: a red for each island"],
    [has("kinematic"), "kinematic", "Kinematic"],
    [has("static"), "static", "Static"],
    [hasSensors, "sensor", "Sensor"],
    [shown.contacts, "dot contact", "Contact point"],
    [shown.joints, "dot anchor", "Joint anchor"],
    [shown.joints && canBreak, "dot strained", "Over half of its breaking load"],
    [shown.joints, "line axis", "Axis"],
    [shown.joints, "line limit", "Limits"],
    [shown.selected, "outline selected", "Selected"],
    [shown.blockers, "outline blocker", "It waits for these"],
  ];
  const items = entries
    .filter(([isShown]) => isShown)
    .map(([, className, label]) => make("li", {}, swatch(className), label));
  element("key", HTMLElement).replaceChildren(...items);
}
