import assert from "node:assert/strict";
import { mentions } from "./keywords.ts";

Deno.test("a keyword matches whole, however it is typeset", () => {
  for (
    const [text, keyword] of [
      ["It is 42.", "42"],
      ["see `ZQ‑7`", "zq-7"],
      ["1,200 rows", "1200"],
      ["４２", "42"],
      ["vendor/a.js", "vendor/"],
      ["答案是北京市", "北京"],
      ["two\n words", "two words"],
    ]
  ) {
    assert.ok(mentions(text, keyword), text);
  }
  for (
    const [text, keyword] of [["1420", "42"], ["42.5", "42"], ["0.42", "42"], ["ZQ-77", "ZQ-7"], ["category", "cat"], [
      "1,200",
      "200",
    ]]
  ) {
    assert.ok(!mentions(text, keyword), text);
  }
});
