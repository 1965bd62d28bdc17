// The shapes that a call into C takes. Each gets a function that makes the parameters, which may
// `put` values into scratch memory.

import { array, type Codec, isA, isList, uint32, writeField } from "./codec.js";
import { refuse } from "./error.js";
import { BUFFER_TOO_SMALL, check, engine, invoke } from "./runtime.js";
import { hasRoomFor, scratch, withScratch } from "./scratch.js";

// A list that does not fit is made twice, which for a snapshot's bytes doubles the time. So each is
// given room for somewhat more than the last of its kind held, and at least for the usual. The
// lengths are not kept on the objects, since a game makes a new snapshot for every step.
const USUAL_LIST_BYTES = 4096;
const ROOM_TO_GROW = 1.25;
const lastLengths = new Map<string, number>();

/** Returns the address of a copy of the value. */
export function put(codec: Codec<unknown>, value: unknown, field = ""): number {
  const address = scratch(codec.size);
  writeField(codec, address, value, field);
  return address;
}

/** Returns the address and the length of a copy of the list. */
export function putList(codec: Codec<unknown>, list: unknown, field: string): [number, number] {
  if (!isList(list)) refuse("a list", list, field);
  return [put(array(codec, list.length), list, field), list.length];
}

export function putBytes(bytes: unknown, field: string): [number, number] {
  const view = isA(ArrayBuffer, bytes) ? new Uint8Array(bytes) : bytes;
  if (!isA(Uint8Array, view)) refuse("a Uint8Array or an ArrayBuffer", bytes, field);
  const address = scratch(view.length);
  engine().HEAPU8.set(view, address);
  return [address, view.length];
}

export function call(name: string, parameters: () => number[]): void {
  withScratch(() => check(invoke(name, parameters())));
}

/** A call that writes its result at the address that `parameters` is given. */
export function callFor<T>(name: string, codec: Codec<T>, parameters: (at: number) => number[]): T {
  return withScratch(() => {
    const address = scratch(codec.size);
    check(invoke(name, parameters(address)));
    return codec.read(address);
  });
}

type ListParameters = (items: number, capacity: number, count: number) => number[];

/** The last list may have been another object's, so a lack of room for its like is no error. */
function firstCapacity(list: string, size: number): number {
  const usual = Math.ceil(USUAL_LIST_BYTES / size);
  const guess = Math.ceil((lastLengths.get(list) ?? 0) * ROOM_TO_GROW);
  // A guess that leaves the engine too little memory must not fail the next call too.
  lastLengths.delete(list);
  return guess > usual && hasRoomFor(size * guess) ? guess : usual;
}

function callForItems<T>(
  name: string,
  size: number,
  parameters: ListParameters,
  read: (items: number, count: number) => T,
  list = name,
): T {
  let length = firstCapacity(list, size);
  for (;;) {
    // A buffer that is too short is freed before the next is made.
    const whole = withScratch(() => {
      const count = scratch(uint32.size);
      const items = scratch(size * length);
      const status = invoke(name, parameters(items, length, count));
      length = uint32.read(count);
      if (status === BUFFER_TOO_SMALL) return undefined;
      check(status);
      lastLengths.set(list, length);
      return read(items, length);
    });
    if (whole !== undefined) return whole;
  }
}

/** `list` tells apart the lists of a function that gives several. */
export function callForList<T>(
  name: string,
  codec: Codec<T>,
  parameters: ListParameters,
  list = name,
): T[] {
  const read = (at: number, count: number) => array(codec, count).read(at);
  return callForItems(name, codec.size, parameters, read, list);
}

/** A copy of a list's bytes, for items of that size. */
export function callForBytes(name: string, size: number, parameters: ListParameters): ArrayBuffer {
  const copy = (at: number, count: number) => engine().HEAPU8.slice(at, at + size * count).buffer;
  return callForItems(name, size, parameters, copy);
}
