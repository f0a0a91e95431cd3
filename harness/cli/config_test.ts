import assert from "node:assert/strict";
import { SETTINGS } from "../experiment/settings.ts";
import { flagsOf } from "../input/settings_table.ts";
import { folder } from "../testing/folders.ts";
import { configOf } from "./config.ts";

Deno.test("a config's prices do not follow a flag to another model, nor its address to another backend", () => {
  const config = `${
    folder({ c: "backend: vllm\nmodel: a\nbase_url: http://localhost:1\nprices: input=1,cached=1,output=1" })
  }/c`;
  const kept = (flags) => ["base_url", "prices"].filter((key) => configOf({ config, ...flags })[key]);
  assert.deepEqual([kept({ model: "a" }), kept({ model: "b" }), kept({ backend: "sglang" })], [["base_url", "prices"], [
    "base_url",
  ], []]);
});

Deno.test("arms that are named by numbers keep the file's order", () => {
  const config = `${
    folder({ c: "Arms: { baseline: {}, 8000: { strategy: compact }, 2000: { strategy: compact } }" })
  }/c`;
  assert.deepEqual(configOf({ config }).arms.map(({ name }) => name), ["baseline", "8000", "2000"]);
});

Deno.test("the flags are those of the settings. If this fails, run: deno task schemas", () => {
  const stored = Deno.readTextFileSync(new URL("setting_flags.json", import.meta.url));
  assert.deepEqual(JSON.parse(stored), JSON.parse(JSON.stringify(flagsOf(SETTINGS))));
});
