// Finds a body or a joint by its name.

import { element, make, withCommas } from "./dom.js";

/** @typedef {import("./replay.js").Subject} Subject */

const MOST_SHOWN = 30;

export class Finder {
  #input = element("find", HTMLInputElement);
  #list = element("found", HTMLElement);
  /** @type {Subject[]} */
  #matches = [];
  #active = 0;
  #replay;
  #choose;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {(subject: Subject) => void} choose
   */
  constructor(replay, choose) {
    this.#replay = replay;
    this.#choose = choose;
    this.#input.addEventListener("input", () => this.#search());
    this.#input.addEventListener("focus", () => this.#search());
    this.#input.addEventListener("blur", () => this.#setOpen(false));
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    // The box keeps the focus, so that the list is still there for the click.
    this.#list.addEventListener("pointerdown", (event) => event.preventDefault());
  }

  focus() {
    this.#input.select();
    this.#input.focus();
  }

  /** A whole name comes first, and then one that starts with the text. Case does not count. */
  #search() {
    const wanted = this.#input.value.trim().toLowerCase();
    const { bodyNames, jointNames } = this.#replay.header;
    /** @type {Subject[][]} */
    const ranks = [[], [], []];
    for (const [i, name] of [...bodyNames, ...jointNames].entries()) {
      const place = name.toLowerCase().indexOf(wanted);
      if (place < 0) continue;
      const subject = i < bodyNames.length ? { body: i } : { joint: i - bodyNames.length };
      ranks[place > 0 ? 2 : name.length > wanted.length ? 1 : 0].push(subject);
    }
    const all = ranks.flat();
    this.#matches = all.slice(0, MOST_SHOWN);
    const options = this.#matches.map((subject, i) =>
      make(
        "div",
        { id: `match-${i}`, role: "option", onclick: () => this.#take(i) },
        make("span", {}, this.#replay.nameOf(subject)),
        make("small", {}, "body" in subject ? "body" : "joint"),
      ),
    );
    const more = all.length - options.length;
    const rest = all.length === 0 ? "No name has that in it" : `and ${withCommas(more)} more`;
    this.#list.replaceChildren(
      ...options,
      make("p", { hidden: all.length > 0 && more === 0 }, rest),
    );
    this.#setOpen(true);
    this.#activate(0);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#list.hidden = !isOpen;
    this.#input.ariaExpanded = String(isOpen);
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = Math.max(Math.min(index, this.#matches.length - 1), 0);
    const options = [...this.#list.querySelectorAll("[role=option]")];
    for (const [i, option] of options.entries()) option.ariaSelected = String(i === this.#active);
    options[this.#active]?.scrollIntoView({ block: "nearest" });
    this.#input.setAttribute("aria-activedescendant", options[this.#active]?.id ?? "");
  }

  /** @param {number} index */
  #take(index) {
    if (index >= this.#matches.length) return;
    this.#input.blur();
    this.#choose(this.#matches[index]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    event.stopPropagation(); // While a name is typed, no key works the replay.
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp") this.#activate(this.#active - 1);
    else if (event.key === "Enter") this.#take(this.#active);
    else if (event.key === "Escape") this.#input.blur();
    else return;
    event.preventDefault();
  }
}
