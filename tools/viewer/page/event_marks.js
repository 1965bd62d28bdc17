// The strip of events above the chart.

import { blankContext, element, themeColor, withCommas } from "./dom.js";
import { describeEvent, EVENT_KINDS } from "./events.js";

/** @typedef {import("./events.js").ReplayEvent} ReplayEvent */

const KINDS = Object.keys(EVENT_KINDS);
const FLAGGED_KINDS = 3; // The first so many get a flag, and the rest a tick.
const REACH = 6; // In pixels, from the pointer to a mark.

export class EventMarks {
  #canvas = element("marks", HTMLCanvasElement);
  #width = 0; // At which it was drawn.
  #replay;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {(event: ReplayEvent) => void} open
   */
  constructor(replay, open) {
    this.#replay = replay;
    this.#canvas.addEventListener("click", ({ offsetX }) => {
      const event = this.#eventAt(offsetX);
      if (event) open(event);
    });
    this.#canvas.addEventListener("pointermove", ({ offsetX }) => {
      const event = this.#eventAt(offsetX);
      this.#canvas.style.cursor = event ? "pointer" : "";
      this.#canvas.title = event
        ? `Step ${withCommas(replay.stepAt(event.frame))}: ${describeEvent(replay, event)}`
        : "";
    });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width === this.#width) return;
    this.#width = width;
    const context = blankContext(this.#canvas);
    for (const [rank, kind] of [...KINDS.entries()].reverse()) {
      const events = this.#replay.header.events.filter((event) => event.kind === kind);
      const top = kind === "hit" ? 0.65 * height : 0.3 * height;
      context.fillStyle = themeColor(kind);
      for (const x of new Set(events.map((event) => Math.round(this.#placeOf(event))))) {
        if (rank < FLAGGED_KINDS) context.fill(new Path2D(`M${x - 5} 0h10l-5 ${height}z`));
        else context.fillRect(x - 1, top, 2, height);
      }
    }
  }

  /** @param {ReplayEvent} event */
  #placeOf({ frame }) {
    return 1 + ((this.#width - 2) * frame) / Math.max(this.#replay.lastFrame, 1);
  }

  /**
   * Of those within reach, the nearest of the most telling kind.
   * @param {number} x
   * @returns {ReplayEvent | undefined}
   */
  #eventAt(x) {
    /** @param {ReplayEvent} event */
    const distance = (event) => Math.abs(this.#placeOf(event) - x);
    return this.#replay.header.events
      .filter((event) => distance(event) <= REACH)
      .sort(
        (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || distance(a) - distance(b),
      )[0];
  }
}
