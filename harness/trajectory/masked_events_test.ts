import assert from "node:assert/strict";
import { estimateTokens } from "../agent/tokens.ts";
import { analyse } from "../analysis/conversation.ts";
import { summariseRecording } from "../report/recording.ts";
import { folder } from "../testing/folders.ts";
import { EventMasker } from "./masked_events.ts";
import { Recorder, trajectoryOf } from "./recorder.ts";
import { readTrace, TraceFile } from "./trace.ts";

const secret = (number) => `Zq9${number}`.repeat(30);
const user = (content) => ({ role: "user", content });
const assistant = (content, calls = []) => ({ role: "assistant", content, reasoning: "", calls });

function call(input, message) {
  const tools = [{ name: "login", description: `Has the token ${secret(0)}`, parameters: { type: "object" } }];
  const usage = { prompt: 1000 * input.length, cached: null, output: 10 };
  const reply = { message, usage, cutOff: false, firstTokenMs: 0, totalMs: 0, servedBy: "" };
  const estimated = estimateTokens([...tools, ...input]);
  return { type: "call", purpose: "external", model: "m", hash: "", estimated, input, tools, reply };
}

Deno.test("a masked trace holds no key, opens, and gives the figures of the unmasked events", () => {
  const args = { password: secret(1), command: `sshpass -p "${secret(2)}" ssh host` };
  const login = assistant("", [{ id: "1", name: "login", arguments: JSON.stringify(args) }]);
  const result = (number) => ({ role: "tool", callId: "1", ok: true, content: `DB_PASSWORD=${secret(number)}` });
  const start = user("Log in");
  const done = { ...assistant(`The password is ${secret(3)}`), opaque: { thinking: `password: ${secret(3)}` } };
  const events = [
    { type: "models", models: { m: { backend: "b", model: "m", prices: { input: 1, cached: 0.1, output: 2 } } } },
    call([start], login),
    call([start, login, result(3)], done),
    // Only the key differs, which breaks the cache.
    call([start, login, result(4), done, user("Go on")], assistant("Done")),
    { type: "notice", kind: "unmeasured", detail: `POST /files/${["sk", secret(5)].join("-")}` },
  ];
  const path = `${folder()}/trace.jsonl`;
  const trace = new TraceFile(path);
  const recorder = new Recorder({ defaultModel: "m", onEvent: trace.write });
  events.map(new EventMasker().mask).forEach(recorder.add);
  trace.close();

  const figures = (trajectory) => {
    const summary = summariseRecording(analyse(trajectory), { simulated: false, exit_code: 0 });
    return { ...summary, warnings: [], cache_breaks: summary.cache_breaks.map((item) => ({ ...item, text: "" })) };
  };
  const expected = figures(trajectoryOf(events, { defaultModel: "m" }));
  assert.equal(expected.cache_breaks.length, 1);
  assert.deepEqual(figures(recorder.trajectory), expected);
  assert.deepEqual(figures(trajectoryOf(readTrace(path), { defaultModel: "m" })), expected);
  assert.doesNotMatch(Deno.readTextFileSync(path), /Zq9/);
  const stored = JSON.parse(readTrace(path)[1].reply.message.calls[0].arguments);
  assert.match(stored.command, /^sshpass -p "\[key \d\]\*+" ssh host$/);
});
