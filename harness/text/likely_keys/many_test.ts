import assert from "node:assert/strict";
import { maskedStarts } from "./many.ts";

const masked = (texts, limit = 40) => maskedStarts(texts.map((text) => ({ text, limit })));

Deno.test("each of many texts is masked as if it were alone", () => {
  const texts = ["the password is", "fine words", "password=hunter2hunter2", "", "a\n,\0,\nb"];
  assert.deepEqual(masked(texts), ["the password is", "fine words", "password=[key]", "", "a\n,\0,\nb"]);
  assert.deepEqual(masked(["-----BEGIN PRIVATE KEY-----\nabc", "ls"]), ["[key]", "ls"]);
});

Deno.test("a key is masked wherever its text is cut", () => {
  const token = `eyJ${"a".repeat(20)}.${"Zq9".repeat(400)}.sig`;
  const key = "sk-ant-api03-Zq9b2C3d4E5f6G7h8I9j0";
  for (let start = 0; start < 45; start++) {
    const texts = [token, key, `${token} ${token} ${key}`].map((text) => `${"x".repeat(start)} ${text} end`);
    assert.doesNotMatch(masked(texts).join(), /eyJ|Zq9|sk-/);
  }
  assert.deepEqual(masked(["one two three"], 7), ["one two…"]);
});
