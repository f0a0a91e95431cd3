import assert from "node:assert/strict";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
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
import { startRecording } from "./recording.ts";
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
function gateway(handler, { apiKey = KEY, max_steps = 100 } = {}) {
  const provider = standIn(handler);
  const endpoint = endpointOf({ backend: "vllm", base_url: `${provider.url}/v1`, model: "m" }, () => undefined);
  const calls = [];
  const recorder = new Recorder({ defaultModel: "vllm/m" });
  const watch = new TurnWatch({
    rescan: () => Promise.resolve(),
    models: new Map([["m", { id: "vllm/m", call: forwardingModel(endpoint, { apiKey }) }]]),
    max_steps,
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
    [/field thread/, { ...HELLO, thread: { type: "create" } }, anthropic],
    [/field thread/, { ...HELLO, thread: { type: "continue", previous_message_id: "msg_1" } }, anthropic],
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

/** Sends the start of a request, as it is written. */
async function begin(url, text) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) });
  await connection.write(encode(text));
  return connection;
}

async function status(connection) {
  using _ = connection;
  const bytes = new Uint8Array(12);
  await connection.read(bytes);
  return Number(new TextDecoder().decode(bytes).slice(-3));
}

/** Asks what agents ask beside their calls, and checks each answer. */
async function askSideRequests(url, { apiKey, model }) {
  const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 });
  const anthropic = new Anthropic({ baseURL: url, apiKey, maxRetries: 0 });
  const text = "word".repeat(1000);
  const messages = [{ role: "user", content: text }];
  const counts = [
    await anthropic.messages.countTokens({ model: "another", messages }),
    await anthropic.beta.messages.countTokens({ model, messages }),
    await openai.responses.inputTokens.count({ model, input: text }),
    await openai.post("/chat/completions/input_tokens", { body: { model, messages } }),
  ];
  assert.deepEqual(counts.map(({ input_tokens }) => input_tokens), [1004, 1004, 1004, 1004]);
  assert.equal((await openai.models.retrieve(model)).id, model);
  assert.equal((await anthropic.models.retrieve(model)).display_name, model);
  assert.deepEqual((await Array.fromAsync(anthropic.models.list())).map(({ id }) => id), [model]);
  for (const line of ["HEAD /api/hello", "HEAD /v1/messages", "OPTIONS /v1/responses", "GET /", "GET /health"]) {
    assert.equal(await status(await begin(url, `${line} HTTP/1.0\r\n\r\n`)), 200, line);
  }
  const upgrade = "GET /v1/responses HTTP/1.1\r\nhost: a\r\nconnection: Upgrade\r\nupgrade: websocket\r\n\r\n";
  assert.equal(await status(await begin(url, upgrade)), 426);
}

Deno.test("side requests are answered by the gateway, and are no steps, calls or refusals", async () => {
  await using front = gateway(() => REPLY_WRITERS.chat(REPLY, { stream: false }), { max_steps: 1 });
  await askSideRequests(front.url, { apiKey: "dummy", model: "m" });
  for (const line of ["GET /v1/models/large", "GET /v1/models/%", "GET /v1/files", "POST /api/event_logging/batch"]) {
    assert.equal(await status(await begin(front.url, `${line} HTTP/1.0\r\ncontent-length: 0\r\n\r\n`)), 404, line);
  }
  assert.deepEqual(front.provider.requests, []);

  await (await front.post(HELLO)).text();
  await front.watch.finish();
  assert.equal(front.watch.endOf({ exit: 0, output: "" }, { stdout: "", stderr: "" }).stop, "done");
  assert.deepEqual([front.calls.length, front.recorder.trajectory.notices], [1, []]);
  // The count is now scaled to the provider's.
  const count = await front.post(HELLO, { path: "/v1/messages/count_tokens" });
  assert.deepEqual(await count.json(), { input_tokens: REPLY.usage.prompt });
});

Deno.test("a recorded program's side requests to the mock are answered, with no warning", async () => {
  const endpoint = endpointOf({ backend: "mock" }, () => undefined);
  const recorder = new Recorder({ defaultModel: "mock/mock" });
  const settings = { seed: 1, max_cost: null, max_tokens: null };
  const recording = startRecording({ endpoint, recorder, settings, signal: never });
  try {
    const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey } = recording.variables;
    await askSideRequests(url, { apiKey, model: endpoint.model });
  } finally {
    await recording.close();
  }
  assert.deepEqual(recorder.trajectory.notices, []);
});

Deno.test("an unknown path is a refusal if the agent made no model call", async () => {
  await using front = gateway(() => refusal(500, "It must not be asked"));
  await (await front.post({ contents: [] }, { path: "/v1beta/models/m:generateContent" })).text();
  await front.watch.finish();
  assert.match(front.recorder.trajectory.notices[0].detail, /POST \/v1beta\/models\/m:generateContent is none/);
});

Deno.test("a request that the agent gives up halfway is no refusal", async () => {
  await using front = gateway(() => refusal(500, "It must not be asked"));
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("The connection closed")) });
  await front.watch.handle(new Request(`${front.url}/v1/messages`, { method: "POST", body }));
  assert.deepEqual(front.recorder.trajectory.notices, []);
});
