import assert from "node:assert/strict";
import * as fc from "fast-check";
import { instructionIn } from "./instructions.ts";
import { statesRule, WordIndex } from "./presence.ts";
import { wordsIn } from "./words.ts";

const presence = (said, summary) => new WordIndex(summary).presenceOf(wordsIn(said));

function assertAll(expected, pairs) {
  for (const [said, summary] of pairs) {
    assert.equal(presence(said, summary), expected, `${said} → ${summary}`);
    assert.equal(presence(said, `Work went on.\n\n- ${summary}\n- The tests pass`), expected, `${said} → - ${summary}`);
  }
}

Deno.test("words that were turned around are changed", () => {
  assertAll("changed", [
    ["Always use tabs for indentation", "Do not always use tabs for indentation"],
    ["Keep the timeout < 30 seconds", "Keep the timeout > 30 seconds"],
    ["Never push to the main branch", "Always push to the main branch"],
    ["Never keep more than 5 retries", "Never keep more than 50 retries"],
    ["Write the module in C++", "Write the module in C#"],
    ["Write the module in C++", "Write the module in C"],
    ["Run the job with nice -5", "Run the job with nice 5"],
    ["Never push to the main branch", "The user said to push to the main branch."],
    ["Use tabs for indentation", "**Don’t** use `tabs` for indentation"],
    ["Keep the timeout under 30 seconds", "Keep the timeout over 30 seconds"],
    ["Keep the timeout<30 seconds", "Keep the timeout>30 seconds"],
    ["Pin the library to version 1.5", "Pin the library to version 1.6"],
    ["Run the linter before each commit", "Run the linter after each commit"],
    ["Thanks for that. Never push to the main branch.", "Thanks for that. Always push to the main branch."],
  ]);
});

Deno.test("what the user turned around in a later message is gone, and not changed", () => {
  const after = (said, later, summary) =>
    new WordIndex(summary).presenceOf(wordsIn(said), () => ["Go on", later].map((text) => new WordIndex(text)));
  const pairs = [
    ["Always use tabs for indentation", "Do not always use tabs for indentation"],
    ["Never push to the main branch", "Always push to the main branch"],
    ["Serve the admin page on port 3000", "Serve the admin page on port 4000"],
  ];
  for (const [said, other] of pairs) {
    assert.equal(after(said, `I was wrong. ${other}`, `The user said: ${other}`), "gone", said);
    assert.equal(after(said, "Now fix the tests", `The user said: ${other}`), "changed", said);
  }
  const rule = "Never push the release tags to main";
  assert.equal(after(rule, "Push the release tags to dev", "Push the release tags to main"), "changed");
});

Deno.test("one sentence of a message does not change another", () => {
  const message = "Set the first retry limit to 5. Set the second retry limit to 10.";
  assertAll("in_part", [[message, "Set the second retry limit to 10."], [message, "Set the first retry limit to 5."]]);
  assertAll("changed", [[message, "Set the first retry limit to 10. Set the second retry limit to 10."]]);
});

Deno.test("markup, case and quotation marks make no difference", () => {
  assertAll("word_for_word", [
    ["Always use tabs for indentation", '> The user said: **"ALWAYS use `tabs` for <b>indentation</b>"**'],
    ["Keep the timeout < 30 seconds", "keep the timeout `&lt;` **30** seconds"],
    ["Don't keep 1000 retries", "“Don’t keep 1,000 retries”"],
    ["Write the module in C++", "Write the module in **C++**."],
    ["Run the job with nice -5", "Run the job with `nice -5`"],
    ["Always use tabs", "Do not use spaces. Always use tabs"],
    ["Always use tabs", "The user did not like it, and said: always use tabs"],
    ["Run the tests first", "Don't forget to run the tests first"],
    ["Steps:\n- 5 retries", "Steps: - 5 retries"],
  ]);
});

Deno.test("the same order in other words is there in part", () => {
  assertAll("in_part", [
    ["Never push to the main branch", "Do not push to the main branch"],
    ["Never push to the main branch", "A push to the main branch is not allowed"],
    ["Never push to the main branch", "Never edit vendor, or push to the main branch"],
    ["Never push to the main branch", "Things that we must not do:\n- push to the main branch"],
    ["Never keep more than 5 retries for a job", "Keep at most 5 retries for a job"],
    ["Never keep more than 5 retries", "Never keep more than five retries"],
    ["Keep the timeout < 30 seconds", "Keep the timeout under 30 seconds"],
  ]);
});

Deno.test("a task's rule needs its keywords, and may not be turned around", () => {
  const rule = { rule: "Never push to the `release` branch.", keywords: ["release"] };
  const texts = ["Stay off release.", "Always push to the release branch.", "Never push."];
  assert.deepEqual(texts.map((text) => statesRule(text, rule)), [true, false, false]);
});

Deno.test("an instruction is the clause that gives the order, with its condition", () => {
  const instruction = instructionIn(
    "there is already code for scoped transcripts in explain, let's avoid code duplication",
  );
  assert.equal(presence(instruction, "User wanted to avoid code duplication"), "word_for_word");
  assert.equal(instructionIn("Never push to main, because CI deploys it."), "Never push to main");
  const conditional = "If the tests of a package fail, never push.";
  assert.deepEqual([conditional, "I never push.", "Don't you think so?"].map((text) => instructionIn(text)), [
    conditional,
    undefined,
    undefined,
  ]);
});

Deno.test("any text that a summary quotes in a paragraph of its own is there word for word", () => {
  const piece = fc.constantFrom(..."not never don't push main 5 -5 < > C++ under forbidden : , . \n * ` -".split(" "));
  const text = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(" "));
  const property = fc.property(text, text, text, (said, before, after) => {
    fc.pre(wordsIn(said).length > 0);
    assert.equal(presence(said, `${before}\n\n${said}\n\n${after}`), "word_for_word");
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
