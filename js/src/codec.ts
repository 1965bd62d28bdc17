// Translates between JavaScript values and the C types of <skerry.h>, as wasm32 lays them out.
// Writing checks a value's type. The engine checks its range.

import { inside, refuse, refuseField, SkerryError } from "./error.js";
import { memory } from "./runtime.js";

export interface Codec<T> {
  size: number;
  alignment: number;
  read(address: number): T;
  write(address: number, value: unknown): void;
}

export function number(value: unknown, field = ""): number {
  return typeof value === "number" ? value : refuse("a number", value, field);
}

export function integer(value: unknown, low: number, high: number, field = ""): number {
  const fits =
    typeof value === "number" && Number.isInteger(value) && value >= low && value <= high;
  return fits ? value : refuse(`a whole number from ${low} to ${high}`, value, field);
}

export const float: Codec<number> = {
  size: 4,
  alignment: 4,
  read: (address) => memory().getFloat32(address, true),
  write: (address, value) => memory().setFloat32(address, number(value), true),
};

export const int32: Codec<number> = {
  size: 4,
  alignment: 4,
  read: (address) => memory().getInt32(address, true),
  write: (address, value) =>
    memory().setInt32(address, integer(value, -(2 ** 31), 2 ** 31 - 1), true),
};

export const uint32: Codec<number> = {
  size: 4,
  alignment: 4,
  read: (address) => memory().getUint32(address, true),
  write: (address, value) => memory().setUint32(address, integer(value, 0, 2 ** 32 - 1), true),
};

/** It takes the negative numbers that `~` and `<<` give. */
export const bits: Codec<number> = {
  ...uint32,
  write: (address, value) => uint32.write(address, integer(value, -(2 ** 31), 2 ** 32 - 1) >>> 0),
};

export const uint16: Codec<number> = {
  size: 2,
  alignment: 2,
  read: (address) => memory().getUint16(address, true),
  write: (address, value) => memory().setUint16(address, integer(value, 0, 2 ** 16 - 1), true),
};

export const uint8: Codec<number> = {
  size: 1,
  alignment: 1,
  read: (address) => memory().getUint8(address),
  write: (address, value) => memory().setUint8(address, integer(value, 0, 255)),
};

export const uint64: Codec<bigint> = {
  size: 8,
  alignment: 8,
  read: (address) => memory().getBigUint64(address, true),
  write(address, value) {
    const whole = Number.isSafeInteger(value) ? BigInt(value as number) : value;
    if (typeof whole !== "bigint" || BigInt.asUintN(64, whole) !== whole) {
      refuse("a safe integer or a bigint, from 0 to 2⁶⁴ - 1", value);
    }
    memory().setBigUint64(address, whole, true);
  },
};

/** `whenTrue` is 0 for a field whose name in C has the opposite sense. */
export function flag(whenTrue: 0 | 1): Codec<boolean> {
  return {
    ...uint32,
    read: (address) => (uint32.read(address) !== 0) === (whenTrue === 1),
    write(address, value) {
      if (typeof value !== "boolean") refuse("true or false", value);
      uint32.write(address, value ? whenTrue : 1 - whenTrue);
    },
  };
}
export const bool = flag(1);

export function indexOfWord(words: readonly string[], value: unknown, field = ""): number {
  const index = words.indexOf(value as string);
  return index >= 0 ? index : refuse(`one of "${words.join('", "')}"`, value, field);
}

/** An enumeration, whose words are in the order of their values. */
export function word<const Word extends string>(...words: Word[]): Codec<Word> {
  return {
    ...int32,
    read: (address) => words[int32.read(address)] as Word,
    write: (address, value) => int32.write(address, indexOfWord(words, value)),
  };
}

