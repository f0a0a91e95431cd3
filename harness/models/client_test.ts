import assert from "node:assert/strict";
import { ask, HELLO as hello, SPEAKING } from "../testing/requests.ts";
import { assistant, call } from "../testing/scripted.ts";
import { delta, endless, events, refusal, standIn } from "../testing/stand_in.ts";
import { BACKENDS } from "./backends.ts";
import { endpointOf } from "./endpoint.ts";
import { ProviderFault, serverError } from "./faults.ts";
import { addUsage, costOf, NO_USAGE } from "./prices.ts";
import { APIS } from "./protocols/protocol.ts";
import { waitAfter } from "./retry.ts";
import { withTimeLimits } from "./watchdog.ts";

const done = delta({ content: "Hi" }, "stop");
const askOver = (api, respond, rest) => ask(SPEAKING[api](respond), { options: { api }, ...rest });

for (const backend of Object.keys(BACKENDS).filter((name) => name !== "mock")) {
  Deno.test(`${backend} streams a reply with a call, and sends its key and the arm's options`, async () => {
    const calls = [{ index: 0, id: "c", function: { name: "f", arguments: "{}" } }];
    const usage = { prompt_tokens: 1000, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 900 } };
    const stream = () =>
      events(
        delta({ reasoning_content: "AA" }),
        delta({ reasoning: "BB" }),
        delta({ tool_calls: calls }, "tool_calls"),
        { choices: [], usage },
      );
    const { reply, sent: [{ body, headers }] } = await ask(
      backend === "anthropic" ? SPEAKING.anthropic(stream) : stream,
      {
        backend,
        options: { temperature: 0, thinking: false, max_output: 9 },
      },
    );
    const { opaque: _, hiddenTokens: __, ...message } = reply.message;
    assert.deepEqual(message, { role: "assistant", content: "", reasoning: "AABB", calls: [call("f", {}, "c")] });
    assert.deepEqual(reply.usage, { prompt: 1000, cached: 900, output: 5 });
    assert.equal(headers.get("x-api-key") ?? headers.get("authorization").replace("Bearer ", ""), "sk-planted-key");
    assert.deepEqual([body.temperature, body[backend === "openai" ? "max_completion_tokens" : "max_tokens"]], [0, 9]);
    assert.match(JSON.stringify(body), /"type":"disabled"|"reasoning_effort":"none"|"enable(d|_thinking)":false/);
  });
}

const faultOf = (status, message, headers) => serverError({ status, body: message, headers });

Deno.test("reasoning goes back as each provider wants it, and GPT-6 gets the effort that its tools need", async () => {
  const messages = [...hello, { ...assistant("Yes"), opaque: { reasoning_details: [{ id: 1 }] } }, ...hello];
  const sent = async (backend, model) => (await ask(() => events(done), { backend, model, messages })).sent[0].body;
  assert.equal((await sent("deepseek")).messages[1].reasoning_content, "");
  assert.deepEqual((await sent("openrouter")).messages[1], {
    role: "assistant",
    content: "Yes",
    reasoning_details: [{ id: 1 }],
  });
  assert.deepEqual([
    (await sent("openai", "gpt-6-luna")).reasoning_effort,
    (await sent("openai", "gpt-4o")).reasoning_effort,
  ], ["none", undefined]);
});

Deno.test("arguments that do not parse are not sent back, where they would fail every later request", async () => {
  const messages = [...hello, assistant("", [call("f", '{"a":"cut o')]), {
    role: "tool",
    callId: "f",
    ok: false,
    content: "Bad",
  }];
  assert.equal(
    (await ask(() => events(done), { messages })).sent[0].body.messages[1].tool_calls[0].function.arguments,
    "{}",
  );
});

Deno.test("odd tool-call deltas give the same two calls", async () => {
  const f = (name, text, rest) => ({ ...rest, function: { name, arguments: text } });
  for (
    const deltas of [
      [
        f("a", '{"x"', { index: 0, id: "1" }),
        f("b", "", { index: 1, id: "2" }),
        f(null, ":1}", { index: 0 }),
        f(null, "{}", { index: 1 }),
      ],
      [f("a", '{"x"', { id: "1" }), f(undefined, ":1}"), f("b", "{}", { id: "2" })],
      [f("a", '{"x":1}', { index: 0, id: "1" }), f("b", "{}", { index: 0, id: "2" })],
      [
        f("a", '{"x"', { index: 0, id: "1" }),
        f("a", ":1}", { index: 0, id: "1" }),
        f("b", "{}", { index: 1, id: "1" }),
      ],
      [f("a", { x: 1 }), f("b", {})],
      [{ index: 3, id: "1" }, f("a", '{"x":1}', { index: 3, id: "" }), f("b", "{}", { index: 7 })],
    ]
  ) {
    const { reply } = await ask(() =>
      events(...deltas.map((item) => delta({ tool_calls: [item] })), delta({}, "stop"))
    );
    assert.deepEqual(
      reply.message.calls.map(({ name, arguments: text }) => name + text),
      ['a{"x":1}', "b{}"],
      JSON.stringify(deltas),
    );
    assert.equal(new Set(reply.message.calls.map(({ id }) => id).filter(Boolean)).size, 2);
  }
});

