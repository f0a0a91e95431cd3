/** Each provider as a real agent meets it: only its own protocols, the rejections of our stand-ins, and then the mock. */
import { mappingsIn } from "../../harness/input/mappings.ts";
import { BACKENDS } from "../../harness/models/backends.ts";
import { API_PATHS } from "../../harness/models/forward.ts";
import { isThinking, rejection as deepSeekRejection } from "../../harness/models/mock/rejections.ts";
import { REPLY_WRITERS } from "../../harness/models/mock/replies.ts";
import type { ChatRequest } from "../../harness/models/protocols/chat_format.ts";
import { type Api, APIS, type Fields } from "../../harness/models/protocols/protocol.ts";
import { toolDefinitionsIn } from "../../harness/models/protocols/request_reader.ts";
import type { Handler } from "../../harness/models/transport.ts";
import { anthropicRejection } from "../../harness/testing/anthropic.ts";
import { openAiRejection } from "../../harness/testing/openai.ts";
import { refusal } from "../../harness/testing/stand_in.ts";

/** Gives the message of a 400, if there is one. */
type Check = (body: Fields) => string | undefined;

const deepSeekChat: Check = (body) => deepSeekRejection(body as ChatRequest, 0);
const openAiChat: Check = (body) => openAiRejection(body as never, { isChat: true });

const openAiResponses: Check = (body) => {
  // The mock does not reason, so its ids are tied to no reasoning item.
  const input = mappingsIn(body.input).map(({ id: _, ...item }) => item);
  // A custom tool has a grammar in place of a schema.
  const tools = toolDefinitionsIn(body).filter(({ type }) => type === "function");
  return openAiRejection({ ...body, input, tools } as never, { isChat: false });
};

const anthropicMessages: Check = (body) => {
  // Our own client sends neither plain strings nor a system message among the others. Current models take both.
  const messages = mappingsIn(body.messages).filter(({ role }) => role !== "system").map(({ role, content }) => ({
    role,
    content: typeof content === "string" ? [{ type: "text", text: content }] : content,
  }));
  return anthropicRejection({ ...body, messages } as never, API_PATHS.anthropic);
};

/** Only OpenAI compacts for its clients. */
const otherResponses: Check = (body) =>
  mappingsIn(body.input).some(({ type }) => type === "compaction_trigger") ? "Unknown item" : openAiResponses(body);
const anyRequest: Check = () => undefined;

const PROTOCOLS: Readonly<Record<string, Partial<Record<Api, Check>>>> = {
  deepseek: { chat: deepSeekChat, anthropic: anthropicMessages },
  openai: { chat: openAiChat, responses: openAiResponses },
  anthropic: { chat: anyRequest, anthropic: anthropicMessages },
  openrouter: { chat: anyRequest, responses: otherResponses, anthropic: anthropicMessages },
  custom: { chat: anyRequest, responses: otherResponses, anthropic: anthropicMessages },
};

/** The parts of a prompt's count, in all three protocols. A reply has each once. */
const PROMPT_COUNTS = /"(?:prompt_tokens|input_tokens|cache_read_input_tokens)":(\d+)/g;

export class StrictProvider {
  readonly requests: { api: Api; body: Fields }[] = [];
  readonly rejections: string[] = [];
  /** Over all its replies. */
  promptTokens = 0;

  constructor(readonly backend: string, readonly mock: Handler) {}

  async handle(request: Request): Promise<Response> {
    const api = APIS.find((api) => new URL(request.url).pathname.endsWith(API_PATHS[api]));
    const check = api && PROTOCOLS[this.backend]![api];
    if (!check) return refusal(404, "Not found");
    const body: Fields = await request.clone().json();
    // The empty request that asks whether it has the protocol.
    if (!body.model) return refusal(400, "model: Field required");
    this.requests.push({ api, body });
    const message = check(body);
    if (message) {
      this.rejections.push(message);
      return refusal(400, message);
    }
    const thinks = check === deepSeekChat && isThinking(body as ChatRequest);
    const response = await (thinks ? withReasoning(this.mock, { url: request.url, body }) : this.mock(request));
    const text = await response.text();
    for (const [, count] of text.matchAll(PROMPT_COUNTS)) this.promptTokens += Number(count);
    const billed = BACKENDS[this.backend]!.bills ? text.replaceAll('"usage":{', '"usage":{"cost":0.001,') : text;
    return new Response(billed, response);
  }
}

/** DeepSeek wants its reasoning back, which an agent can do only if it was given some. */
async function withReasoning(mock: Handler, { url, body }: { url: string; body: Fields }): Promise<Response> {
  const response = await mock(new Request(url, { method: "POST", body: JSON.stringify({ ...body, stream: false }) }));
  const { id, model, choices: [{ message }], usage } = await response.json();
  return REPLY_WRITERS.chat({
    id,
    model,
    message: { ...message, reasoning_content: "Let me see which step comes next." },
    isCutOff: false,
    usage: { prompt: usage.prompt_tokens, cached: usage.prompt_cache_hit_tokens, output: usage.completion_tokens },
  }, { stream: body.stream === true });
}
