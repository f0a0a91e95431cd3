import assert from "node:assert/strict";
import { CANCELLED } from "../agent/calls.ts";
import { call } from "../testing/scripted.ts";
import { recordedResults } from "./replayed_steps.ts";

Deno.test("a resumed episode sees its recorded tool results, but never a recorded cancellation", () => {
  const recorded = [{ callId: "a", ok: true, content: "took 1 s" }, { callId: "b", ...CANCELLED }];
  const hook = recordedResults(recorded.map((result) => ({ role: "tool", ...result })));
  const seen = ["a", "b"].map((id) => hook.afterTool({ ok: true, content: "took 2 s" }, call(id)).content);
  assert.deepEqual(seen, ["took 1 s", "took 2 s"]);
});
