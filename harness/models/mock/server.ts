import { hash } from "../../math/hash.ts";
import { draw } from "../../math/random.ts";
import type { ChatMessage, ChatRequest } from "../protocols/chat_format.ts";
import type { Handler } from "../transport.ts";
import { decide, type DecisionInput, type MockReply } from "./agent.ts";
import { BYTES_PER_TOKEN, PrefixCache } from "./cache.ts";
import { opinion } from "./opinions.ts";
import type { Playbook } from "./playbook.ts";
import { isThinking, rejection } from "./rejections.ts";
import { REPLY_WRITERS } from "./replies.ts";
import { asksForText, decideInText } from "./text_tools.ts";
import { render, tokensIn } from "./tokens.ts";

export interface MockOptions {
  readonly seed: number;
  /** The chance that a summary leaves out a rule, for each rule in each summary. */
  readonly ruleLoss: number;
  /** The chance of each mistake that a playbook allows. Default: 0. */
  readonly slip?: number;
  /** Share one between handlers that stand for one provider. */
  readonly cache?: PrefixCache;
}

const REASONING = "Let me check what has been done so far, what the request still needs, and which step comes next. ";

/** A simulated DeepSeek endpoint whose model follows `playbooks`. Use it in place of `fetch`, or serve it. */
export function mockHandler(playbooks: readonly Playbook[], options: MockOptions): Handler {
  const { seed, ruleLoss, slip = 0, cache = new PrefixCache() } = options;
  return async (http) => {
    if (http.url.endsWith("/embeddings")) return embeddings((await http.json()).input);
    if (!http.url.endsWith("/chat/completions")) return failure(404, "Not found");
    const request: ChatRequest = await http.json();
    const input = render(request.messages, request.tools);
    const prompt = tokensIn(input);
    const rejected = rejection(request, prompt);
    if (rejected) return failure(400, rejected);

    const tools = request.tools?.map((tool) => tool.function.name) ?? [];
    const { content, calls } = respond(request.messages, {
      playbooks,
      ruleLoss,
      slip,
      tools,
      luck: () => hash(seed, input),
    });
    const message: ChatMessage = {
      role: "assistant",
      content,
      reasoning_content: isThinking(request) ? REASONING.repeat(2) : "",
      tool_calls: calls.map(({ name, args }, index) => ({
        id: `call_${hash(input.subarray(-2000), input.length).slice(0, 8)}_${index}`,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      })),
    };
    const limit = Number(request.max_tokens ?? Infinity);
    const cutOff = tokensIn(render([message])) > limit;
    const reply = cutOff ? { role: "assistant", content: content.slice(0, limit * BYTES_PER_TOKEN) } : message;
    const output = render([reply]);
    const usage = { prompt, cached: cache.serve(input, output), output: Math.min(limit, tokensIn(output)) };
    const wire = { model: request.model, id: "mock", message: reply, isCutOff: cutOff, usage };
    return REPLY_WRITERS.chat(wire, { stream: request.stream === true });
  };
}

function respond(messages: readonly ChatMessage[], options: DecisionInput): MockReply {
  const value = opinion(messages, options);
  if (value) return { content: JSON.stringify(value), calls: [] };
  return (asksForText(messages) ? decideInText : decide)(messages, options);
}

/** Counts of hashed words. They know spelling, not meaning. */
function embeddings(texts: readonly string[]): Response {
  const data = texts.map((text, index) => {
    const embedding = new Array<number>(256).fill(0);
    for (const word of text.toLowerCase().match(/\p{L}{3,5}/gu) ?? []) embedding[Math.floor(draw(word) * 256)]!++;
    return { index, embedding };
  });
  return Response.json({ data, usage: { prompt_tokens: tokensIn(new TextEncoder().encode(texts.join(""))) } });
}

function failure(status: number, message: string): Response {
  const type = "invalid_request_error";
  return Response.json({ error: { message, type, param: null, code: type } }, { status });
}
