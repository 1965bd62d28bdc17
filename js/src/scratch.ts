// Memory in the module for the parameters and results of one call.

import { SkerryError } from "./error.js";
import { engine } from "./runtime.js";

const ARENA_BYTES = 1 << 16;
const MAX_BYTES = 2 ** 31;

let arena = 0;
let used = 0;
const largeBlocks: number[] = [];

/** Returns 0 if there is no room. */
function tryToAllocate(bytes: number): number {
  return bytes <= MAX_BYTES ? engine()._malloc(bytes) >>> 0 : 0;
}

function allocate(bytes: number): number {
  const address = tryToAllocate(bytes);
  if (address === 0) throw new SkerryError("outOfMemory", "", `no room for ${bytes} bytes`);
  return address;
}

export function hasRoomFor(bytes: number): boolean {
  const address = tryToAllocate(bytes);
  engine()._free(address);
  return address !== 0;
}

/** Zeroed bytes, which last until the innermost `withScratch` ends. */
export function scratch(bytes: number): number {
  arena ||= allocate(ARENA_BYTES);
  let address = arena + used;
  if (used + bytes <= ARENA_BYTES) {
    used += Math.ceil(bytes / 8) * 8;
  } else {
    address = allocate(bytes);
    largeBlocks.push(address);
  }
  engine().HEAPU8.fill(0, address, address + bytes);
  return address;
}

/** These nest, since reading a user's object may run a getter that calls Skerry. */
export function withScratch<T>(work: () => T): T {
  const usedBefore = used;
  const blocksBefore = largeBlocks.length;
  try {
    return work();
  } finally {
    used = usedBefore;
    while (largeBlocks.length > blocksBefore) engine()._free(largeBlocks.pop() ?? 0);
  }
}
