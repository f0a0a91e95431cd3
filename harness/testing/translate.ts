/** What the stand-ins for other protocols share: they put themselves in front of a Chat Completions handler. */
import type { ChatMessage } from "../models/protocols/chat_format.ts";
import type { Handler } from "../models/transport.ts";

export interface Chunk {
  readonly error?: { message: string };
  readonly usage?: {
    prompt_tokens: number;
    completion_tokens: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
  };
  readonly choices?: {
    finish_reason?: string | null;
    delta?: {
      content?: string;
      reasoning?: string;
      reasoning_content?: string;
      tool_calls?: { index: number; id?: string; function?: { name?: string; arguments?: string } }[];
    };
  }[];
}

export type Event = { readonly type: string; readonly [field: string]: unknown };

export interface Translator {
  start(): Event[];
  chunk(chunk: Chunk): Event[];
  end(): Event[];
}

export function eventText(events: readonly Event[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

export async function translated(
  handler: Handler,
  { messages, tools, translator }: { messages: ChatMessage[]; tools: object[] | undefined; translator: Translator },
): Promise<Response> {
  const functions = tools?.map((tool) => ({ type: "function", function: tool }));
  const body = JSON.stringify({
    model: "mock",
    stream: true,
    thinking: { type: "disabled" },
    tools: functions,
    messages,
  });
  const response = await handler(new Request("http://mock.invalid/chat/completions", { method: "POST", body }));
  if (!response.ok) return response;
  const translate = (data: string): string => {
    if (data.startsWith('data: {"')) return eventText(translator.chunk(JSON.parse(data.slice("data: ".length))));
    // Broken JSON stays broken.
    return data.startsWith("data: {") ? `${data}\n\n` : eventText([{ type: "ping" }]);
  };
  let pending = "";
  const stream = new TransformStream<string, string>({
    start: (stream) => stream.enqueue(eventText(translator.start())),
    transform(text, stream) {
      const parts = (pending + text).split("\n\n");
      pending = parts.pop()!;
      for (const part of parts) stream.enqueue(translate(part));
    },
    flush: (stream) => stream.enqueue(eventText(translator.end())),
  });
  const text = response.body!.pipeThrough(new TextDecoderStream()).pipeThrough(stream);
  return new Response(text.pipeThrough(new TextEncoderStream()), response);
}
