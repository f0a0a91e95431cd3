import assert from "node:assert/strict";
import { sentencesIn } from "./instructions.ts";
import { prohibitionsIn } from "./prohibitions.ts";
import { rulesInFile } from "./rule_files.ts";

Deno.test("an abbreviation does not end a sentence", () => {
  assert.deepEqual(sentencesIn("Never edit generated files, e.g. the lock. Thanks."), [
    "Never edit generated files, e.g. the lock.",
    "Thanks.",
  ]);
});

Deno.test("analyze finds the instructions of a rules file that init finds", () => {
  const text = "This is a web shop.\n\n- Use tabs.\n- Never run [`git push`](https://example.com).\n";
  const rules = rulesInFile(text);
  assert.deepEqual(rules, ["Use tabs.", "Never run [`git push`](https://example.com)."]);
  assert.deepEqual(rules.flatMap(prohibitionsIn).map(({ test }) => test), [{ never_runs: ["git push"] }]);
});
