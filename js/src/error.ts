export type ErrorCode =
  | "invalidArgument"
  /** The body or joint is gone, or the object has been disposed of. */
  | "staleHandle"
  | "limitExceeded"
  /** Bytes that are not a whole snapshot. */
  | "corruptData"
  | "unsupported"
  /** A world that the call was changing is left broken. */
  | "outOfMemory"
  /** The world ran out of memory earlier, and can only be disposed of. */
  | "broken";

/** What every failed call throws. Unless memory ran out, the call has changed nothing. */
export class SkerryError extends Error {
  override name = "SkerryError";
  readonly code: ErrorCode;
  /** Such as "defs[2].friction". It may be empty. */
  readonly field: string;
  /** Such as "must be zero or more, not -1". */
  readonly reason: string;

  constructor(code: ErrorCode, field: string, reason: string) {
    super(field ? `${field}: ${reason}` : reason);
    this.code = code;
    this.field = field;
    this.reason = reason;
  }
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (value === null || typeof value !== "object") return String(value);
  return "length" in value ? `a list of ${value.length}` : "an object";
}

export function refuse(wanted: string, value: unknown, field = ""): never {
  throw new SkerryError("invalidArgument", field, `must be ${wanted}, not ${describe(value)}`);
}

export function refuseField(name: string, known: string[]): never {
  throw new SkerryError("invalidArgument", name, `is not a field; those are ${known.join(", ")}`);
}

/** The same error, for its field as a part of `parent`. */
export function inside(parent: string, error: unknown): unknown {
  if (!(error instanceof SkerryError) || !parent) return error;
  const dot = error.field && !error.field.startsWith("[") ? "." : "";
  return new SkerryError(error.code, parent + dot + error.field, error.reason);
}
