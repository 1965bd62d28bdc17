// Opens and closes the panels. In a narrow window they lie below the scene, one at a time.

import { element, onClick } from "./dom.js";

/** @typedef {"legend" | "events" | "inspector"} PanelName */

/** @type {PanelName[]} */
const NAMES = ["inspector", "events", "legend"];
const narrow = matchMedia("(max-width: 899px)"); // As in styles.css.

/** @param {PanelName} name */
export const isOpen = (name) => !element(name, HTMLElement).hidden;

/**
 * @param {PanelName} name
 * @param {boolean} open
 */
export function setOpen(name, open) {
  element(name, HTMLElement).hidden = !open;
  document.getElementById(`toggle-${name}`)?.setAttribute("aria-expanded", String(open));
  if (!open || !narrow.matches) return;
  for (const other of NAMES) if (other !== name) setOpen(other, false);
}

/** @param {() => boolean} hasSelection */
export function startPanels(hasSelection) {
  const arrange = () => {
    setOpen("legend", !narrow.matches);
    setOpen("events", !narrow.matches);
    setOpen("inspector", hasSelection());
  };
  arrange();
  narrow.addEventListener("change", arrange);
  for (const name of /** @type {const} */ (["legend", "events"])) {
    onClick(`toggle-${name}`, () => setOpen(name, !isOpen(name)));
    onClick(`close-${name}`, () => setOpen(name, false));
  }
}
