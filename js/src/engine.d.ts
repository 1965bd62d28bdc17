// The loader that Emscripten writes beside engine.wasm.

export interface Engine {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  [name: `_skerry_${string}`]: (...parameters: number[]) => number;
}

export default function load(options: {
  wasmBinary: ArrayBuffer | Uint8Array;
  locateFile(name: string): string;
}): Promise<Engine>;
