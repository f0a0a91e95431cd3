import type { Handler } from "../models/client.ts";
import type { WireRequest } from "../models/wire.ts";

export interface StandIn extends AsyncDisposable {
  readonly url: string;
  readonly requests: { readonly text: string; readonly body: WireRequest; readonly headers: Headers }[];
}

/** Serves `handler` over real HTTP on loopback, and records what it is sent. */
export function standIn(handler: Handler, hostname = "127.0.0.1"): StandIn {
  const requests: StandIn["requests"] = [];
  const stop = new AbortController();
  const server = Deno.serve({ hostname, port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    const { url, method } = request;
    const headers = new Headers(request.headers);
    const text = await request.text();
    if (text) requests.push({ text, body: JSON.parse(text), headers });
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
