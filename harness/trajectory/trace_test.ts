import assert from "node:assert/strict";
import * as fc from "fast-check";
import { UsageError } from "../input/errors.ts";
import { entriesOf, fileOf, textOf } from "../sandbox/files.ts";
import { linkTo } from "../sandbox/links.ts";
import { folder } from "../testing/folders.ts";
import { assistant, reply } from "../testing/scripted.ts";
import { trajectoryOf } from "./recorder.ts";
import { readTrace, TraceFile } from "./trace.ts";
import { historyOf } from "./trajectory.ts";

function written(events) {
  const root = folder();
  Deno.mkdirSync(`${root}/traces`);
  const trace = new TraceFile(`${root}/traces/t.jsonl`);
  events.forEach(trace.write);
  trace.close();
  return { root, path: trace.path };
}

const words = fc.constantFrom("a", "b", "c");
const messages = fc.oneof(
  words.map((content) => ({ role: "user", content })),
  words.map((content) => ({ role: "user", kind: "summary", content })),
  words.map((content) => assistant(content)),
  words.map((signature) => ({ ...assistant("a"), opaque: { signature } })),
);

Deno.test("any events give the same trajectory when they are read back from a trace", () => {
  const actions = fc.array(
    fc.tuple(
      fc.constantFrom("message", "again", "rewrite", "summary", "request"),
      fc.array(messages, { minLength: 1 }),
    ),
  );
  const property = fc.property(actions, (actions) => {
    const history = [];
    const events = actions.map(([action, some]) => {
      const mixed = [...history.slice(0, 2), ...some];
      if (action === "rewrite") return { type: "rewrite", cause: "summary", view: mixed };
      if (action === "summary") {
        return { type: "call", purpose: "summary", reply: reply(assistant("s")), input: mixed, tools: [] };
      }
      if (action === "request") return { type: "request" };
      history.push(action === "again" && history[0] || some[0]);
      return { type: "message", message: history.at(-1) };
    });
    const options = { defaultModel: "m" };
    const trajectory = trajectoryOf(readTrace(written(events).path), options);
    assert.deepEqual(trajectory, trajectoryOf(events, options));
    assert.deepEqual(historyOf(trajectory), history);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("a content is stored once, comes back with its mode or as a link, and is refused if it was altered", () => {
  const changes = [
    { path: "a", before: undefined, after: fileOf("same") },
    { path: "b", before: fileOf("same"), after: { ...fileOf("same"), executable: true } },
    { path: "c", before: undefined, after: linkTo("a") },
  ];
  const { root, path } = written([{ type: "files", paths: [], changes }]);
  const [a, b, c] = readTrace(path)[0].changes.map(({ after }) => after);
  assert.deepEqual([textOf(a), a.executable, b.executable, c.link], ["same", false, true, "a"]);
  const [only, second] = entriesOf(`${root}/files`);
  assert.equal(second, undefined);
  Deno.writeTextFileSync(`${root}/files/${only.name}`, "else");
  assert.throws(() => a.bytes, /has changed since it was stored/);
});

Deno.test("a trace that names a path outside the workspace or the content folder is refused", () => {
  for (const change of [{ path: "../a" }, { path: "/a" }, { path: "a", after: { sha256: "../../a", size: 1 } }]) {
    const root = folder({ "traces/t.jsonl": JSON.stringify({ type: "files", changes: [change] }) });
    assert.throws(() => readTrace(`${root}/traces/t.jsonl`), UsageError);
  }
});
