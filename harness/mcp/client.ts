import { type CallToolResult, ProtocolError, type Tool as McpTool } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { ToolCall } from "../agent/messages.ts";
import type { Tool, ToolResult } from "../agent/seams.ts";
import { withoutKeys } from "../text/masking.ts";
import { forbiddenNulls, parseKeepingDigits } from "../tools/arguments.ts";
import { toolOf } from "../tools/tool.ts";
import { connect, type Host, keysOf } from "./connection.ts";
import type { McpServer } from "./server.ts";

/** The server checks the arguments. */
const ANYTHING = z.unknown();

/** Connects for one episode. A server that does not start throws `UsageError`; one that fails later gives observations. */
export async function toolsOfServer(server: McpServer, host: Host): Promise<Tool[]> {
  const { name, seconds } = server;
  const { client, tools, causeOf, copy } = await connect(server, host);
  const masked = (text: string): string => withoutKeys(text, keysOf(host));
  const timeout = seconds * 1000;

  const call = async (tool: McpTool, args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> => {
    try {
      await copy?.send();
      const answer = client.callTool({ name: tool.name, arguments: args }, { signal, timeout });
      const { ok, content } = resultOf(await answer.finally(() => copy?.receive()));
      return { ok, content: masked(content) };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ProtocolError) return { ok: false, content: `Error: ${masked(error.message)}` };
      host.notice("server_failed", `${name}: ${causeOf(error)}`);
      return {
        ok: false,
        content: `Error: The server ${name} failed: ${causeOf(error)}. The call may or may not have run.`,
      };
    }
  };
  return tools.map((tool) => {
    const { $schema: _, ...parameters } = tool.inputSchema;
    // As the protocol says, a tool that makes no claim is taken to be destructive.
    const { readOnlyHint: readOnly = false, destructiveHint = true } = tool.annotations ?? {};
    const description = tool.description ?? tool.title ?? "";
    const definition = {
      name: tool.name,
      description,
      parameters,
      readOnly,
      destructive: !readOnly && destructiveHint,
    };
    const leftOut = (args: Record<string, unknown>): string[] => forbiddenNulls(args, parameters);
    const run = (args: Record<string, unknown>, signal: AbortSignal, written: ToolCall): Promise<ToolResult> => {
      const exact = Object.entries(parseKeepingDigits(written.arguments.trim() || "{}"));
      return call(tool, Object.fromEntries(exact.filter(([key]) => Object.hasOwn(args, key))), signal);
    };
    return { ...toolOf({ ...definition, schema: ANYTHING, leftOut, run }), server: name };
  });
}

function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource") {
      return "text" in part.resource ? part.resource.text : `[${part.resource.uri}: not text]`;
    }
    return part.type === "resource_link" ? `[${part.name}: ${part.uri}]` : `[${part.mimeType}: not shown]`;
  });
  const text = parts.join("\n") || JSON.stringify(structuredContent) || "";
  return { ok: !isError, content: isError && !/^Error\b/.test(text) ? `Error: ${text}` : text };
}
