// Loads the replay that is in the page, and starts the viewer or says why it cannot.

import { counted, element, setText } from "./dom.js";
import { Replay } from "./replay.js";
import { decodeBase64 } from "./track.js";
import { Viewer } from "./viewer.js";

/** @param {string} id */
function takeText(id) {
  const script = element(id, HTMLScriptElement);
  script.remove();
  return script.text;
}

function start() {
  const [bodies, joints] = ["body-track", "joint-track"].map((id) => decodeBase64(takeText(id)));
  const replay = new Replay(JSON.parse(takeText("header")), { bodies, joints });
  const { title, version, notice, hasContacts } = replay.header;
  document.title = `${title} · Skerry`;
  setText("title", title);
  setText("subtitle", `${counted(replay.bodyCount, "body", "bodies")} · Skerry ${version}`);
  setText("notice", `This replay ends early: ${notice}`);
  element("notice", HTMLElement).hidden = notice === "";
  element("contacts", HTMLInputElement).disabled = !hasContacts;
  if (!hasContacts) setText("contacts-label", "Contact points (not recorded)");
  return new Viewer(replay);
}

document.documentElement.dataset.whole = "yes"; // index.html looks for this.
try {
  start();
} catch (error) {
  document.body.className = "failed";
  document.body.textContent = `This replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
}
