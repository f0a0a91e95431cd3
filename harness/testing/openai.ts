/** OpenAI's two protocols in front of a Chat Completions handler, with the rejections of its reasoning models. */
import type { ChatCall, ChatMessage } from "../models/protocols/chat_format.ts";
import type { Handler } from "../models/transport.ts";
import { openAiSchemaFault } from "./tool_schemas.ts";
import { type Event, translated, type Translator } from "./translate.ts";

interface Item {
  type: string;
  id?: string;
  role?: string;
  content?: string | { type: string; text: string }[];
  summary?: { type: string; text: string }[];
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: string;
  encrypted_content?: string;
}

interface Definition {
  readonly parameters?: Record<string, unknown>;
}

interface Body {
  readonly model: string;
  readonly input: Item[];
  readonly messages: ChatMessage[];
  readonly tools?: (Definition & { function?: Definition })[];
  readonly include?: string[];
  readonly reasoning?: { effort?: string };
  readonly reasoning_effort?: string;
  readonly max_output_tokens?: number;
  readonly [field: string]: unknown;
}

/** With `thinks`, every reply of the Responses API starts with encrypted reasoning. */
export function asOpenAi(handler: Handler, { thinks = false } = {}): Handler {
  return async (request) => {
    const body: Body = await request.json();
    const isChat = new URL(request.url).pathname.endsWith("/chat/completions");
    const message = openAiRejection(body, { isChat });
    if (message) return Response.json({ error: { message, type: "invalid_request_error" } }, { status: 400 });
    if (isChat) {
      const inner = JSON.stringify({ ...body, model: "mock", reasoning_effort: "none" });
      return await handler(new Request(request.url, { method: "POST", body: inner }));
    }
    const translator = responseEvents({ thinks, encrypts: body.include?.includes("reasoning.encrypted_content") });
    return await translated(handler, { messages: messagesOf(body.input), tools: body.tools, translator });
  };
}

export function openAiRejection(body: Body, { isChat }: { isChat: boolean }): string | undefined {
  return commonRejection(body) ?? (isChat ? chatRejection(body) : responsesRejection(body));
}

function commonRejection(
  { model, reasoning, reasoning_effort: effort = reasoning?.effort, ...rest }: Body,
): string | undefined {
  const unknown = ["max_tokens", "stop", "thinking"].find((name) => name in rest);
  if (unknown) return `Unsupported parameter: '${unknown}' is not supported with this model.`;
  const fault = rest.tools?.map((tool) => openAiSchemaFault((tool.function ?? tool).parameters!)).find(Boolean);
  if (fault) return `Invalid schema for function: ${fault}.`;
  if (model !== "gpt-6.2-sol") return undefined;
  if (effort === "none") return "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
  return "temperature" in rest ? "Unsupported parameter: 'temperature' is not supported with this model." : undefined;
}

function chatRejection({ model, tools, reasoning_effort: effort }: Body): string | undefined {
  if (!tools || effort === "none" || !model.startsWith("gpt-6")) return undefined;
  return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions.`;
}

function responsesRejection({ input, max_output_tokens: limit = 16, ...rest }: Body): string | undefined {
  const unknown = ["messages", "stream_options", "reasoning_effort", "max_completion_tokens"].find((name) =>
    name in rest
  );
  if (unknown) return `Unknown parameter: '${unknown}'.`;
  if (limit < 16) return `Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16.`;
  for (const [index, { type, id, encrypted_content: encrypted }] of input.entries()) {
    const reasoningId = `rs_${id?.split("_")[1]}`;
    if (type === "reasoning" && !encrypted) return `Item with id '${id}' not found. Items are not persisted.`;
    if (type === "reasoning" && encrypted !== `secret of ${id}`) {
      return "It could not be verified: invalid_encrypted_content";
    }
    if (type === "reasoning" && input[index + 1]?.id?.split("_")[1] !== id!.split("_")[1]) {
      return `Item '${id}' of type 'reasoning' was provided without its required following item.`;
    }
    if (id && !input.slice(0, index + 1).some((item) => item.id === reasoningId)) {
      return `Item '${id}' of type '${type}' was provided without its required 'reasoning' item: '${reasoningId}'.`;
    }
  }
  return undefined;
}

function messagesOf(input: readonly Item[]): ChatMessage[] {
  const messages: (ChatMessage & { tool_calls?: ChatCall[] })[] = [];
  for (const { type, role, content = "", call_id: id = "", name = "", arguments: text = "", output = "" } of input) {
    if (type === "function_call_output") messages.push({ role: "tool", tool_call_id: id, content: output });
    if (type === "message") {
      messages.push({ role: role!, content: typeof content === "string" ? content : content[0]!.text });
    }
    if (type !== "function_call") continue;
    if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: "" });
    (messages.at(-1)!.tool_calls ??= []).push({ id, type: "function", function: { name, arguments: text } });
  }
  return messages;
}

function responseEvents({ thinks, encrypts }: { thinks: boolean; encrypts: boolean | undefined }): Translator {
  const number = crypto.randomUUID().slice(0, 8);
  const output: Item[] = [];
  const events: Event[] = [];
  const itemFor = (id: string, fields: Item): Item => {
    if (!output.some((item) => item.id === id)) {
      events.push({
        type: "response.output_item.added",
        output_index: output.length,
        item: structuredClone({ id, ...fields }),
      });
      output.push({ id, ...fields });
    }
    return output.find((item) => item.id === id)!;
  };
  const piece = (item: Item, { kind, delta }: { kind: string; delta: string }): void =>
    void events.push({ type: `response.${kind}.delta`, output_index: output.indexOf(item), delta });
  const reasoningItem = (): Item =>
    itemFor(`rs_${number}`, {
      type: "reasoning",
      summary: [],
      ...encrypts && { encrypted_content: `secret of rs_${number}` },
    });
  let finish: string | null | undefined;
  let counts: object | undefined;
  return {
    start() {
      events.push({ type: "response.created", response: { model: "stand-in", status: "in_progress" } });
      if (thinks) reasoningItem();
      return events.splice(0);
    },
    chunk({ choices: [choice] = [], usage, error }) {
      if (error) return [{ type: "error", ...error }];
      const { content, reasoning_content, reasoning = reasoning_content, tool_calls = [] } = choice?.delta ?? {};
      finish = choice?.finish_reason ?? finish;
      if (usage) {
        const { prompt_tokens, prompt_tokens_details, completion_tokens } = usage;
        counts = {
          input_tokens: prompt_tokens,
          input_tokens_details: prompt_tokens_details,
          output_tokens: completion_tokens,
        };
      }
      if (reasoning) piece(reasoningItem(), { kind: "reasoning_summary_text", delta: reasoning });
      if (content) piece(itemFor(`msg_${number}`, { type: "message" }), { kind: "output_text", delta: content });
      for (const { index, id = "", function: { name = "", arguments: text = "" } = {} } of tool_calls) {
        const item = itemFor(`fc_${number}_${index}`, { type: "function_call", call_id: id, name, arguments: "" });
        item.arguments += text;
        piece(item, { kind: "function_call_arguments", delta: text });
      }
      return events.splice(0);
    },
    end() {
      const reason = { length: "max_output_tokens", content_filter: "content_filter" }[finish ?? ""];
      if (!reason && finish !== "stop" && finish !== "tool_calls") return [];
      const status = reason ? "incomplete" : "completed";
      return [
        ...output.map((item, index) => ({ type: "response.output_item.done", output_index: index, item })),
        {
          type: `response.${status}`,
          response: { status, incomplete_details: reason && { reason }, output, usage: counts },
        },
      ];
    },
  };
}
