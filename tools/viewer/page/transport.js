// Play, pause, step and scrub: decides which frame is shown.

import { element, setText, withCommas } from "./dom.js";

// After a stall, such as a hidden tab, the replay goes on from where it was.
const LONGEST_TICK_SECONDS = 0.25;

/**
 * The time that so many steps take.
 * @param {number[]} timeSteps
 * @param {number} count
 */
function secondsAfter(timeSteps, count) {
  const { length } = timeSteps;
  return timeSteps.reduce((sum, step, i) => sum + step * Math.ceil((count - i) / length), 0);
}

export class Transport {
  playing = false;
  #position = 0; // In frames, with a fraction while it plays.
  #lastTick = 0;
  #button = element("play", HTMLButtonElement);
  #slider = element("scrub", HTMLInputElement);
  #speed = element("speed", HTMLSelectElement);
  #replay;
  #onChange;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {() => void} onChange
   */
  constructor(replay, onChange) {
    this.#replay = replay;
    this.#onChange = onChange;
    this.#slider.max = String(replay.lastFrame);
    this.#slider.addEventListener("input", () => this.jumpTo(this.#slider.valueAsNumber));
    this.#button.addEventListener("click", () => this.toggle());
    element("back", HTMLElement).addEventListener("click", () => this.#step(-1));
    element("forward", HTMLElement).addEventListener("click", () => this.#step(1));
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  toggle() {
    if (!this.playing && this.#position >= this.#replay.lastFrame) this.#position = 0;
    this.playing = !this.playing;
    this.#lastTick = performance.now();
    this.#onChange();
  }

  /** @param {number} frame */
  jumpTo(frame) {
    this.playing = false;
    this.#position = Math.min(Math.max(frame, 0), this.#replay.lastFrame);
    this.#onChange();
  }

  /** Brings the replay and the controls up to the present. */
  tick() {
    const { header, lastFrame } = this.#replay;
    if (this.playing) {
      const now = performance.now();
      const seconds = Math.min((now - this.#lastTick) / 1000, LONGEST_TICK_SECONDS);
      this.#lastTick = now;
      const { timeSteps } = header;
      const meanStep = secondsAfter(timeSteps, timeSteps.length) / timeSteps.length;
      this.#position += (seconds * Number(this.#speed.value)) / meanStep;
      if (this.#position >= lastFrame) this.jumpTo(lastFrame);
    }
    const frame = Math.floor(this.#position);
    this.#replay.seek(frame);
    this.#slider.value = String(frame);
    this.#button.classList.toggle("playing", this.playing);
    this.#button.ariaLabel = this.playing ? "Pause" : "Play";
    const step = header.firstStep + frame;
    setText("step", `Step ${withCommas(step)} of ${withCommas(header.firstStep + lastFrame)}`);
    setText("time", `${secondsAfter(header.timeSteps, step).toFixed(2)} s`);
  }

  /** @param {number} frames */
  #step(frames) {
    this.jumpTo(Math.floor(this.#position) + frames);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target === this.#speed) return;
    // Space belongs to the button or the switch that has the focus.
    if (key === " " && (target === document.body || target === this.#slider)) this.toggle();
    else if (key === "ArrowLeft") this.#step(event.shiftKey ? -10 : -1);
    else if (key === "ArrowRight") this.#step(event.shiftKey ? 10 : 1);
    else if (key === "Home") this.jumpTo(0);
    else if (key === "End") this.jumpTo(this.#replay.lastFrame);
    else return;
    event.preventDefault();
  }
}
