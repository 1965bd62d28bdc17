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
