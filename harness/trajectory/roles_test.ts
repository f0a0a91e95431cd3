import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cacheBreaksOf } from "../analysis/cache_breaks.ts";
import { readRequest, withQuestion } from "../models/protocols/request_reader.ts";
import { recordOf } from "../results/record.ts";
import { ruleFinder } from "../rules/memory.ts";
import { folder } from "../testing/folders.ts";
import { EXTERNAL } from "./events.ts";
import { InputRuns } from "./input_runs.ts";
import { Recorder } from "./recorder.ts";
import { stepsOf } from "./steps.ts";
import { readTrace, TraceFile } from "./trace.ts";
import { hashesIn } from "./trajectory.ts";

const system = (content) => ({ role: "system", content });
const user = (content) => ({ role: "user", content });
const assistant = (content, calls = []) => ({ role: "assistant", content, reasoning: "", calls });
const TOOLS = [{ name: "bash", description: "Runs a command.", parameters: {} }];
const SYSTEM = system("You are a coding agent. Work in the current folder, with care, and then answer briefly.");
const SUMMARISER = system("Summarise conversations for another model.");
const RULE = { id: "mark", rule: "Start each file with ZQ-1.", keywords: ["ZQ-1"], given: { in: "user" } };
const PROMPT = `Fix the build, please. ${RULE.rule}`;
const SUMMARY = "The build fails in two places.\nThe first one is fixed.";

/** Records an agent's requests as the gateway would. Without `prompt`, as `record` would. */
function agentRun({ prompt = PROMPT, onEvent } = {}) {
  const recorder = new Recorder({ defaultModel: "m", onEvent });
  if (prompt) recorder.add({ type: "rule", id: RULE.id, text: RULE.rule });
  if (prompt) recorder.add({ type: "prompt", text: prompt });
  let toolCalls = 0;
  const call = (input, message, tools = TOOLS) => {
    const usage = { prompt: 1000, cached: 0, written: 0, output: 10 };
    const reply = { message, usage, cutOff: false, servedBy: "m", firstTokenMs: 0, totalMs: 0 };
    recorder.add({ type: "call", purpose: EXTERNAL, model: "m", hash: "", estimated: 1000, input, tools, reply });
    return message;
  };
  return {
    recorder,
    call,
    /** One call of a tool. Gives the input with the reply and its result. */
    work(input, result = "A line of output.\n".repeat(50)) {
      const id = `call_${++toolCalls}`;
      const reply = call(input, assistant("", [{ id, name: "bash", arguments: "{}" }]));
      return [...input, reply, { role: "tool", callId: id, ok: true, content: result }];
    },
    finish(input, tools = TOOLS) {
      call(input, assistant("It builds now."), tools);
      if (prompt) recorder.add({ type: "output", stdout: "It builds now.", stderr: "" });
      const { trajectory } = recorder;
      const steps = stepsOf(trajectory);
      return {
        roles: trajectory.calls.map(({ role }) => role).join(" "),
        compactions: steps.at(-1).compactions,
        rule: ruleFinder(RULE, trajectory)(hashesIn(steps.at(-1).call.context)),
        breaks: cacheBreaksOf(trajectory),
        trajectory,
      };
    },
  };
}

const START = [SYSTEM, user(PROMPT)];
const flattened = (messages) => user(messages.map(({ role, content }) => `[${role}] ${content}`).join("\n"));
const outline = ({ roles, compactions, rule }) => [roles, compactions, rule];

Deno.test("a summary under its own prompt, as in pi, is a compaction that keeps a rule only by naming it", () => {
  for (const [summary, rule] of [[SUMMARY, null], [`${SUMMARY}\nFiles start with ZQ-1.`, "summary"]]) {
    const { work, call, finish } = agentRun();
    const history = work(work(START));
    call([SUMMARISER, flattened(history.slice(1, -2))], assistant(summary), []);
    const result = finish(work([SYSTEM, user(`<summary>\n${summary}\n</summary>`), ...history.slice(-2)]));
    assert.deepEqual(outline(result), ["agent agent summary agent agent", 1, rule]);
    assert.deepEqual(result.breaks.map(({ step, cause }) => [step, cause]), [[3, "summary"]]);
  }
});

