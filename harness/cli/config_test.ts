import assert from "node:assert/strict";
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
