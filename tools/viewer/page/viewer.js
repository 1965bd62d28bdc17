// Ties the parts of the page together. It draws only when something has changed.

import { Vector2, Vector3 } from "three";
import { findAction } from "./action.js";
import { Bodies } from "./bodies.js";
import { Camera } from "./camera.js";
import { Chart } from "./chart.js";
import { element, isOn, onClick } from "./dom.js";
import { EventMarks } from "./event_marks.js";
import { EventList } from "./events.js";
import { Finder } from "./finder.js";
import { Inspector } from "./inspector.js";
import { bindKeys } from "./keys.js";
import { showKey } from "./legend.js";
import { Overlays } from "./overlays.js";
import { setOpen, startPanels } from "./panels.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";
import { blockersOf } from "./why_awake.js";

/** @typedef {import("./replay.js").Subject} Subject */

// In pixels: a press that moves farther is a drag of the camera, and an anchor this near is hit.
const CLICK_SLACK = 4;
const ANCHOR_REACH = 8;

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

export class Viewer {
  /** @type {Subject | undefined} */
  #selected;
  #isFollowing = false;
  #isPending = false;
  #drawn = "";
  #replay;
  #camera;
  #stage;
  #bodies;
  #overlays;
  #transport;
  #chart;
  #marks;
  #events;
  #inspector;

  /** @param {import("./replay.js").Replay} replay */
  constructor(replay) {
    const redraw = () => this.#redraw();
    /** @param {import("./events.js").ReplayEvent} event */
    const openEvent = (event) => this.#openEvent(event);
    const canvas = element("view", HTMLCanvasElement);
    const home = findAction(replay);
    const size = home.getSize(new Vector3()).length();
    startPanels(() => this.#selected !== undefined);
    this.#replay = replay;
    this.#camera = new Camera(canvas, { home, up: replay.up(), onChange: redraw });
    this.#stage = new Stage(canvas, this.#camera, size / 2);
    this.#bodies = new Bodies(replay, 10 ** Math.round(Math.log10(size / 15)));
    this.#overlays = new Overlays(replay);
    this.#stage.scene.add(this.#bodies.group, this.#overlays.group);
    this.#transport = new Transport(replay, redraw);
    this.#chart = new Chart(replay);
    this.#marks = new EventMarks(replay, openEvent);
    this.#events = new EventList(replay, openEvent);
    this.#inspector = new Inspector(replay, (subject) => this.#reveal(subject));
    this.#bindControls(canvas);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#transport.toggle();
    redraw();
  }

  /** @param {HTMLCanvasElement} canvas */
  #bindControls(canvas) {
    const transport = this.#transport;
    const finder = new Finder(this.#replay, (subject) => {
      this.#select(subject);
      this.#focus();
    });
    const deselect = () => this.#select(undefined);
    const focus = () => this.#focus();
    const follow = () => this.#follow(!this.#isFollowing);
    const reset = () => {
      this.#follow(false);
      this.#camera.reset();
    };
    for (const [id, action] of Object.entries({
      "close-inspector": deselect,
      focus,
      follow,
      reset,
    }))
      onClick(id, action);
    bindKeys({
      " ": () => transport.toggle(),
      ArrowLeft: ({ shiftKey }) => transport.step(shiftKey ? -10 : -1),
      ArrowRight: ({ shiftKey }) => transport.step(shiftKey ? 10 : 1),
      Home: () => transport.jumpTo(0),
      End: () => transport.jumpTo(Infinity),
      Escape: deselect,
      "/": () => finder.focus(),
      f: focus,
      l: follow,
      r: reset,
    });
    onClickWithoutDrag(canvas, (event) => this.#select(this.#pick(event)));
    addEventListener("change", () => this.#redraw());
    const observer = new ResizeObserver(() => this.#redraw());
    for (const id of ["view", "chart"]) observer.observe(element(id, HTMLElement));
  }

  #redraw() {
    if (!this.#isPending) requestAnimationFrame(() => this.#draw());
    this.#isPending = true;
  }

  #draw() {
    this.#isPending = false;
    const [replay, selected] = [this.#replay, this.#selected];
    this.#transport.tick();
    const body = selected && "body" in selected ? selected.body : -1;
    const look = { byIsland: isOn("islands"), seeThrough: isOn("glass"), selected: body };
    const shown = { contacts: isOn("contacts"), joints: isOn("joints") };
    const wanted = JSON.stringify([this.#transport.place, look, shown, selected]);
    if (wanted !== this.#drawn) {
      this.#drawn = wanted;
      const blockers =
        body >= 0 && replay.reason(body) === "waiting" ? blockersOf(replay, body) : [];
      this.#bodies.update(look);
      this.#overlays.update(shown, selected, blockers);
      if (selected) this.#inspector.show(selected);
      showKey(replay.header, {
        byIsland: look.byIsland,
        contacts: shown.contacts,
        joints: shown.joints || (selected !== undefined && body < 0),
        selected: selected !== undefined,
        blockers: blockers.length > 0,
      });
    }
    if (selected && this.#isFollowing) this.#camera.centerOn(replay.bounds(selected));
    this.#events.update(selected);
    this.#chart.draw();
    this.#marks.draw();
    this.#stage.render();
    element("message", HTMLElement).hidden = true;
    if (this.#transport.playing) this.#redraw();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Subject | undefined}
   */
  #pick(event) {
    const pointer = new Vector2(event.offsetX, event.offsetY);
    const [anchor] = this.#overlays.anchors
      .map(({ joint, position }) => ({
        joint,
        gap: this.#camera.project(position)?.distanceTo(pointer) ?? Infinity,
      }))
      .filter(({ gap }) => gap <= ANCHOR_REACH)
      .sort((a, b) => a.gap - b.gap);
    if (anchor) return { joint: anchor.joint };
    const body = this.#bodies.pick(this.#camera.rayThrough(event));
    return body < 0 ? undefined : { body };
  }

  /** @param {Subject | undefined} subject */
  #select(subject) {
    if (JSON.stringify(subject) !== JSON.stringify(this.#selected)) this.#follow(false);
    this.#selected = subject;
    setOpen("inspector", subject !== undefined);
    this.#redraw();
  }

  /**
   * Selects it, and turns to it if it is out of view.
   * @param {Subject} subject
   */
  #reveal(subject) {
    this.#select(subject);
    const bounds = this.#replay.bounds(subject);
    if (!this.#camera.project(bounds.getCenter(new Vector3()))) this.#camera.centerOn(bounds);
  }

  #focus() {
    if (this.#selected) this.#camera.focus(this.#replay.bounds(this.#selected));
  }

  /** @param {boolean} isOn */
  #follow(isOn) {
    this.#isFollowing = isOn && this.#selected !== undefined;
    element("follow", HTMLElement).ariaPressed = String(this.#isFollowing);
    this.#redraw();
  }

  /** @param {import("./events.js").ReplayEvent} event */
  #openEvent({ frame, bodies, joint }) {
    const [replay, selected] = [this.#replay, this.#selected];
    this.#transport.jumpTo(frame);
    replay.seek(frame);
    const body =
      bodies.find((each) => selected && "body" in selected && each === selected.body) ??
      bodies.find((each) => replay.kind(each)?.type === "dynamic") ??
      bodies[0];
    if (joint !== undefined) this.#reveal({ joint });
    else if (body !== undefined) this.#reveal({ body });
  }
}
