// Sends keys to the replay. A control keeps its own only if the keyboard itself led to it, so that a
// click on a switch does not take Space and the arrows away.

/** @param {Record<string, (event: KeyboardEvent) => void>} actions By key, with letters in lower case. */
export function bindKeys(actions) {
  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false), true);
  addEventListener("keydown", ({ key }) => (isTabbing ||= key === "Tab"), true);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const action = actions[key.length === 1 ? key.toLowerCase() : key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLElement && target.matches("button, select, [type=checkbox]")) {
      const isItsOwn = target.matches("select") ? key !== "Escape" : key === " ";
      if (isTabbing && isItsOwn) return;
      // Otherwise the release of Space would still press it.
      if (!isTabbing) target.blur();
    }
    event.preventDefault();
    action(event);
  });
}
