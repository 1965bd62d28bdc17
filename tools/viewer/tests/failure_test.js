// A page that cannot show its replay says why.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { example, folder, keepPicture, load, skerry, testBothWays } from "./harness.js";

testBothWays("a page that is cut short says so", async (t, size) => {
  assert.equal(skerry("view", example("pyramid"), "-o", "whole.html"), 0);
  const whole = readFileSync(join(folder, "whole.html"), "latin1");
  const cuts = ["<style>", "<main>", '"bodyNames"', 'id="body-track"'].map(
    (text) => whole.indexOf(text) + 60,
  );
  for (const cut of [...cuts, whole.length - 1000]) {
    writeFileSync(join(folder, "cut.html"), whole.slice(0, cut), "latin1");
    const page = await load(t, "cut.html", size);
    assert.match(
      await page.innerText("body"),
      /^This replay cannot be shown: its file is cut short/,
    );
    await keepPicture(page, "cut-short");
  }
});

testBothWays("a browser without WebGL 2 is told so", async (t, size) => {
  assert.equal(skerry("view", example("pyramid"), "-o", "whole.html"), 0);
  const page = await load(t, "whole.html", size, (blank) =>
    blank.addInitScript(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
      };
    }),
  );
  assert.match(await page.innerText("body"), /it needs WebGL 2/);
  await keepPicture(page, "no-webgl");
});
