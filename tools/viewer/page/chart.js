// The chart of activity or of energy, with the playhead.

import { blankContext, element, make, swatch, themeColor, withCommas } from "./dom.js";
import { energiesOf } from "./energy.js";
import { significant } from "./units.js";

/**
 * @typedef {object} Series
 * @property {string} name Of its colour, and of the element that has its reading.
 * @property {number[]} values
 * @property {number} bottom The values at the chart's two edges.
 * @property {number} top
 * @property {(value: number) => string} reading
 * @property {string} [aside]
 * @property {string} [extreme] Left out where there is no room.
 * @property {boolean} [filled]
 */

/** @param {number[]} values */
const largest = (values) => values.reduce((a, b) => Math.max(a, b));
/** @param {number[]} values */
const least = (values) => values.reduce((a, b) => Math.min(a, b));

/** @param {number} time */
const milliseconds = (time) => `${time.toFixed(time < 1 ? 3 : 2)} ms`;

/**
 * @param {import("./replay.js").Replay} replay
 * @returns {Series[]}
 */
function activitySeries({ header }) {
  const [awake, times] = [2, 3].map((column) => header.frames.map((frame) => frame[column]));
  const sorted = Float64Array.from(times).sort();
  /** @type {Series[]} */
  const series = [
    {
      name: "awake",
      values: awake,
      bottom: 0,
      top: largest(awake),
      reading: (count) => `${withCommas(count)} awake`,
      extreme: ` (most ${withCommas(largest(awake))})`,
      filled: true,
    },
    {
      name: "time",
      values: times,
      bottom: 0,
      // A few stalls run off the top, rather than flatten all the other steps.
      top: Math.min(largest(times), 2 * sorted[Math.floor(0.95 * times.length)]),
      reading: (time) => `${milliseconds(time)} per step`,
      extreme: ` (slowest ${milliseconds(largest(times))})`,
    },
  ];
  // The steps of one world in a batch have no time of their own.
  return largest(times) > 0 ? series : series.slice(0, 1);
}

/**
 * All three have one scale. The height of the origin means nothing, so the potential energy and the
 * total are drawn from the least that the former reaches.
 * @param {import("./replay.js").Replay} replay
 * @returns {Series[]}
 */
function energySeries(replay) {
  const { kinetic, potential } = energiesOf(replay);
  const total = kinetic.map((energy, frame) => energy + potential[frame]);
  const floor = least(potential);
  const range = largest(total) - floor;
  return Object.entries({ kinetic, potential, total }).map(([name, values]) => ({
    name,
    values,
    bottom: name === "kinetic" ? 0 : floor,
    top: name === "kinetic" ? range : floor + range,
    reading: (energy) => `${significant(energy, 5)} J`,
    aside: ` ${name}`,
    filled: name === "kinetic",
  }));
}

export class Chart {
  #canvas = element("chart", HTMLCanvasElement);
  #choice = element("series", HTMLSelectElement);
  /** @type {Record<string, Series[]>} Each is worked out when it is first chosen. */
  #series = {};
  #plotted = { key: "", lines: /** @type {Path2D[]} */ ([]) };
  #replay;

  /** @param {import("./replay.js").Replay} replay */
  constructor(replay) {
    this.#replay = replay;
  }

  draw() {
    const replay = this.#replay;
    const choice = this.#choice.value;
    this.#series[choice] ??= (choice === "energy" ? energySeries : activitySeries)(replay);
    const all = this.#series[choice];
    const readings = all.map(({ name, values, reading, aside = "", extreme = "" }) => {
      const now = make("b", { id: `${name}-now` }, reading(values[replay.frame]));
      const note = make("small", {}, aside, make("span", { className: "extreme" }, extreme));
      return make("span", {}, swatch(name), now, note);
    });
    element("readings", HTMLElement).replaceChildren(...readings);

    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const key = `${choice} ${width} ${height}`;
    if (key !== this.#plotted.key)
      this.#plotted = { key, lines: all.map((each) => this.#plot(each)) };
    const context = blankContext(this.#canvas);
    context.lineJoin = "round";
    for (const [i, { name, filled }] of all.entries()) {
      context.fillStyle = context.strokeStyle = themeColor(name);
      context.lineWidth = name === "time" ? 1 : 1.5;
      context.stroke(this.#plotted.lines[i]);
      if (!filled) continue;
      const area = new Path2D(this.#plotted.lines[i]);
      area.lineTo(width, height);
      area.lineTo(0, height);
      context.globalAlpha = 0.2;
      context.fill(area);
      context.globalAlpha = 1;
    }
    context.fillStyle = themeColor("ink");
    context.fillRect(((width - 2) * replay.frame) / Math.max(replay.lastFrame, 1), 0, 2, height);
  }

  /**
   * Where several frames share a pixel, the highest stands for them, so that no spike is lost.
   * @param {Series} series
   */
  #plot({ values, bottom, top }) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const path = new Path2D();
    const stride = Math.ceil(values.length / Math.max(width, 1));
    for (let i = 0; i < values.length; i += stride) {
      const share = Math.min(
        (largest(values.slice(i, i + stride)) - bottom) / (top - bottom || 1),
        2,
      );
      path.lineTo((width * i) / Math.max(values.length - 1, 1), height - 1 - (height - 5) * share);
    }
    return path;
  }
}