Deno.test("only an explicit zero is a hit rate of 0, and DeepSeek's two hit counts are one", async () => {
  const usageOf = async (usage) => (await ask(() => events(done, { choices: [], usage }))).reply.usage;
  const counts = { prompt_tokens: 1000, completion_tokens: 0 };
  assert.equal((await usageOf({ ...counts, prompt_tokens_details: null })).cached, null);
  assert.equal((await usageOf(counts)).cached, null);
  assert.equal((await usageOf({ ...counts, prompt_tokens_details: { cached_tokens: 0 } })).cached, 0);
  assert.deepEqual(await usageOf(undefined), { prompt: null, cached: null, output: null });
  const prices = { input: 1, cached: 0.1, written: 1.25, output: 5 };
  assert.equal(
    costOf(
      await usageOf({ ...counts, prompt_cache_hit_tokens: 900, prompt_tokens_details: { cached_tokens: 900 } }),
      prices,
    ),
    0.00019,
  );
  assert.equal(
    costOf(await usageOf({ ...counts, prompt_tokens_details: { cached_tokens: 900, cache_write_tokens: 80 } }), prices),
    0.00021,
  );
  assert.equal(costOf(await usageOf(counts), prices), null);

  const billed = await usageOf({ ...counts, cost: 0.25 });
  assert.equal(costOf([NO_USAGE, billed, billed].reduce(addUsage), null), 0.5);
  assert.equal(costOf([billed, await usageOf(counts), billed].reduce(addUsage), null), null);
});

const hanging = (filler) => endless(delta({ content: "Part" }), filler);

for (
  const [fault, respond, stallSeconds] of [
    ["429", () => refusal(429, "Slow down", { "retry-after": "0" })],
    ["503", () => new Response("<html>Bad gateway</html>", { status: 503 })],
    [
      "a stream that ends early",
      () => events(delta({ tool_calls: [{ index: 0, id: "c", function: { name: "f", arguments: "{" } }] })),
    ],
    ["an empty stream", () => events()],
    ["a chunk that is not JSON", () => events("{oops")],
    ["an error inside the stream", () => events({ error: { message: "Overloaded" } })],
    ["an interrupted reply", () => events(delta({ content: "Pa" }, "insufficient_system_resource"))],
    ["silence", () => hanging(""), 1],
    [
      "nothing but keep-alives",
      () => hanging(`: keep-alive\n\ndata: ${JSON.stringify(delta({ content: "" }))}\n\n`),
      1,
    ],
  ]
) {
  for (const api of APIS) {
    Deno.test(`${api}: ${fault} is tried again, and nothing of the failed try is kept`, async () => {
      let count = 0;
      const { reply, retries } = await askOver(api, () => count++ < 1 ? respond() : events(done), {
        attempts: 3,
        stallSeconds,
      });
      assert.deepEqual([reply.message, retries.length], [assistant("Hi"), 1]);
    });
  }
}

for (const api of APIS) {
  Deno.test(`${api}: tries are bounded, a fault that will not pass is not retried, and no message holds the key`, async () => {
    for (
      const [status, message, tries, stop, remedy] of [
        [500, "Oops", 3, "provider_error", "retry"],
        [400, "Bad request", 1, "provider_error", "give_up"],
        [401, "Incorrect API key: sk-planted-key", 1, "provider_error", "halt"],
        [400, "Your credit balance is too low to access the API", 1, "provider_error", "halt"],
        [400, "prompt is too long: 210000 tokens > 200000 maximum", 1, "overflow"],
        [400, "You have reached your specified API usage limits.", 1, "provider_error", "halt"],
        [407, "Proxy login needed", 1, "provider_error", "halt"],
        [402, "Insufficient Balance", 1, "provider_error", "halt"],
        [429, "You are out of credit: insufficient_quota", 1, "provider_error", "halt"],
        [400, "This model's maximum context length is 1048576 tokens. (request_id: 7)", 1, "overflow"],
        [400, "request (6029 tokens) exceeds the available context size (4096 tokens)", 1, "overflow"],
      ]
    ) {
      const { error, sent } = await askOver(api, () => refusal(status, message), { attempts: 3 });
      assert.deepEqual([sent.length, error.stop, error.remedy], [tries, stop, remedy]);
      assert.doesNotMatch(error.message, /sk-planted/);
    }
  });
}

