import assert from "node:assert/strict";
import { endpointOf } from "../../models/endpoint.ts";
import { API_PATHS, forwardingModel } from "../../models/forward.ts";
import { REPLY_WRITERS } from "../../models/mock/replies.ts";
import { APIS } from "../../models/protocols/protocol.ts";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { delta, events, refusal, standIn } from "../../testing/stand_in.ts";
import { Workspace } from "../../sandbox/workspace.ts";
import { Recorder } from "../../trajectory/recorder.ts";
import { TurnWatch } from "../external/turn_watch.ts";
import { serveOnLoopback } from "./server.ts";

const KEY = "sk-real-0123456789abcdef";
const CALL = { id: "call_1", type: "function", function: { name: "bash", arguments: '{"command":"ls"}' } };
const REPLY = {
  model: "m",
  id: "1",
  message: { role: "assistant", content: "Grüße", tool_calls: [CALL] },
  isCutOff: false,
  usage: { prompt: 120, cached: 64, output: 7 },
};
const HELLO = { model: "m", messages: [{ role: "user", content: "Hello" }] };
const encode = (text) => new TextEncoder().encode(text);
const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const streamOf = (body) => new Response(body, { headers: { "content-type": "text/event-stream" } });

/** The gateway as an agent meets it, in front of a provider that answers with `handler`. */
function gateway(handler, { apiKey = KEY } = {}) {
  const provider = standIn(handler);
  const endpoint = endpointOf({ backend: "vllm", base_url: `${provider.url}/v1`, model: "m" }, () => undefined);
  const calls = [];
  const recorder = new Recorder({ defaultModel: "vllm/m" });
  const watch = new TurnWatch({
    rescan: () => Promise.resolve(),
    models: new Map([["m", { id: "vllm/m", call: forwardingModel(endpoint, { apiKey }) }]]),
    max_steps: 100,
    window: null,
    recorder,
    workspace: new Workspace(`${folder()}/work`, new Map()),
    onCall: (call) => calls.push(call),
    signal: never,
  });
  const server = serveOnLoopback((request) => watch.handle(request));
  const url = `http://127.0.0.1:${server.port}`;
  return {
    url,
    provider,
    watch,
    calls,
    recorder,
    post: (body, { path = "/v1/chat/completions", headers = {} } = {}) =>
      fetch(url + path, { method: "POST", headers, body: typeof body === "string" ? body : JSON.stringify(body) }),
    async [Symbol.asyncDispose]() {
      await watch.finish();
      await server.close();
      await provider[Symbol.asyncDispose]();
    },
  };
}

Deno.test("in each protocol, streamed or not, both sides get the other's exact bytes, and the call is recorded", async () => {
  for (const api of APIS) {
    for (const stream of [true, false]) {
      const reply = () => REPLY_WRITERS[api](REPLY, { stream });
      await using front = gateway(reply);
      const list = api === "responses" ? "input" : "messages";
      // Encoding this again would change its spaces, its number and its escape.
      const body =
        `{ "stream":${stream},\n"top_p": 1.0, "model":"m", "${list}":[{"role":"user","content":"\\u00e9 é"}]}`;
      const headers = { "authorization": "Bearer dummy", "x-api-key": "dummy", "anthropic-beta": "long" };
      const path = `/v1${API_PATHS[api].replace("/v1", "")}`;
      const response = await front.post(body, { path, headers });
      assert.equal(await response.text(), await reply().text());
      assert.equal(response.headers.get("content-type"), reply().headers.get("content-type"));

      const [sent] = front.provider.requests;
      assert.equal(sent.text, body);
      assert.equal(sent.url, front.provider.url + path);
      assert.equal(sent.headers.get("anthropic-beta"), "long");
      assert.ok([...sent.headers.values()].some((value) => value.endsWith(KEY)));
      assert.doesNotMatch([...sent.headers.values()].join(), /dummy/);

      await front.watch.finish();
      assert.equal(front.calls.length, 1);
      const [{ input, reply: { usage, message } }] = front.calls;
      assert.deepEqual(input, [{ role: "user", content: "é é" }]);
      assert.deepEqual([usage.prompt, usage.cached, usage.output], [120, 64, 7]);
      assert.deepEqual([message.content, message.calls[0].name], ["Grüße", "bash"]);
    }
  }
});

Deno.test("a stream is not held back, and its usage counts although the agent hangs up", async () => {
  const seen = Promise.withResolvers();
  const first = event(delta({ content: "One" }));
  await using front = gateway(() =>
    streamOf(ReadableStream.from((async function* () {
      yield encode(first);
      await seen.promise;
      yield encode(event({ ...delta({ content: " two" }, "stop"), usage: { prompt_tokens: 9, completion_tokens: 2 } }));
    })()))
  );
  const response = await front.post({ ...HELLO, stream: true });
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text === first) break;
  }
  seen.resolve();
  await front.watch.finish();
  assert.deepEqual([front.calls[0].reply.message.content, front.calls[0].reply.usage.prompt], ["One two", 9]);
});