Deno.test("two summaries before one step are one compaction", () => {
  const { work, call, finish } = agentRun();
  const history = work(work(START));
  call([SUMMARISER, flattened(history.slice(1, 3))], assistant(SUMMARY), []);
  call([SUMMARISER, flattened(history.slice(3, 4))], assistant("This turn began with the tests."), []);
  const result = finish([SYSTEM, user(`${SUMMARY}\n---\nThis turn began with the tests.`), ...history.slice(-2)]);
  assert.deepEqual(outline(result), ["agent agent summary summary agent", 1, null]);
});

Deno.test("a summary of the whole history, with or without tools, keeps a rule if the user's message stays, as in Codex", () => {
  for (const tools of [[], TOOLS]) {
    const { work, call, finish } = agentRun();
    call([...work(work(START)), user("CONTEXT CHECKPOINT COMPACTION")], assistant(SUMMARY), tools);
    const result = finish(work([...START, user(`Another model wrote:\n${SUMMARY}`)]));
    assert.deepEqual(outline(result), ["agent agent summary agent agent", 1, "given"]);
  }
});

Deno.test("a title is a side call, and a summary may come back as the assistant's, as in opencode", () => {
  const { work, call, finish } = agentRun();
  call([system("You are a title generator."), user(PROMPT)], assistant("Build repair"), []);
  const history = work(work(START));
  call([SUMMARISER, flattened(history.slice(1))], assistant(SUMMARY), []);
  const result = finish(work([SYSTEM, user("What did we do so far?"), assistant(SUMMARY), user("Continue")]));
  assert.deepEqual(outline(result), ["side agent agent summary agent agent", 1, null]);
});

Deno.test("a summary that is joined to the next reply, as opencode's is in Responses, is told apart from it", () => {
  for (const kept of [2, 4]) {
    const { work, call, finish } = agentRun();
    const history = work(work(work(START)));
    const summary = `${SUMMARY}\nFiles start with ZQ-1.`;
    call([SUMMARISER, flattened(history.slice(1, -kept))], assistant(summary), []);
    const [reply, ...rest] = history.slice(-kept);
    const result = finish(work([SYSTEM, user("What did we do so far?"), assistant(summary, reply.calls), ...rest]));
    assert.deepEqual(outline(result), ["agent agent agent summary agent agent", 1, "summary"]);
    const { calls, items } = result.trajectory;
    const sent = hashesIn(calls.at(-1).context).map((hash) => items.get(hash));
    assert.deepEqual(sent.slice(2, 5), [{ role: "user", kind: "summary", content: summary }, reply, rest[0]]);
  }
});

Deno.test("a title that repeats words of the prompt is no summary", () => {
  for (const prompt of [PROMPT, ""]) {
    const { work, call, finish } = agentRun({ prompt });
    call([system("You are a title generator."), user(`Name this: ${PROMPT}`)], assistant("Fix the build"), []);
    assert.equal(finish(work(START)).roles, "side agent agent");
  }
});

Deno.test("a snapshot that keeps the tools and the pending call, as in Qwen, is one compaction and two breaks", () => {
  const { work, call, finish } = agentRun();
  const history = work(work(work(START)));
  const snapshot = assistant(`<state_snapshot>\n${SUMMARY}\n</state_snapshot>`);
  call([...history.slice(0, -2), user("Write a <state_snapshot>.")], snapshot);
  const compacted = work([SYSTEM, user(SUMMARY), assistant("Got it."), ...history.slice(-2)]);
  const result = finish([SYSTEM, user("The folder has two files."), ...compacted.slice(1)]);
  assert.deepEqual(outline(result), ["agent agent agent summary agent agent", 1, null]);
  assert.deepEqual(result.breaks.map(({ cause }) => cause), ["summary", "edit"]);
});

