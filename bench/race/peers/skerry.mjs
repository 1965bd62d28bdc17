// Runs a scene file on Skerry's npm package. runners.py puts it beside that and the scene player.
import { init, version } from "skerry";
import { race } from "./runner.mjs";
import { ScenePlayer } from "./scene_player.js";

function traced({ position, rotation, linearVelocity, angularVelocity, asleep }) {
  const [p, q, v, w] = [position, rotation, linearVelocity, angularVelocity].map(Object.values);
  return { p, q, v, w, asleep };
}

await race(async (scene) => {
  await init();
  const player = new ScenePlayer(scene);
  return {
    name: `Skerry ${version()} in WebAssembly`,
    step: () => player.step(),
    bodies() {
      const states = [...player.bodies].map(([name, id]) => [name, player.world.body(id)]);
      const moving = states.filter(([, state]) => state.type !== "static");
      return Object.fromEntries(moving.map(([name, state]) => [name, traced(state)]));
    },
  };
});
