// Loads the WebAssembly module, and calls its C functions.

import load, { type Engine } from "./engine.js";
import { type ErrorCode, SkerryError } from "./error.js";

export interface InitOptions {
  /** The package's engine.wasm, or its address. By default it is looked for beside the script. */
  wasm?: URL | string | ArrayBuffer | Uint8Array;
}

export const BUFFER_TOO_SMALL = 100;
const CODES: Record<number, ErrorCode> = {
  1: "invalidArgument",
  2: "staleHandle",
  3: "limitExceeded",
  4: "corruptData",
  5: "unsupported",
  101: "outOfMemory",
  102: "broken",
};

let loading: Promise<void> | undefined;
let loaded: Engine | undefined;
let view: DataView | undefined;
let viewed: Uint8Array | undefined;

/** Loads the engine. Await it before any other call. Calling it again does no harm. */
export function init(options: InitOptions = {}): Promise<void> {
  loading ??= start(options.wasm ?? new URL("./engine.wasm", import.meta.url)).catch((error) => {
    loading = undefined;
    if (error instanceof SkerryError) throw error;
    const code = error instanceof WebAssembly.CompileError ? "unsupported" : "invalidArgument";
    throw new SkerryError(code, "wasm", `cannot be loaded: ${error.message}`);
  });
  return loading;
}

async function start(wasm: Required<InitOptions>["wasm"]): Promise<void> {
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  const wasmBinary = isAddress ? await read(wasm) : wasm;
  // A development server answers a wrong address with its index page.
  if (new TextDecoder().decode(wasmBinary.slice(0, 4)) !== "\0asm") {
    const remedy = "pass the address at which your bundler serves skerry/engine.wasm";
    const reason = `${isAddress ? wasm : "it"} is not WebAssembly; ${remedy}`;
    throw new SkerryError("corruptData", "wasm", reason);
  }
  loaded = await load({ wasmBinary, locateFile: (name) => name });
}

interface NodeGlobals {
  process?: {
    getBuiltinModule?(name: string): { readFile(path: URL | string): Promise<Uint8Array> };
  };
}

// Node's `fetch` reads no files. An `import` of its file system would stop a bundler.
async function read(address: URL | string): Promise<ArrayBuffer | Uint8Array> {
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("node:fs/promises");
  const text = String(address);
  if (files && !/^(https?|data|blob):/.test(text)) {
    return files.readFile(text.startsWith("file:") ? new URL(text) : text);
  }
  const response = await fetch(address);
  if (response.ok) return response.arrayBuffer();
  throw new SkerryError("invalidArgument", "wasm", `${text} gave the status ${response.status}`);
}

export function engine(): Engine {
  if (loaded) return loaded;
  throw new SkerryError("unsupported", "", "the engine is not loaded; call `await init()` first");
}

/** The module's memory. Any call may replace it with a larger one, so do not keep this. */
export function memory(): DataView {
  const bytes = engine().HEAPU8;
  if (bytes !== viewed || !view) {
    viewed = bytes;
    view = new DataView(bytes.buffer);
  }
  return view;
}

export function textAt(address: number): string {
  const bytes = engine().HEAPU8.subarray(address >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** Calls `skerry_<name>`, and returns its result. */
export function invoke(name: string, parameters: number[]): number {
  const run = engine()[`_skerry_${name}`];
  if (!run) throw new SkerryError("unsupported", "wasm", `is of a release that lacks ${name}`);
  return run(...parameters);
}

/** Throws the last error, unless the status is that of a success. */
export function check(status: number): void {
  if (status === 0) return;
  const message = textAt(invoke("last_error", []));
  const [, field = "", reason = message] = /^([\w.[\]]+): (.*)$/s.exec(message) ?? [];
  // A joint's definition holds its tuning's fields here.
  const ours = field
    .replace(/^tuning\./, "")
    .replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  throw new SkerryError(CODES[status] ?? "unsupported", ours, reason);
}

/** Such as "0.2.0". Only equal releases give the same bits. */
export function version(): string {
  return textAt(invoke("version", []));
}
