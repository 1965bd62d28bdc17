// Ties the parts of the page together. It draws only when something has changed.

import { Vector3 } from "three";
import { Bodies } from "./bodies.js";
import { Chart } from "./chart.js";
import { element, setText, withCommas } from "./dom.js";
import { inspect } from "./inspector.js";
import { Overlays } from "./overlays.js";
import { decodeBase64, Replay } from "./replay.js";
import { findAction, Stage } from "./stage.js";
import { Transport } from "./transport.js";

// A press that moves farther, in pixels, is a drag of the camera.
const CLICK_SLACK = 4;

/** @param {string} id */
const isOn = (id) => element(id, HTMLInputElement).checked;

function loadReplay() {
  const [header, frames] = ["header", "frames"].map((id) => element(id, HTMLScriptElement));
  const replay = new Replay(JSON.parse(header.text), decodeBase64(frames.text));
  frames.remove();
  const { title, version } = replay.header;
  document.title = `${title} · Skerry`;
  setText("title", title);
  setText(
    "subtitle",
    `${withCommas(replay.bodyCount)} ${replay.bodyCount === 1 ? "body" : "bodies"} · Skerry ${version}`,
  );
  return replay;
}

/**
 * @param {HTMLElement} canvas
 * @param {(event: PointerEvent) => void} listener
 */
function onClickWithoutDrag(canvas, listener) {
  let press = { x: 0, y: 0 };
  canvas.addEventListener("pointerdown", (event) => {
    press = event;
  });
  canvas.addEventListener("pointerup", (event) => {
    const moved = Math.hypot(event.x - press.x, event.y - press.y);
    if (event.button === 0 && moved <= CLICK_SLACK) listener(event);
  });
}

function start() {
  const replay = loadReplay();
  const canvas = element("view", HTMLCanvasElement);
  const action = findAction(replay);
  const gridSpacing = 10 ** Math.round(Math.log10(action.getSize(new Vector3()).length() / 15));
  const bodies = new Bodies(replay, gridSpacing);
  const overlays = new Overlays(replay);
  const chart = new Chart(replay.header);
  const transport = new Transport(replay, redraw);
  const stage = new Stage(canvas, action, redraw);
  stage.scene.add(bodies.group, overlays.group);
  let selected = -1;
  let pending = false;
  let drawn = "";

  function redraw() {
    if (!pending) requestAnimationFrame(draw);
    pending = true;
  }

  function draw() {
    pending = false;
    transport.tick();
    const look = { byIsland: isOn("islands"), seeThrough: isOn("glass"), selected };
    const shown = { contacts: isOn("contacts"), joints: isOn("joints") };
    const wanted = JSON.stringify([replay.frame, look, shown]);
    if (wanted !== drawn) {
      bodies.update(look);
      overlays.update(shown);
      inspect(replay, selected);
      drawn = wanted;
    }
    chart.draw(replay.frame);
    stage.render();
    element("message", HTMLElement).hidden = true;
    if (transport.playing) redraw();
  }

  /** @param {number} body */
  function select(body) {
    selected = body;
    redraw();
  }

  onClickWithoutDrag(canvas, (event) => select(bodies.pick(stage.rayThrough(event))));
  element("close", HTMLElement).addEventListener("click", () => select(-1));
  addEventListener("keydown", (event) => event.key === "Escape" && select(-1));
  element("legend", HTMLElement).addEventListener("change", redraw);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) transport.toggle();
  redraw();
}

try {
  start();
} catch (error) {
  setText(
    "message",
    `This replay cannot be shown: ${error instanceof Error ? error.message : error}`,
  );
}
