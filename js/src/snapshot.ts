import { callFor, callForBytes, putBytes } from "./calls.js";
import { uint32, uint64 } from "./codec.js";
import { difference } from "./report_layouts.js";
import type { Difference } from "./reports.js";
import { addressOf, Owned, Resource } from "./resource.js";

export type Bytes = Uint8Array | ArrayBuffer;

let adopt: (address: number) => Snapshot;

/** One that holds nothing yet. */
export const emptySnapshot = () => adopt(callFor("snapshot_create", uint32, (at) => [at]));

/** The whole state of a world at one moment. `World.snapshot` makes one. */
export class Snapshot extends Resource {
  static {
    adopt = (address) => new Snapshot(new Owned("snapshot", address));
  }

  private constructor(record: Owned) {
    super(record);
  }

  /** Opens what `toBytes` gave, here or in a native build. Pass the `base` that it was given. */
  static fromBytes(bytes: Bytes, base?: Bytes): Snapshot {
    const name = base === undefined ? "snapshot_from_bytes" : "snapshot_from_bytes_since";
    return adopt(
      callFor(name, uint32, (at) => [...putBase(base), ...putBytes(bytes, "bytes"), at]),
    );
  }

  /** Portable bytes. They leave out what is in `base`: earlier ones that the receiver has too. */
  toBytes(base?: Bytes): Uint8Array<ArrayBuffer> {
    const name = base === undefined ? "snapshot_to_bytes" : "snapshot_to_bytes_since";
    return new Uint8Array(
      callForBytes(name, 1, (...list) => [addressOf("snapshot", this), ...putBase(base), ...list]),
    );
  }

  /** Of everything that can change the future. */
  fullHash(): bigint {
    return callFor("snapshot_full_hash", uint64, (at) => [addressOf("snapshot", this), at]);
  }

  /** The first thing in which the two differ, or null. */
  firstDifference(other: Snapshot): Difference | null {
    const found = callFor("first_difference", difference, (at) => [
      addressOf("snapshot", this),
      addressOf("snapshot", other, "other"),
      at,
      difference.size,
    ]);
    return found.kind === "none" ? null : found;
  }
}

function putBase(base: Bytes | undefined): number[] {
  return base === undefined ? [] : putBytes(base, "base");
}
