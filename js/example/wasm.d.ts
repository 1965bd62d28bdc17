// The page is one file, so esbuild's `binary` loader puts the engine's bytes into its script.
declare module "skerry/engine.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}
