import assert from "node:assert/strict";
import { PrefixCache } from "./cache.ts";
import { mockHandler } from "./server.ts";

const bytes = (...parts) => new TextEncoder().encode(parts.map((part) => part.repeat(1024)).join(""));

Deno.test("the cache hits only whole stored units: A+B, then A+C misses, and only A+D hits A", () => {
  const cache = new PrefixCache();
  const hits = [["a", "b"], ["a", "b", "c"], ["a", "c"], ["a", "d"], ["z", "b"]].map((parts) =>
    cache.serve(bytes(...parts), bytes())
  );
  assert.deepEqual(hits, [0, 512, 0, 256, 0]);
});

const user = { role: "user", content: "Hi" };
const calls = [{ id: "c", type: "function", function: { name: "f", arguments: "{}" } }];
const tools = [{ type: "function", function: { name: "f" } }];

Deno.test("the mock rejects what DeepSeek rejects", async () => {
  const send = async (body) => {
    const request = new Request("http://mock.invalid/chat/completions", {
      method: "POST",
      body: JSON.stringify({ model: "deepseek-flash", messages: [user], ...body }),
    });
    return (await (await mockHandler([], { seed: 0, ruleLoss: 0 })(request)).json()).error?.message ?? "accepted";
  };
  const forgetful = { tools, messages: [user, { role: "assistant", content: "Yes" }, user] };
  for (
    const [body, expected] of [
      [{}, /accepted/],
      [{ model: "deepseek-chat" }, /supported API model names/],
      [forgetful, /`reasoning_content` in the thinking mode must be passed back/],
      [{ ...forgetful, thinking: { type: "disabled" } }, /accepted/],
      [{ messages: [user, { role: "assistant", content: null }] }, /content or tool_calls must be set/],
      [
        { messages: [user, { role: "assistant", content: "", tool_calls: calls }, user] },
        /must be followed by tool messages/,
      ],
      [{ messages: [user, { role: "tool", tool_call_id: "c", content: "" }] }, /must be a response/],
      [{ messages: [{ role: "developer", content: "" }] }, /unknown variant/],
      [{ tool_choice: "required" }, /does not support this tool_choice/],
      [{ max_tokens: 400_000 }, /valid range of max_tokens/],
      [{ stream_options: {} }, /stream_options/],
      [{ messages: [{ role: "user", content: "x".repeat(4e6) }] }, /maximum context length is 1048576/],
    ]
  ) assert.match(await send(body), expected);
});
