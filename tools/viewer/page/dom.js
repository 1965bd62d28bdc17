// Typed access to the page's elements and colours.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page is incomplete: it has no ${id}`);
  return found;
}

/**
 * Users' names reach the page only through `textContent`, so they are never markup.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @param {string} name A colour that styles.css defines. */
export function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {number} count */
export function withCommas(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many) {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/**
 * A new element. Strings among its children become text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} className A patch of colour that styles.css defines. */
export function swatch(className) {
  return make("i", { className });
}

/** @param {string} id Of a checkbox. */
export function isOn(id) {
  return element(id, HTMLInputElement).checked;
}

/**
 * @param {string} id
 * @param {() => void} listener
 */
export function onClick(id, listener) {
  element(id, HTMLElement).addEventListener("click", listener);
}

/**
 * Clears a canvas, and returns a context that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blankContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
