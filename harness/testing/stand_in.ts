import type { Handler } from "../models/transport.ts";
import type { ChatRequest } from "../models/protocols/chat_format.ts";

export interface StandIn extends AsyncDisposable {
  readonly url: string;
  readonly requests: {
    readonly text: string;
    readonly body: ChatRequest;
    readonly headers: Headers;
    readonly url: string;
  }[];
}

/** Serves `handler` over real HTTP on loopback, and records what it is sent. */
export function standIn(handler: Handler, hostname = "127.0.0.1"): StandIn {
  const requests: StandIn["requests"] = [];
  const stop = new AbortController();
  const server = Deno.serve({ hostname, port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const { url, method } = request;
    const headers = new Headers(request.headers);
    const text = await request.text();
    if (text) requests.push({ text, body: JSON.parse(text), headers, url });
    return await handler(new Request(url, { method, headers, ...text && { body: text } }));
  });
  return {
    url: `http://${hostname}:${server.addr.port}`,
    requests,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
}

/** A stream of these chunks, as server-sent events. */
export function events(...chunks: unknown[]): Response {
  const body = chunks.map((chunk) => `data: ${typeof chunk === "string" ? chunk : JSON.stringify(chunk)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

export function delta(delta: unknown, finish_reason: string | null = null): unknown {
  return { choices: [{ index: 0, delta, finish_reason }] };
}

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ error: { message } }, { status, headers });
}

/** A stream that sends `first`, and then `filler` every 20 ms for as long as it is read. */
export function endless(first: unknown, filler: string): Response {
  let timer: ReturnType<typeof setInterval>;
  const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
  const body = new ReadableStream({
    start(stream) {
      stream.enqueue(encode(`data: ${JSON.stringify(first)}\n\n`));
      timer = setInterval(() => filler && stream.enqueue(encode(filler)), 20);
    },
    cancel: () => clearInterval(timer),
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
