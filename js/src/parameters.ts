// Copies the usual parameters of a world's calls into scratch memory. In WebAssembly, C takes a
// struct that is passed by value through a pointer too.

import { put, putList } from "./calls.js";
import { type Codec, isList, writeField } from "./codec.js";
import * as layout from "./definition_layouts.js";
import { addressOf } from "./resource.js";
import { scratch } from "./scratch.js";

const newFilter = layout.fresh("query_filter", layout.queryFilter);

export const vector = (value: unknown, field: string) => put(layout.vec3, value, field);
export const maybePoint = (value: unknown) => (value === undefined ? 0 : vector(value, "point"));
export const body = (id: unknown, field = "body") => put(layout.bodyId, id, field);
export const joint = (id: unknown) => put(layout.jointId, id, "joint");
export const bodies = (ids: unknown) => layout.putBodies(ids, "bodies");
export const oneOrMore = (ids: unknown) => (isList(ids) ? bodies(ids) : [body(ids), 1]);
export const sized = (codec: Codec<unknown>, value: unknown, field = "") => [
  put(codec, value, field),
  codec.size,
];
export const filter = (value: unknown) =>
  value === undefined ? [0, 0] : sized(newFilter, value, "filter");
export const placed = (shape: unknown, pose: unknown) => [
  addressOf("shape", shape),
  put(layout.pose, pose, "pose"),
];

export function sizedList(codec: Codec<unknown>, list: unknown, field: string): number[] {
  const [items, count] = putList(codec, list, field);
  return [items, codec.size, count];
}

export function ray(origin: unknown, translation: unknown): number {
  const address = scratch(2 * layout.vec3.size);
  writeField(layout.vec3, address, origin, "origin");
  writeField(layout.vec3, address + layout.vec3.size, translation, "translation");
  return address;
}

export function fullPose(position: unknown, rotation: unknown): number {
  const address = scratch(layout.pose.size);
  writeField(layout.vec3, address, position, "position");
  writeField(layout.quat, address + layout.vec3.size, rotation, "rotation");
  return address;
}

export function cast(shape: unknown, pose: unknown, translation: unknown, only: unknown): number[] {
  return [...placed(shape, pose), vector(translation, "translation"), ...filter(only)];
}