Deno.test("waits double up to a cap, and are never shorter than Retry-After", () => {
  const policy = { max_attempts: 20, retry_delay: 0.5 };
  for (const [attempt, most] of [[1, 500], [2, 1000], [4, 4000], [15, 30_000]]) {
    const wait = waitAfter(new ProviderFault("", "retry"), attempt, policy);
    assert.ok(wait <= most && wait >= most * 0.75);
  }
  const after = (header) => waitAfter(faultOf(429, "", new Headers({ "retry-after": header })), 1, policy);
  assert.equal(after("90"), 90_000);
  assert.ok(after(new Date(Date.now() + 300_000).toUTCString()) > 200_000);
  assert.ok(after("soon") <= 500);
  assert.equal(after("86400"), undefined);
});

for (const api of APIS) {
  Deno.test(`${api}: a base URL keeps its query, and Azure gets the key in its own header`, async () => {
    const { reply, sent: [{ url, headers }] } = await askOver(api, () => events(done), {
      path: "/v1/?api-version=2026-10-01-preview",
    });
    assert.equal(reply.message.content, "Hi");
    assert.match(url, /\d\/v1\/(chat\/completions|responses|messages)\?api-version=2026-10-01-preview$/);
    assert.equal(headers.get("api-key"), "sk-planted-key");
  });

  Deno.test(`${api}: a redirect does not take the key or the prompt to another server`, async () => {
    await using other = standIn(SPEAKING[api](() => events(done)));
    const redirect = ({ url }) => Response.redirect(other.url + new URL(url).pathname, 307);
    const { error, sent } = await ask(redirect, { options: { api }, attempts: 3 });
    assert.deepEqual([other.requests.length, sent.length, error?.remedy], [0, 1, "halt"]);
    assert.match(error.message, /redirect.*--base-url/);
  });

  Deno.test(`${api}: a stop ends the call and its connection, before the reply begins and in the middle of it`, async () => {
    for (const hasBegun of [false, true]) {
      const stop = new AbortController();
      const respond = async () => {
        if (!hasBegun) stop.abort(new Error("Stopped"));
        return await hanging(": keep-alive\n\n");
      };
      // The server waits for its connections, so this returns only if the endless one was closed.
      const { error } = await askOver(api, respond, {
        signal: stop.signal,
        onDelta: () => stop.abort(new Error("Stopped")),
      });
      assert.equal(error.message, "Stopped");
    }
  });

  Deno.test(`${api}: a reply that never ends is stopped, and is the model's failure`, async () => {
    const more = `data: ${JSON.stringify(delta({ content: "again ".repeat(50_000) }))}\n\n`;
    const { error, sent } = await askOver(api, () => hanging(more), { attempts: 3 });
    assert.deepEqual([error.stop, sent.length], ["format_error", 1]);
  });

  Deno.test(`${api}: only a try that the server took is reported as begun`, async () => {
    const progressOf = async (respond) => {
      let last;
      await askOver(api, respond, { onProgress: (progress) => last = progress });
      return last;
    };
    assert.equal(await progressOf(() => refusal(503, "Overloaded")), undefined);
    assert.equal(await progressOf(() => events({ error: { message: "Overloaded" } })), undefined);
    const broken = await progressOf(() => events(delta({ content: "x".repeat(399) }), { error: { message: "Oops" } }));
    assert.equal(broken.outputTokens, 100);
  });
}

Deno.test("a base URL with a key in its query is refused", () => {
  for (const query of ["key=abc", "API_KEY=abc", "sig=abc", `x=${"a".repeat(39)}`]) {
    const choice = { backend: "custom", model: "m", base_url: `http://127.0.0.1/v1?${query}` };
    assert.throws(() => endpointOf(choice, () => undefined), /stored with the results/);
  }
});

Deno.test("a reply that keeps thinking still has a time limit", async () => {
  const limits = { stallMs: 20, totalMs: 200, signal: new AbortController().signal };
  const untilAborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));
  const reply = { characters: 1, isThinking: true };
  await assert.rejects(withTimeLimits({ ...limits, reply }, untilAborted), /did not end within 0.2 s/);
});

Deno.test("a server that answers a streamed request with plain JSON is understood", async () => {
  const whole = { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] };
  assert.equal((await ask(() => Response.json(whole))).reply.message.content, "Hi");
  assert.equal((await ask(() => refusal(200, "prompt is too long"))).error.stop, "overflow");
});
