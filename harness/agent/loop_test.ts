import assert from "node:assert/strict";
import { assistant, call, reply } from "../testing/scripted.ts";
import { append, runTurn } from "./loop.ts";
import { pairingFault } from "./messages.ts";
import { TurnStopped } from "./seams.ts";

function setUp(script, parts = {}) {
  const events = [], requests = [], conversation = { history: [], view: [] };
  const controller = new AbortController();
  const agent = {
    model: (request) => {
      request.onDelta("text", "piece");
      return Promise.resolve(reply(script[Math.min(requests.push(request), script.length) - 1]));
    },
    strategy: () => undefined,
    tools: [],
    hooks: [],
    maxSteps: 5,
    emit: (event) => events.push(event),
    ...parts,
  };
  const turn = (content = "go") => {
    append(conversation, { role: "user", content }, agent.emit);
    return runTurn(agent, conversation, controller.signal);
  };
  return { turn, events, requests, conversation, controller };
}

const tool = (name, readOnly, run) => ({ name, description: "", parameters: {}, readOnly, run });
const ok = (content) => Promise.resolve({ ok: true, content });

Deno.test("a turn streams, runs tools, and ends on a reply with no calls; the next turn sees it all", async () => {
  const { turn, events, requests } = setUp([assistant("", [call("a")]), assistant("done")], {
    tools: [tool("a", true, () => ok("A"))],
  });
  assert.deepEqual(await turn(), { stop: "done" });
  assert.equal(
    events.map((e) => e.type).join(" "),
    "message request delta message message request delta message turn_end",
  );
  await turn("more");
  assert.deepEqual(requests[2].messages.map((m) => m.content), ["go", "", "A", "done", "more"]);
});

Deno.test("neighbouring reads run together, a write runs alone, and results keep their order", async () => {
  const log = [];
  const gate = Promise.withResolvers();
  const tools = [
    tool("slow", true, async () => (await gate.promise, log.push("slow"), ok("1"))),
    tool("fast", true, () => (log.push("fast"), gate.resolve(), ok("2"))),
    tool("write", false, async () => (await new Promise((r) => setTimeout(r)), log.push("write"), ok("3"))),
  ];
  const calls = [call("slow"), call("fast"), call("write"), call("fast", {}, "again")];
  const { turn, conversation } = setUp([assistant("", calls), assistant("done")], { tools });
  await turn();
  assert.deepEqual(log, ["fast", "slow", "write", "fast"]);
  assert.deepEqual(conversation.history.slice(2, 6).map((m) => m.callId), ["slow", "fast", "write", "again"]);
});

Deno.test("an unknown tool is an observation, and the step limit ends the turn", async () => {
  const { turn, requests, conversation } = setUp([assistant("", [call("nope")])], {
    tools: [tool("a", true, () => ok(""))],
  });
  assert.deepEqual(await turn(), { stop: "max_steps" });
  assert.equal(requests.length, 5);
  assert.match(conversation.history[2].content, /no tool "nope". The tools are: a/);
});

Deno.test("cancelling in the middle of the calls still answers every one of them", async () => {
  const tools = [
    tool("stop", false, (_, signal) => (run.controller.abort(), Promise.reject(signal.reason))),
    tool("b", false, assert.fail),
  ];
  const run = setUp([assistant("", [call("stop"), call("b")])], { tools });
  assert.deepEqual(await run.turn(), { stop: "cancelled" });
  assert.equal(run.conversation.history.length, 4);
  assert.equal(pairingFault(run.conversation.view), undefined);
});

Deno.test("a rewrite changes the view and never the history", async () => {
  const strategy = ({ view }) => ({ cause: "last", view: view.slice(-1) });
  const { turn, requests, conversation } = setUp([assistant("done")], { strategy });
  await turn("one");
  await turn("two");
  assert.deepEqual(requests[1].messages.map((m) => m.content), ["two"]);
  assert.equal(conversation.history.length, 4);
});

Deno.test("a view that parts a call from its result is never sent", async () => {
  for (const keep of [(view) => view.slice(-1), (view) => view.slice(0, -1)]) {
    const strategy = ({ view }) => view.length > 1 ? { cause: "cut", view: keep(view) } : undefined;
    const { turn, requests } = setUp([assistant("", [call("a"), call("b")])], { strategy });
    assert.equal((await turn()).stop, "strategy_error");
    assert.equal(requests.length, 1);
  }
});

Deno.test("a hook can send a final answer back, and a seam can stop the turn", async () => {
  let objections = 1;
  const objecting = setUp([assistant("done")], {
    hooks: [{ beforeFinish: () => objections-- > 0 ? "Try again." : undefined }],
  });
  assert.equal((await objecting.turn()).stop, "done");
  assert.deepEqual(objecting.conversation.history[2], { role: "user", kind: "correction", content: "Try again." });
  const overflowing = setUp([], { model: () => Promise.reject(new TurnStopped("overflow", "too long")) });
  assert.deepEqual(await overflowing.turn(), { stop: "overflow", detail: "too long" });
});