/** As `instanceof` for a built-in class, but also true of an object from another frame. */
export function isA<T>(kind: { name: string; prototype: T }, value: unknown): value is T {
  return Object.prototype.toString.call(value) === `[object ${kind.name}]`;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function writeField(codec: Codec<unknown>, at: number, value: unknown, name: string): void {
  try {
    codec.write(at, value);
  } catch (error) {
    throw inside(name, error);
  }
}

/** A vector or a quaternion. It is written from a list, or from any object with those names. */
export function floats<T>(...names: (keyof T & string)[]): Codec<T> {
  return {
    size: 4 * names.length,
    alignment: 4,
    read(address) {
      const value: Record<string, number> = {};
      names.forEach((name, i) => {
        value[name] = float.read(address + 4 * i);
      });
      return value as T;
    },
    write(address, value) {
      const asList = isList(value);
      if (asList ? value.length !== names.length : typeof value !== "object" || value === null) {
        refuse(`{${names.join(", ")}} or a list of ${names.length} numbers`, value);
      }
      names.forEach((name, i) => {
        const given = asList ? value[i] : (value as Record<string, unknown>)[name];
        writeField(float, address + 4 * i, given, name);
      });
    },
  };
}

/** A fixed array. */
export function array<T>(item: Codec<T>, length: number): Codec<T[]> {
  return {
    size: item.size * length,
    alignment: item.alignment,
    read: (address) => Array.from({ length }, (_, i) => item.read(address + item.size * i)),
    write(address, value) {
      if (!isList(value) || value.length !== length) refuse(`a list of ${length}`, value);
      let i = 0;
      try {
        for (; i < length; ++i) item.write(address + item.size * i, value[i]);
      } catch (error) {
        throw inside(`[${i}]`, error);
      }
    },
  };
}

/** A flag and then the value, or null. One that was not set starts from `defaults`. */
export function optional<T>(item: Codec<T>, defaults?: Partial<T>): Codec<T | null> {
  return {
    size: 4 + item.size,
    alignment: 4,
    read: (address) => (bool.read(address) ? item.read(address + 4) : null),
    write(address, value) {
      if (value !== null && defaults && !bool.read(address)) item.write(address + 4, defaults);
      bool.write(address, value !== null);
      if (value !== null) item.write(address + 4, value);
    },
  };
}

export function fieldsOf(value: unknown, field = ""): Record<string, unknown> {
  if (typeof value !== "object" || value === null || isList(value))
    refuse("an object", value, field);
  return value as Record<string, unknown>;
}

type Members<T> = { [Name in keyof T]-?: Codec<T[Name]> } & Record<`_${string}`, Codec<unknown>>;

/**
 * The members are in C's order, and one whose name starts with `_` is skipped. Writing changes only
 * the fields that are given, and refuses a name that it does not know.
 */
export function struct<T>(
  members: Members<T>,
  required: (keyof T & string)[] = [],
): Codec<T> & { names: string[] } {
  const places = new Map<string, { offset: number; codec: Codec<unknown> }>();
  let size = 0;
  let alignment = 1;
  for (const [name, codec] of Object.entries<Codec<unknown>>(members)) {
    const offset = Math.ceil(size / codec.alignment) * codec.alignment;
    if (!name.startsWith("_")) places.set(name, { offset, codec });
    size = offset + codec.size;
    alignment = Math.max(alignment, codec.alignment);
  }
  return {
    size: Math.ceil(size / alignment) * alignment,
    alignment,
    names: [...places.keys()],
    read(address) {
      const value: Record<string, unknown> = {};
      for (const [name, { offset, codec }] of places) value[name] = codec.read(address + offset);
      return value as T;
    },
    write(address, value) {
      const given = fieldsOf(value);
      for (const name of required) {
        if (given[name] === undefined) throw new SkerryError("invalidArgument", name, "is missing");
      }
      for (const name in given) {
        const place = places.get(name);
        if (!place) refuseField(name, [...places.keys()]);
        if (given[name] !== undefined) {
          writeField(place.codec, address + place.offset, given[name], name);
        }
      }
    },
  };
}
