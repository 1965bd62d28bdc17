// The list of events, and what each says.

import { counted, element, isOn, make, swatch, withCommas } from "./dom.js";
import { significant, unitsOf } from "./units.js";

/**
 * @typedef {import("./replay.js").Subject} Subject
 * @typedef {object} ReplayEvent
 * @property {number} frame
 * @property {keyof typeof EVENT_KINDS} kind
 * @property {number[]} bodies
 * @property {number} [joint]
 * @property {string} [text] Of a mark.
 * @property {number} [speed] Of a hit, as are the next two.
 * @property {number} [impulse]
 * @property {number} [softer] How many more its frame has, which are not listed.
 */

/** From the most telling to the most common. Each is also a colour in styles.css. */
export const EVENT_KINDS = {
  break: "Breaks",
  loss: "Losses",
  mark: "Actions",
  wake: "Wakes",
  sleep: "Sleeps",
  hit: "Hits",
};
const COMMON_KINDS = ["wake", "sleep", "hit"];
// The list shows so many at a time. A common kind with more starts switched off.
const PAGE = 100;

/**
 * @param {import("./replay.js").Replay} replay
 * @param {ReplayEvent} event
 */
export function describeEvent(
  replay,
  { kind, bodies, joint, text, speed = 0, impulse = 0, softer },
) {
  const names = bodies.slice(0, 2).map((body) => replay.nameOf({ body }));
  if (joint !== undefined) names.push(replay.nameOf({ joint }));
  const who =
    bodies.length > 2
      ? `${names[0]} and ${withCommas(bodies.length - 1)} others`
      : names.join(" and ");
  const units = unitsOf(replay.header.lengthUnit);
  const blow = `${significant(speed, 3)} ${units.speed}, ${significant(impulse, 3)} ${units.impulse}`;
  const rest = softer ? ` (and ${counted(softer, "softer hit", "softer hits")})` : "";
  return {
    break: `${who} broke`,
    loss: `${who} left the range of the numbers`,
    mark: who ? `${text}: ${who}` : `${text}`,
    wake: `${who} woke`,
    sleep: `${who} fell asleep`,
    hit: `${who} hit at ${blow}${rest}`,
  }[kind];
}

export class EventList {
  #list = element("event-list", HTMLElement);
  /** @type {ReplayEvent[]} Those that pass the switches. */
  #chosen = [];
  #first = 0; // Of those that are shown.
  #choice = "";
  #frame = -1;
  #replay;
  #open;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {(event: ReplayEvent) => void} open
   */
  constructor(replay, open) {
    this.#replay = replay;
    this.#open = open;
    for (const [kind, label] of Object.entries(EVENT_KINDS)) {
      const count = replay.header.events.filter((event) => event.kind === kind).length;
      const checked = count <= PAGE || !COMMON_KINDS.includes(kind);
      const box = make("input", { type: "checkbox", id: `show-${kind}`, checked });
      element("event-kinds", HTMLElement).append(
        make("label", { hidden: count === 0 }, box, swatch(kind), `${label} ${withCommas(count)}`),
      );
    }
  }

  /** @param {Subject | undefined} selected */
  update(selected) {
    const kinds = Object.keys(EVENT_KINDS).filter((kind) => isOn(`show-${kind}`));
    const subject = isOn("own-events") ? selected : undefined;
    const choice = JSON.stringify([kinds, subject]);
    const { frame, header } = this.#replay;
    const isNew = choice !== this.#choice;
    if (!isNew && frame === this.#frame) return;
    this.#choice = choice;
    this.#frame = frame;
    if (isNew) {
      /** @param {ReplayEvent} event */
      const concerns = ({ bodies, joint }) =>
        !subject || ("body" in subject ? bodies.includes(subject.body) : joint === subject.joint);
      this.#chosen = header.events.filter((event) => kinds.includes(event.kind) && concerns(event));
    }
    const start = this.#chosen.findLastIndex((event) => event.frame < frame) + 1;
    const shown = this.#chosen.slice(this.#first, this.#first + PAGE);
    const isShown =
      start >= this.#first && Math.min(start, this.#chosen.length - 1) < this.#first + PAGE;
    if (isNew || !(isShown || shown.some((event) => event.frame === frame)))
      this.#showFrom(start - PAGE / 4);
    this.#highlight();
  }

  /** @param {number} first */
  #showFrom(first) {
    const count = this.#chosen.length;
    this.#first = Math.max(Math.min(first, count - PAGE), 0);
    const rows = this.#chosen.slice(this.#first, this.#first + PAGE).map((event) => {
      const step = make("b", {}, withCommas(this.#replay.stepAt(event.frame)));
      const text = make("span", {}, describeEvent(this.#replay, event));
      const onclick = () => this.#open(event);
      return make(
        "button",
        { type: "button", className: "event", onclick },
        swatch(event.kind),
        step,
        text,
      );
    });
    /**
     * @param {number} more
     * @param {string} side
     * @param {number} to
     */
    const turn = (more, side, to) => {
      const onclick = () => {
        this.#showFrom(to);
        this.#list.querySelector("button")?.focus();
      };
      const label = `${withCommas(more)} ${side}…`;
      return more > 0
        ? [make("button", { type: "button", className: "link", onclick }, label)]
        : [];
    };
    this.#list.replaceChildren(
      ...turn(this.#first, "earlier", this.#first - PAGE),
      ...(count > 0 ? rows : [make("p", {}, "None")]),
      ...turn(count - this.#first - PAGE, "later", this.#first + PAGE),
    );
  }

  #highlight() {
    const rows = [...this.#list.querySelectorAll(".event")];
    for (const [i, row] of rows.entries())
      row.classList.toggle("now", this.#chosen[this.#first + i].frame === this.#frame);
    if (!this.#list.matches(":hover, :focus-within"))
      this.#list.querySelector(".now")?.scrollIntoView({ block: "nearest" });
  }
}
