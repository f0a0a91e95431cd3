import assert from "node:assert/strict";
import { toTerminal } from "./blocks.ts";

Deno.test("a command that ends a text is not wrapped, and a sentence is", () => {
  const lines = (text) => toTerminal([{ text }], 20).trimEnd().split("\n");
  assert.deepEqual(lines("To go on, run: harnesslab verify --tasks a"), [
    "To go on, run:",
    "harnesslab verify --tasks a",
  ]);
  assert.deepEqual(lines("Note: harnesslab ran it twice."), ["Note: harnesslab ran", "it twice."]);
});
