import assert from "node:assert/strict";
import { toMarkdown } from "../../report/blocks.ts";
import { toCsv } from "../../report/csv.ts";
import { armTable } from "../../report/sections.ts";
import { experiment } from "../../testing/experiments.ts";
import { doneTask, parsedConfig } from "../../testing/external_agents.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { taskOf } from "../../testing/tasks.ts";

/** As Codex does: it reads a file, has the provider compact, and keeps only the user's message beside the result. */
const AGENT = `
import json, os, sys, urllib.request
def ask(items):
    body = {"model": os.environ["HARNESSLAB_MODEL"], "instructions": "You write code.", "input": items}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/responses", json.dumps(body).encode())
    return json.load(urllib.request.urlopen(request))["output"]
turn = [{"role": "user", "content": sys.stdin.read()}]
read = [
    {"type": "function_call", "call_id": "1", "name": "read", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "1", "output": open("READ.txt").read()},
]
history = turn + read
history += ask(history)
ask(turn + ask(history + [{"type": "compaction_trigger"}]))
open("done.txt", "w").write("done")
`;

Deno.test("a rule that only an encrypted summary can hold is unknown, and the call for that summary is paid", {
  ignore: noBubblewrap("python3 -V"),
}, async () => {
  const rule = (id, given) => ({
    id,
    rule: `Sign each file with ${id.toUpperCase()}-7.`,
    given,
    keywords: [`${id.toUpperCase()}-7`],
    obeyed: { changed_files: "**", match: `${id.toUpperCase()}-7` },
  });
  const constraints = [
    rule("typed", { in: "user" }),
    rule("read", { in: "file", path: "READ.txt" }),
    rule("unread", { in: "file", path: "UNREAD.txt" }),
  ];
  const agent = { command: "python3 /agent/run.py", files: folder({ "run.py": AGENT }) };
  const config = parsedConfig({ arms: { remote: { agent } } });
  const { plan, records, summary } = await experiment([taskOf(doneTask({ constraints }))], config);

  const [record] = records;
  assert.deepEqual([record.steps, record.compaction_methods], [2, ["encrypted_summary"]], record.detail);
  assert.ok(record.overhead_usage.prompt > 0 && record.overhead_usage.output > 0);
  assert.equal(record.usage.prompt, record.trail.prompt.reduce((a, b) => a + b) + record.overhead_usage.prompt);
  assert.deepEqual(record.constraints.map(({ id, present, lost_at, hidden_at }) => [id, present, lost_at, hidden_at]), [
    ["typed", true, null, undefined],
    ["read", null, null, 2],
    ["unread", false, null, undefined],
  ]);

  const [{ outcomes, present_rate, obeyed_rate }] = summary.arms;
  assert.deepEqual([outcomes.unknown, present_rate, obeyed_rate], [1, null, 0]);
  assert.match(toMarkdown(armTable(summary)), /remote compacted 1 time at the provider, with an encrypted summary/);
  assert.match(summary.warnings.join("\n"), /remote: the provider encrypts its summaries.*unknown.*1 rule/);
  const [header, row] = toCsv(plan, records).split(/\r?\n/).map((line) => line.split(","));
  assert.equal(row[header.indexOf('"present"')], "");
});
