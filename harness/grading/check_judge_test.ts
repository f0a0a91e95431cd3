import assert from "node:assert/strict";
import { assistant, reply } from "../testing/scripted.ts";
import { checkJudge } from "./check_judge.ts";

Deno.test("a judge reads the turn that the check names, and none after it", async () => {
  const shown = [];
  const judge = ({ messages }) => {
    shown.push(JSON.parse(messages.at(-1).content));
    return Promise.resolve(reply(assistant('{"verdict": "pass"}')));
  };
  const submission = { task: { turns: ["One?", "Two?"] }, answers: ["First.", "Second."], judge };
  await checkJudge({ judge: "It is polite.", turn: 1 }, submission);
  assert.deepEqual(shown, [{ messages: ["One?"], answer: "First.", statement: "It is polite." }]);
});
