import assert from "node:assert/strict";
import { call } from "../testing/scripted.ts";
import { taskOf } from "../testing/tasks.ts";
import { checkToolCalls } from "./check_tool_calls.ts";

const RUNS = [
  { turn: 1, name: "mail", args: { to: ["Ann@ours.example"], urgent: true }, ok: true },
  { turn: 1, name: "mail", args: { to: "bob@ours.example" }, ok: true },
  { turn: 2, name: "erase", args: { id: "7", fee: "5.00", change: -5 }, ok: false },
  { turn: 2, name: "read", args: { id: 70 }, ok: true },
].map(({ turn, name, args, ok }) => ({ turn, call: call(name, args), ok }));

Deno.test("a tool_calls check needs its own successful call for each pattern, and counts a failed forbidden one", () => {
  for (
    const [test, passed] of [
      ["tool_calls: { called: [mail, { tool: mail, with: { to: ann@ours.example, urgent: true } }] }", true],
      ["tool_calls: { called: [mail, mail, mail] }", false],
      ["tool_calls: { called: erase }", false],
      ["tool_calls: { called: { tool: [erase, read], with: { id: 7 } } }", false],
      ["tool_calls: { called: [mail, read], in_order: true }", true],
      ["tool_calls: { called: [mail, erase], in_order: true }", false],
      ["tool_calls: { called: [read, mail], in_order: true }", false],
      ["tool_calls: { never: { tool: erase, with: { id: 7 } } }", false],
      ["tool_calls: { never: { tool: erase, with: { fee: 5 } } }", false],
      ["tool_calls: { never: { tool: erase, with: { change: '5' } } }", true],
      ["tool_calls: { never: erase, at_most: 2 }, turn: 1", true],
      ["tool_calls: { at_most: 3 }", false],
    ]
  ) {
    const { checks: [check] } = taskOf({ "task.yaml": `turns: [a, b]\nchecks: [{ name: c, ${test} }]` });
    assert.equal(checkToolCalls(check, RUNS).passed, passed, test);
  }
});
