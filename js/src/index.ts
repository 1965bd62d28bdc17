export type * from "./definitions.js";
export { type ErrorCode, SkerryError } from "./error.js";
export type * from "./reports.js";
export { type InitOptions, init, version } from "./runtime.js";
export { type Points, Shape, type Triangles } from "./shape.js";
export { type Bytes, Snapshot } from "./snapshot.js";
export { POSE_LENGTH, World } from "./world.js";
