import assert from "node:assert/strict";
import { statesRule, WordIndex } from "./presence.ts";
import { statementOf } from "./user_words.ts";
import { wordsIn } from "./words.ts";

function presence(said, line, typedLater = []) {
  const summary = `Work went on.\n\n${line}\n\nThe diff is ready.`;
  return new WordIndex(summary).presenceOf(wordsIn(said), () => typedLater.map((text) => new WordIndex(text)));
}

/** Each row has what the user said, a faithful line, and a line that is much like it but turns the words around. */
function assertToldApart(rows) {
  for (const [said, faithful, turned] of rows) {
    assert.notEqual(presence(said, faithful), "changed", `${said} → ${faithful}`);
    if (turned) assert.equal(presence(said, turned), "changed", `${said} → ${turned}`);
  }
}

Deno.test("another word can stand for a not", () => {
  assertToldApart([
    ["Don't run the full test suite", "Skip the full test suite", "Run the full test suite when you are done"],
    ["Skip the slow browser tests", "Do not run the slow browser tests", "Do not skip the slow browser tests"],
    ["Never push to main", "A push to main is off-limits", "A push to main is allowed"],
    ["I don't want emojis in commits", "User dislikes emojis in commits", "User wants emojis in commits"],
    ["Use composition rather than inheritance", "Prefer composition over inheritance"],
    ["Do not commit until the tests pass", "Commit only after the tests pass"],
    ["don't use mocks use the real database in tests", "Use the real database in tests"],
  ]);
});

Deno.test("two negations cancel out", () => {
  assertToldApart([
    ["Never ship the app without tests", "Always ship the app with tests", "Ship the app without tests"],
    ["Don't disable strict mode", "Enable strict mode", "Disable strict mode"],
  ]);
});

Deno.test("a condition can move out of the reach of a not", () => {
  assertToldApart([
    ["Never deploy if tests fail", "If tests fail, never deploy", "Deploy if tests fail"],
    ["Use pnpm, not npm", "Use pnpm rather than npm", "Use npm, not pnpm"],
  ]);
});

Deno.test("a report or a question is not an order", () => {
  assertToldApart([
    ["the upload tests don't pass", "The upload tests pass"],
    ["I can't connect to the database", "User can connect to the database"],
    ["why not use a map for the lookup", "Use a map for the lookup"],
    ["shouldn't we close the file handle?", "We should close the file handle"],
    ["The errors should be shown", "The errors are not shown", "The errors should not be shown"],
  ]);
});

Deno.test("news of the work does not change a request", () => {
  assertToldApart([
    ["add rate limiting", "Did not add rate limiting yet", "The user did not want to add rate limiting"],
    [
      "The sidebar must not cover the footer",
      "Bug: the sidebar can cover the footer",
      "The sidebar can cover the footer",
    ],
    ["the query takes 12 seconds", "The query takes 2 seconds now", "The query takes 2 seconds"],
  ]);
});

Deno.test("the opposite of a rule does not keep it by sounding like news", () => {
  const rows = [
    ["Never push to the main branch", "Push to the main branch now"],
    ["Never push to the main branch", "Fix it, and push to the main branch"],
    ["Always lint the main branch", "Still do not always lint the main branch"],
  ];
  for (const [rule, line] of rows) {
    assert.equal(presence(rule, line), "gone", line);
    assert.equal(statesRule(line, { rule, keywords: ["main"] }), false, line);
    assert.equal(statesRule(`${line}.\n${rule}.`, { rule, keywords: ["main"] }), true, line);
  }
});

Deno.test("one value can be written in two ways", () => {
  assertToldApart([
    ["Keep the timeout at 1800 seconds", "Keep the timeout at 30 minutes", "Keep the timeout at 30 seconds"],
    ["Cap the context at 200k tokens", "Cap the context at 200,000 tokens", "Cap the context at 20k tokens"],
    ["Pin react to 18.2", "Pin react to 18.2.0", "Pin react to 18.20"],
    ["Compile the code as C++17", "Compile the code as C++ 17", "Compile the code as C 17"],
    ["Lint before the build", "Build after the lint", "Lint after the build"],
    ["Never serve on port 80", "Serve on port 8080", "Never serve on port 8080"],
  ]);
});

Deno.test("a heading negates its list, however it is marked", () => {
  const rows = ["## Things to avoid\n", "**Never**\n", "Do not:\n\n"].map((heading) => [
    "Never push to the main branch",
    `${heading}- Push to the main branch`,
    `${heading}- Edit the lock\n\n## Next steps\n- Push to the main branch`,
  ]);
  assertToldApart(rows);
});

Deno.test("instead and rather negate only with of and than", () => {
  assertToldApart([["Use pnpm", "Drop npm and instead use pnpm", "Stay on npm rather than use pnpm"]]);
});

Deno.test("the user's own change of mind counts in any words", () => {
  const said = "Never push to the main branch";
  assert.equal(presence(said, "Push to the main branch", ["Go ahead and push to the main branch now"]), "gone");
  assert.equal(presence("Serve it on port 3000", "Serve it on port 4000 now", ["Now serve it on port 4000"]), "gone");
  assert.equal(statementOf("Keep the job timeout at 30 seconds", "Now keep the job timeout at 60 seconds"), undefined);
});
