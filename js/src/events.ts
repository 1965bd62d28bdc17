// Gives a world's events as properties, each of which copies its list only when it is read.

import { callForList } from "./calls.js";
import type { Codec } from "./codec.js";
import { bodyId, jointId } from "./definition_layouts.js";
import { bodyPair, contactBegin, contactHit } from "./report_layouts.js";
import type { Events } from "./reports.js";

/** In the order of SKERRY_EVENTS_ in <skerry.h>. */
const LISTS: { [Name in keyof Events]: Codec<Events[Name][number]> } = {
  contactBegins: contactBegin,
  contactEnds: bodyPair,
  sensorEnters: bodyPair,
  sensorExits: bodyPair,
  slept: bodyId,
  woke: bodyId,
  moved: bodyId,
  lost: bodyId,
  brokenJoints: jointId,
  contactHits: contactHit,
};

export function eventsOf(world: () => number): Events {
  const events = {};
  Object.entries<Codec<unknown>>(LISTS).forEach(([name, codec], kind) => {
    const get = () =>
      callForList(
        "world_events",
        codec,
        (items, ...rest) => [world(), kind, items, codec.size, ...rest],
        name,
      );
    Object.defineProperty(events, name, { get, enumerable: true });
  });
  return events as Events;
}