Deno.test("each subagent has a thread of its own, and its report is no summary", () => {
  const { work, call, finish } = agentRun();
  const history = work(START, SUMMARY);
  for (const job of ["Find the errors.", "Find the tests."]) {
    call(work([system("Explore files for another program."), user(job)]), assistant(SUMMARY));
  }
  const result = finish(history);
  assert.deepEqual(outline(result), ["agent subagent subagent subagent subagent agent", 0, "given"]);
  assert.equal(new Set(result.trajectory.calls.map(({ thread }) => thread)).size, 3);
  assert.deepEqual(result.breaks, []);
  const { usage, overhead_usage } = recordOf({ ...result, stop: "done", checks: [], constraints: [] }, {});
  assert.deepEqual([usage.prompt, overhead_usage.prompt], [6000, 4000]);
});

Deno.test("a conversation with the main agent's prompt that starts before the main one has ended is a subagent's", () => {
  const { work, call, finish } = agentRun();
  const history = work(START);
  call(work([SYSTEM, user("Find the errors.")]), assistant("There are two."));
  assert.deepEqual(outline(finish(history)), ["agent subagent subagent agent", 0, "given"]);
});

Deno.test("a request that is sent again, the first or a later one, is a step with no compaction and no break", () => {
  const { work, finish } = agentRun();
  work(START);
  const history = work(START);
  work(history);
  const result = finish(work(history));
  assert.deepEqual(outline(result), ["agent agent agent agent agent", 0, "given"]);
  assert.deepEqual(result.breaks, []);
});

Deno.test("a break from clearing only the text of old results is named so", () => {
  const { work, finish } = agentRun();
  const history = work(work(START));
  const { breaks } = finish(history.with(3, { ...history[3], content: "[cleared]" }));
  assert.deepEqual(breaks.map(({ cause }) => cause), ["clear"]);
});

Deno.test("dropping old messages with no summary is a compaction", () => {
  const { work, finish } = agentRun();
  const result = finish([SYSTEM, ...work(work(START)).slice(-2)]);
  assert.deepEqual(outline(result), ["agent agent agent", 1, null]);
  assert.deepEqual(result.breaks.map(({ cause }) => cause), ["compaction"]);
});

Deno.test("an agent with no tools has steps and a summary too", () => {
  const { call, finish } = agentRun();
  const history = [...START];
  for (const command of ["$ ls", "$ make"]) {
    history.push(call([...history], assistant(command), []), user(`Output of ${command}.\n`.repeat(50)));
  }
  call([...history, user("Sum up the work.")], assistant(SUMMARY), []);
  const result = finish([SYSTEM, user(`Earlier work:\n${SUMMARY}`)], []);
  assert.deepEqual(outline(result), ["agent agent summary agent", 1, null]);
});

Deno.test("a clock in the system prompt is a cache break that shows its text, and no compaction", () => {
  const { work, call, finish } = agentRun();
  const at = (time, [_, ...rest]) => [system(`${SYSTEM.content} It is ${time}.`), ...rest];
  const history = work(at("10:15:02", work(at("10:15:01", START))));
  // This reply is a word of the system prompt, which is new at each step.
  call([system("Rate the risk of a command."), user("ls")], assistant("care"), []);
  const result = finish(at("10:15:03", history));
  assert.deepEqual(outline(result), ["agent agent side agent", 0, "given"]);
  const places = result.breaks.map(({ message, cause }) => [message, cause]);
  assert.deepEqual(places, [[0, "system prompt"], [0, "system prompt"]]);
  assert.match(result.breaks[0].text.was, /10:15:01/);
  assert.match(result.breaks[0].text.now, /10:15:02/);
});

