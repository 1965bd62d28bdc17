// The chart of awake bodies and step time, with the playhead.

import { element, setText, themeColor, withCommas } from "./dom.js";

/** @param {number[]} values */
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/** @param {number} microseconds */
const milliseconds = (microseconds) =>
  `${(microseconds / 1000).toFixed(microseconds < 1000 ? 3 : 2)} ms`;

export class Chart {
  #canvas = element("chart", HTMLCanvasElement);
  #header;
  #mostAwake;
  #timeScale;

  /** @param {import("./replay.js").Header} header */
  constructor(header) {
    this.#header = header;
    this.#mostAwake = largest(header.awake);
    // A few stalls run off the top, rather than flatten all the other steps.
    const times = Float64Array.from(header.stepMicroseconds).sort();
    const slowest = times[times.length - 1];
    this.#timeScale = Math.min(slowest, 2 * times[Math.floor(0.95 * times.length)]);
    setText("awake-most", ` (most ${withCommas(this.#mostAwake)})`);
    setText("time-most", ` (slowest ${milliseconds(slowest)})`);
  }

  /** @param {number} frame */
  draw(frame) {
    const { awake, stepMicroseconds } = this.#header;
    setText("awake-now", `${withCommas(awake[frame])} awake`);
    setText("time-now", `${milliseconds(stepMicroseconds[frame])} per step`);

    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    if (!context) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { lineWidth: 1.5, lineJoin: "round", fillStyle: "#f4f7fa" });
    context.fillRect(0, 0, width, height);

    const line = this.#plot(awake, this.#mostAwake);
    context.fillStyle = context.strokeStyle = themeColor("awake");
    context.stroke(line);
    line.lineTo(width, height);
    line.lineTo(0, height);
    context.globalAlpha = 0.2;
    context.fill(line);
    context.globalAlpha = 1;
    Object.assign(context, {
      lineWidth: 1,
      strokeStyle: themeColor("time"),
      fillStyle: themeColor("ink"),
    });
    context.stroke(this.#plot(stepMicroseconds, this.#timeScale));
    context.fillRect(((width - 2) * frame) / Math.max(awake.length - 1, 1), 0, 2, height);
  }

  /**
   * Where several frames share a pixel, the highest stands for them, so that no spike is lost.
   * @param {number[]} values
   * @param {number} top
   */
  #plot(values, top) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const path = new Path2D();
    const stride = Math.ceil(values.length / Math.max(width, 1));
    for (let i = 0; i < values.length; i += stride) {
      const share = Math.min(largest(values.slice(i, i + stride)) / Math.max(top, 1), 2);
      path.lineTo((width * i) / Math.max(values.length - 1, 1), height - 1 - (height - 5) * share);
    }
    return path;
  }
}
