// The folder `native` holds scenes and saved worlds, and the hashes that a native build gave them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { init } from "skerry";
import { openPage } from "./browser.js";
import { hashesOf } from "./native_cases.js";

const expected = JSON.parse(await readFile("native/hashes", "utf8"));
const names = Object.keys(expected);

test("Node gives the native hashes", async () => {
  assert.ok(names.length > 20);
  await init();
  assert.deepEqual(await hashesOf(names, (name) => readFile(`native/${name}`)), expected);
});

test("Chromium gives the native hashes, with no bundler", async (t) => {
  const page = await openPage(t, "tests/blank.html");
  const hashes = await page.evaluate(async (names) => {
    await (await import("skerry")).init();
    const { hashesOf } = await import("./native_cases.js");
    return hashesOf(names, async (name) => (await fetch(`/native/${name}`)).arrayBuffer());
  }, names);
  assert.deepEqual(hashes, expected);
});
