// Play, pause, step and scrub: decides which frame is shown.

import { element, onClick, setText, withCommas } from "./dom.js";

// After a stall, such as a hidden tab, the replay goes on from where it was.
const LONGEST_TICK_SECONDS = 0.25;
// How long a frame is shown if no time passed before the next.
const USUAL_STEP_SECONDS = 1 / 60;

export class Transport {
  playing = false;
  /** In frames, with a fraction while it plays. */
  place = 0;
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
    onClick("play", () => this.toggle());
    onClick("back", () => this.step(-1));
    onClick("forward", () => this.step(1));
  }

  toggle() {
    if (this.playing) return this.step(0);
    if (this.place >= this.#replay.lastFrame) this.place = 0;
    this.playing = true;
    this.#lastTick = performance.now();
    this.#onChange();
  }

  /** @param {number} frame */
  jumpTo(frame) {
    this.playing = false;
    this.place = Math.min(Math.max(frame, 0), this.#replay.lastFrame);
    this.#onChange();
  }

  /** @param {number} frames */
  step(frames) {
    this.jumpTo(Math.floor(this.place) + frames);
  }

  /** Brings the replay and the controls up to the present. */
  tick() {
    const replay = this.#replay;
    if (this.playing) this.#play();
    replay.seek(this.place);
    this.#slider.value = String(replay.frame);
    this.#button.classList.toggle("playing", this.playing);
    this.#button.ariaLabel = this.playing ? "Pause" : "Play";
    const [step, last] = [replay.frame, replay.lastFrame].map((frame) =>
      withCommas(replay.stepAt(frame)),
    );
    setText("step", `Step ${step} of ${last}`);
    setText("time", `${replay.secondsAt().toFixed(3)} s`);
  }

  #play() {
    const replay = this.#replay;
    const now = performance.now();
    let seconds =
      Math.min((now - this.#lastTick) / 1000, LONGEST_TICK_SECONDS) * Number(this.#speed.value);
    this.#lastTick = now;
    while (seconds > 0 && this.place < replay.lastFrame) {
      const frame = Math.floor(this.place);
      const length = replay.secondsAt(frame + 1) - replay.secondsAt(frame) || USUAL_STEP_SECONDS;
      const left = (frame + 1 - this.place) * length;
      this.place = seconds < left ? this.place + seconds / length : frame + 1;
      seconds -= left;
    }
    if (this.place >= replay.lastFrame) this.jumpTo(replay.lastFrame);
  }
}
