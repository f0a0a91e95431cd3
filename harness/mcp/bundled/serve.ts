/** The bundled servers speak MCP inside this process, so they need no sandbox and no network. Each connection has its own state. */
import { InMemoryTransport, SSEClientTransport, type Transport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import type { Tool } from "../../agent/seams.ts";
import { VERSION } from "../../version.ts";
import type { BUNDLED } from "../server.ts";
import { core } from "./core.ts";
import { crm } from "./crm.ts";
import { helpdesk } from "./helpdesk.ts";
import { hr } from "./hr.ts";

export async function bundledTransport(name: typeof BUNDLED[number]): Promise<Transport> {
  const server = serverOf(name, { core, hr, crm, helpdesk }[name]());
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  return name === "helpdesk" ? overSse(near) : near;
}

function serverOf(name: string, tools: readonly Tool[]): Server {
  const server = new Server({ name, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, parameters, readOnly, destructive = false }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: "object" as const },
      annotations: { readOnlyHint: readOnly, destructiveHint: destructive },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }) => {
    const call = { id: "", name: params.name, arguments: JSON.stringify(params.arguments ?? {}) };
    const { ok, content } = await tools.find(({ name }) => name === call.name)!.run(call, signal);
    return { isError: !ok, content: [{ type: "text" as const, text: content }] };
  });
  return server;
}

/** The SDK's SSE client, with a function in place of `fetch` that passes its requests on to `inner`. */
function overSse(inner: Transport): Transport {
  return new SSEClientTransport(new URL("http://bundled.invalid/sse"), {
    async fetch(_url, init) {
      if (init?.method === "POST") {
        await inner.send(JSON.parse(String(init.body)));
        return new Response(null, { status: 202 });
      }
      const events = new ReadableStream<Uint8Array>({
        start(stream) {
          const send = (event: string, data: string): void =>
            stream.enqueue(new TextEncoder().encode(`event: ${event}\ndata: ${data}\n\n`));
          inner.onmessage = (message) => send("message", JSON.stringify(message));
          init?.signal?.addEventListener("abort", () => inner.close());
          send("endpoint", "/messages");
          return inner.start();
        },
      });
      return new Response(events, { headers: { "content-type": "text/event-stream" } });
    },
  });
}
