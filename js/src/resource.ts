/// <reference lib="esnext.disposable" preserve="true" />

import { refuse, SkerryError } from "./error.js";
import { invoke } from "./runtime.js";

export type Kind = "shape" | "snapshot" | "world";

/** What C has handed out. The package does not export this, so users cannot forge one. */
export class Owned {
  constructor(
    readonly kind: Kind,
    public address: number,
  ) {}
}

const owned = new WeakMap<object, Owned>();
const destroy = ({ kind, address }: Owned) => invoke(`${kind}_destroy`, [address]);
const finalizer = new FinalizationRegistry(destroy);

/**
 * An object in the module's memory. The garbage collector frees it in the end, but cannot see how
 * large it is. So dispose of the large ones and the many.
 */
export abstract class Resource implements Disposable {
  protected constructor(record: Owned) {
    if (!(record instanceof Owned)) throw new TypeError("a static call of this class makes one");
    owned.set(this, record);
    finalizer.register(this, record, this);
  }

  /** With this, frameworks such as Vue do not wrap it in a proxy, which could not reach its state. */
  get [Symbol.toStringTag](): string {
    return "SkerryResource";
  }

  /** Frees it now. Doing so again does no harm. */
  dispose(): void {
    const record = owned.get(this);
    if (!record?.address) return;
    finalizer.unregister(this);
    destroy(record);
    record.address = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export function addressOf(kind: Kind, value: unknown, field: string = kind): number {
  const record = owned.get(value as object);
  if (record?.kind !== kind) refuse(`a ${kind}`, value, field);
  if (record.address === 0) throw new SkerryError("staleHandle", field, "has been disposed of");
  return record.address;
}