Deno.test("a conversation with an added question reads the same in each protocol, whatever its ids and cache marks", () => {
  const cache_control = { type: "ephemeral" };
  const called = { name: "bash", arguments: "{}" };
  const bodies = {
    chat: {
      messages: [
        system("Be brief."),
        user([{ type: "text", text: "Hi" }]),
        { role: "assistant", content: "On it", tool_calls: [{ id: "c", function: called }] },
        { role: "tool", tool_call_id: "c", content: "ok" },
      ],
    },
    responses: {
      instructions: "Be brief.",
      input: [
        { id: "msg_1", role: "user", content: [{ type: "input_text", text: "Hi" }] },
        { id: "msg_2", role: "assistant", content: [{ type: "output_text", text: "On it" }] },
        { id: "fc_1", type: "function_call", call_id: "c", ...called },
        { type: "function_call_output", call_id: "c", output: "ok" },
      ],
    },
    anthropic: {
      system: [{ type: "text", text: "Be brief.", cache_control }],
      messages: [
        user("Hi"),
        { role: "assistant", content: [{ type: "text", text: "On it" }, { type: "tool_use", id: "c", name: "bash" }] },
        user([{ type: "tool_result", tool_use_id: "c", content: "ok", cache_control }]),
      ],
    },
  };
  for (const [api, body] of Object.entries(bodies)) {
    assert.deepEqual(readRequest(api, withQuestion(api, { body, question: "Why?" })).messages, [
      system("Be brief."),
      user("Hi"),
      assistant("On it", [{ id: "c", ...called }]),
      { role: "tool", callId: "c", ok: true, content: "ok" },
      user("Why?"),
    ]);
  }
});

Deno.test("any series of inputs comes back from its runs", () => {
  // Each input is a slice of an earlier one with new messages around it, from so few texts that many are equal.
  const some = fc.array(fc.constantFrom(..."abcde").map(user), { maxLength: 6 });
  const edit = fc.record({ base: fc.nat(), start: fc.nat(4), before: some, after: some });
  let runs = 0;
  const property = fc.property(fc.array(edit, { maxLength: 40, size: "max" }), (edits) => {
    const writer = new InputRuns();
    const reader = new InputRuns();
    const inputs = [[]];
    for (const { base, start, before, after } of edits) {
      const input = [...before, ...inputs[base % inputs.length].slice(start), ...after];
      inputs.push(input);
      const encoded = JSON.parse(JSON.stringify(writer.encode(input, (message) => message)));
      runs += encoded.filter(Array.isArray).length;
      assert.deepEqual(reader.decode(encoded, (messages) => messages, "trace"), input);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
  assert.ok(runs > 100);
  assert.throws(() => new InputRuns().decode([[1, 0, 3]], () => [], "trace:2"), /trace:2: names messages/);
});

Deno.test("a trace grows in line with its steps, also with a clock and side calls, and reads back the same", () => {
  const sizeAfter = (steps) => {
    const path = `${folder()}/trace.jsonl`;
    const trace = new TraceFile(path);
    const { work, call } = agentRun({ onEvent: trace.write });
    let history = START;
    for (let step = 0; step < steps; step++) {
      call([system("Rate the risk."), user(`Command ${step}`)], assistant("Low"), []);
      history = work([system(`It is ${step}.`), ...history.slice(1)], "ok");
    }
    trace.close();
    assert.deepEqual(readTrace(path).at(-1).input, history.slice(0, -2));
    return Deno.statSync(path).size;
  };
  assert.ok(sizeAfter(120) < 3.2 * sizeAfter(40));
});

Deno.test("a history that comes back with spaces at its line ends, as in aider, is the same conversation", () => {
  const prompt = `Fix the build.\n\n${RULE.rule}`;
  const { recorder, call, finish } = agentRun({ prompt });
  const files = [user("Here are the files."), assistant("Ok.")];
  const reply = call([SYSTEM, ...files, user(prompt)], assistant("The build is fixed."), []);
  recorder.add({ type: "output", stdout: reply.content, stderr: "" });
  recorder.add({ type: "turn_end", stop: "done" });
  recorder.add({ type: "prompt", text: "Now the tests." });
  const restored = user(`${prompt}\n`.replaceAll("\n", "  \n"));
  const result = finish([SYSTEM, restored, reply, ...files, user("Now the tests.")], []);
  assert.deepEqual(outline(result), ["agent agent", 0, "given"]);
  assert.deepEqual(result.breaks.map(({ step }) => step), [2]);
});
