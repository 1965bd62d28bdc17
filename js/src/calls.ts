// The shapes that a call into C takes. Each gets a function that makes the parameters, which may
// `put` values into scratch memory.

import { array, type Codec, isA, isList, uint32, writeField } from "./codec.js";
import { refuse } from "./error.js";
import { BUFFER_TOO_SMALL, check, engine, invoke } from "./runtime.js";
import { scratch, withScratch } from "./scratch.js";

/** A list is first given this much room, which saves asking for its length. */
const USUAL_LIST_BYTES = 4096;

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

function callForItems<T>(
  name: string,
  size: number,
  parameters: ListParameters,
  read: (items: number, count: number) => T,
): T {
  return withScratch(() => {
    const count = scratch(uint32.size);
    for (let capacity = Math.ceil(USUAL_LIST_BYTES / size); ; capacity = uint32.read(count)) {
      const items = scratch(size * capacity);
      const status = invoke(name, parameters(items, capacity, count));
      if (status === BUFFER_TOO_SMALL) continue;
      check(status);
      return read(items, uint32.read(count));
    }
  });
}

export function callForList<T>(name: string, codec: Codec<T>, parameters: ListParameters): T[] {
  return callForItems(name, codec.size, parameters, (at, count) => array(codec, count).read(at));
}

/** A copy of a list's bytes, for items of that size. */
export function callForBytes(name: string, size: number, parameters: ListParameters): ArrayBuffer {
  const copy = (at: number, count: number) => engine().HEAPU8.slice(at, at + size * count).buffer;
  return callForItems(name, size, parameters, copy);
}
