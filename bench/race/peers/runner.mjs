// The command line and the loop of a runner in JavaScript, as runner.h has them in C++.
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// When times are asked for, optimise all of the WebAssembly while loading (it takes seconds), so
// that no step pays for compiling it.
if (process.argv.includes("--json")) {
  setFlagsFromString("--no-liftoff");
  setFlagsFromString("--no-wasm-lazy-compilation");
}

// Thrown for a feature that the peer lacks, so that the race can tell it from a failure.
export class Unsupported extends Error {}

export function need(object, key) {
  if (object[key] === undefined) throw new Error(`missing field: ${key}`);
  return object[key];
}

async function play(args, load) {
  if (args.length < 2) throw new Error("usage: RUNNER run SCENE.json [flags]");
  const flags = { "--threads": "1", "--every": "1" };
  for (let i = 2; i + 1 < args.length; ++i) {
    if (args[i] !== "--json") flags[args[i]] = args[++i];
  }
  if (Number(flags["--threads"]) > 1) throw new Unsupported("more than one thread");
  const scene = JSON.parse(readFileSync(args[1], "utf8"));
  const usual = { gravity: [0, -9.81, 0], time_step: 1 / 60, substeps: 4, sleep: true };
  const tracing = "--trace" in flags;
  const every = Number(flags["--every"]);
  const steps = need(scene, "steps");
  if (!Number.isInteger(steps) || steps < 0) throw new Error(`bad steps: ${steps}`);
  const engine = await load(scene, { ...usual, ...scene.settings }, tracing);

  const trace = tracing ? openSync(flags["--trace"], "w") : undefined;
  const events = [];
  const stepMs = [];
  for (let step = 0; ; ++step) {
    if (tracing && (step % every === 0 || step === steps)) {
      writeFileSync(trace, `${JSON.stringify({ step, bodies: engine.bodies(), events })}\n`);
      events.length = 0;
    }
    if (step === steps) break;
    const start = performance.now();
    engine.step(step);
    stepMs.push(performance.now() - start);
    if (tracing) engine.collectEvents?.(events);
  }
  const name = `${engine.name} on Node.js ${process.versions.node}`;
  console.log(JSON.stringify({ engine: name, step_ms: stepMs }));
}

// `load(scene, settings, tracing)` promises an engine: its `name`, `step(number)` with that step's
// actions, `bodies()` for the trace, and perhaps `collectEvents(list)`.
export async function race(load) {
  try {
    await play(process.argv.slice(2), load);
  } catch (error) {
    const unsupported = error instanceof Unsupported;
    const cause = String(error.message ?? error).replaceAll("\n", " ");
    console.error(unsupported ? `unsupported: ${cause}` : cause);
    process.exitCode = unsupported ? 3 : 2;
  }
}