Deno.test("a request that is no plain call of the arm's model is refused, and never reaches the provider", async () => {
  await using front = gateway(() => refusal(500, "It must not be asked"));
  const url = `${front.provider.url}/picture.png`;
  const withPart = (part) => ({ model: "m", messages: [{ role: "user", content: [part] }] });
  const responses = { path: "/v1/responses" };
  const anthropic = { path: "/v1/messages" };
  const search = { type: "web_search" };
  const cases = [
    [/"large" is not the arm's\. Ask for \$HARNESSLAB_MODEL, which is m/, { ...HELLO, model: "large" }],
    [/only model calls, and POST \/v1\/files/, HELLO, { path: "/v1/files" }],
    [/only model calls/, HELLO, { path: "/v1/responses/compact" }],
    [/tool web_search would run/, { model: "m", input: "Hi", tools: [search] }, responses],
    [/tool web_search would run/, { model: "m", tools: [{ ...search, execution: "client" }] }, responses],
    [/tool web_search would run/, { model: "m", tools: [{ type: "namespace", tools: [search] }] }, responses],
    [/tool web_search would run/, { model: "m", input: [{ type: "additional_tools", tools: [search] }] }, responses],
    [/tool web_fetch_20250910 would run/, { ...HELLO, tools: [{ type: "web_fetch_20250910" }] }, anthropic],
    [/field mcp_servers/, { ...HELLO, mcp_servers: [{ url }] }, anthropic],
    [/field web_search_options/, { ...HELLO, web_search_options: {} }],
    [/field previous_response_id/, { model: "m", previous_response_id: "resp_1" }, responses],
    [/field prompt/, { model: "m", prompt: { id: "pmpt_1" } }, responses],
    [/fetch a URL/, withPart({ type: "image_url", image_url: { url } })],
    [/fetch a URL/, withPart({ type: "file", file: { file_data: url } })],
    [/fetch a URL/, withPart({ type: "image", source: { type: "url", url } }), anthropic],
    [/no compressed request/, HELLO, { headers: { "content-encoding": "zstd" } }],
    [/not a JSON object/, "model=m"],
    [/not a JSON object/, "[]"],
  ];
  for (const [cause, body, options] of cases) {
    const response = await front.post(body, options);
    assert.match((await response.json()).error.message, cause);
    assert.equal(response.status, 400);
  }
  assert.deepEqual(front.provider.requests, []);
  assert.equal(front.recorder.trajectory.notices.filter(({ kind }) => kind === "refused").length, cases.length);
});

Deno.test("the agent's own tools, files that it sends itself and empty lists pass", async () => {
  await using front = gateway(() => REPLY_WRITERS.anthropic(REPLY, { stream: false }));
  const body = {
    model: "m",
    mcp_servers: [],
    tools: [
      { name: "fetch", type: null },
      { type: "bash_20250124" },
      { type: "tool_search", execution: "client" },
    ],
    messages: [
      { role: "user", content: [{ type: "image_url", image_url: { url: "data:image/png;base64,AA==" } }] },
      { role: "user", content: [{ type: "file", file: { file_data: "AA==" } }] },
      { role: "assistant", content: [{ type: "tool_use", id: "1", name: "fetch", input: { url: front.url } }] },
    ],
  };
  const response = await front.post(body, { path: "/v1/messages", headers: { "content-encoding": "identity" } });
  assert.equal(response.status, 200, await response.text());
  const list = await (await fetch(`${front.url}/v1/models`)).json();
  assert.deepEqual(list.data.map(({ id }) => id), ["m"]);
});

Deno.test("a key that the provider quotes in an error reaches neither the agent nor the record", async () => {
  const quote = `Bad request for ${KEY}`;
  const inStream = event({ error: { message: quote } });
  const middle = inStream.indexOf(KEY) + 5;
  const replies = [
    () => refusal(400, quote),
    () => Response.json({ error: { message: quote } }),
    () =>
      streamOf(ReadableStream.from((async function* () {
        yield encode(inStream.slice(0, middle));
        await new Promise((resolve) => setTimeout(resolve, 20));
        yield encode(inStream.slice(middle));
      })())),
  ];
  for (const reply of replies) {
    await using front = gateway(reply);
    assert.match(await (await front.post(HELLO)).text(), /Bad request for \[key\]"/);
    await front.watch.finish();
    assert.match(front.recorder.trajectory.notices[0].detail, /Bad request for \[key\]/);
  }
});

Deno.test("a placeholder key that is an ordinary word stays in a reply", async () => {
  await using front = gateway(() => events(delta({ content: "Run ollama" }, "stop")), { apiKey: "ollama" });
  assert.match(await (await front.post(HELLO)).text(), /Run ollama/);
});

Deno.test("a reply that breaks off is the provider's fault, unless the agent's next try works", async () => {
  const replies = [events(delta({ content: "Half" })), events(delta({ content: "Whole" }, "stop"))];
  await using front = gateway(() => replies.shift());
  const stopAfterCall = async () => {
    await (await front.post({ ...HELLO, stream: true })).text();
    await front.watch.finish();
    return front.watch.endOf({ exit: 0, output: "" }, { stdout: "", stderr: "" }).stop;
  };
  assert.equal(await stopAfterCall(), "provider_error");
  assert.equal(await stopAfterCall(), "done");
});
