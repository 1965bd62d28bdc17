// The panel that shows the state of the body or the joint that is selected.

import { bodyFacts } from "./body_facts.js";
import { element, make, setText } from "./dom.js";
import { jointFacts } from "./joint_facts.js";
import { fixed } from "./units.js";

/**
 * @typedef {import("./replay.js").Subject} Subject
 * @typedef {string | Subject | {numbers: Iterable<number>, quantum: number}} Piece
 * @typedef {[label: string, ...Piece[]]} Fact One with no pieces is left out.
 */

export class Inspector {
  #list = element("selected-state", HTMLElement);
  /** @type {string[]} What each row shows. One that stays keeps its links, and so their focus. */
  #shown = [];
  #replay;
  #select;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {(subject: Subject) => void} select
   */
  constructor(replay, select) {
    this.#replay = replay;
    this.#select = select;
  }

  /** @param {Subject} subject */
  show(subject) {
    const replay = this.#replay;
    setText("selected-name", replay.nameOf(subject));
    const facts = (
      "body" in subject ? bodyFacts(replay, subject.body) : jointFacts(replay, subject.joint)
    ).filter((fact) => fact.length > 1);
    const rows = this.#list.children;
    while (rows.length > facts.length) rows[facts.length].remove();
    for (const [i, [label, ...pieces]] of facts.entries()) {
      const content = JSON.stringify(facts[i]);
      if (rows[i] && this.#shown[i] === content) continue;
      this.#shown[i] = content;
      const value = make("dd", {}, ...pieces.map((piece) => this.#render(piece)));
      const row = make("div", {}, make("dt", {}, label), value);
      if (rows[i]) rows[i].replaceWith(row);
      else this.#list.append(row);
    }
  }

  /** @param {Piece} piece */
  #render(piece) {
    if (typeof piece === "string") return piece;
    if ("numbers" in piece) {
      const cells = [...piece.numbers].map((value, i) =>
        make("span", {}, make("var", {}, "xyzw"[i]), ` ${fixed(value, piece.quantum)} `),
      );
      return make("span", { className: "vector" }, ...cells);
    }
    const onclick = () => this.#select(piece);
    return make(
      "button",
      { type: "button", className: "link", onclick },
      this.#replay.nameOf(piece),
    );
  }
}
