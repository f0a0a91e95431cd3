import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool as McpTool,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import type { ToolCall } from "../agent/messages.ts";
import type { Tool, ToolResult } from "../agent/seams.ts";
import type { ExtensionContext } from "../context/strategy.ts";
import { messageOf, UsageError } from "../input/errors.ts";
import { brief, withoutKeys } from "../input/text.ts";
import { connectionFailure } from "../network/failures.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { forbiddenNulls, parseKeepingDigits } from "../tools/arguments.ts";
import { toolOf } from "../tools/tool.ts";
import { VERSION } from "../version.ts";
import type { McpServer } from "./server.ts";
import { sandboxedStdio } from "./stdio.ts";
import { acceptLooseSchemas } from "./tool_list.ts";

export interface Host extends Pick<ExtensionContext, "sandboxes" | "notice" | "onEnd"> {
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
}

/** The server checks the arguments. */
const ANYTHING = z.unknown();
const GOODBYE_SECONDS = 2;

/** Connects for one episode. A server that does not start throws `UsageError`; one that fails later gives observations. */
export async function toolsOfServer(server: McpServer, host: Host): Promise<Tool[]> {
  const { name, seconds } = server;
  const client = new Client({ name: "harnesslab", version: VERSION });
  let exit: string | undefined;
  const transport = await transportTo(server, host, (reason) => exit = `it ended (${reason})`);
  host.onEnd(async () => {
    if (transport instanceof StreamableHTTPClientTransport) {
      await within(transport.terminateSession(), { seconds: GOODBYE_SECONDS }).catch(() => {});
    }
    await transport.close();
  });
  // A server may quote the key that it was given.
  const masked = (text: string): string => withoutKeys(text, Object.values(host.sandboxes.options.passed ?? {}));
  const causeOf = (error: unknown): string => {
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return `it gave no answer within ${seconds} s`;
    }
    const failure = "url" in server ? connectionFailure(new URL(server.url), error) : undefined;
    return brief(masked(exit ?? failure?.reason ?? messageOf(error)), 420);
  };

  const timeout = seconds * 1000;
  const listing = client.connect(transport, { timeout }).then(() => {
    acceptLooseSchemas(transport);
    return client.listTools(undefined, { timeout });
  });
  const { tools } = await within(listing, { seconds, signal: host.signal }).catch((error) => {
    host.signal.throwIfAborted();
    const hint = /no such file|not found|cannot find/i.test(exit ?? "")
      ? ".\nIt sees only the workspace and /usr. Bring its files in with mounts or setup"
      : "";
    throw new UsageError(`The MCP server "${name}" did not start: ${causeOf(error)}${hint}`);
  });

  const call = async (tool: McpTool, args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> => {
    try {
      const { ok, content } = resultOf(
        await client.callTool({ name: tool.name, arguments: args }, { signal, timeout }),
      );
      return { ok, content: masked(content) };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ProtocolError) return { ok: false, content: `Error: ${masked(error.message)}` };
      host.notice("server_failed", `${name}: ${causeOf(error)}`);
      return {
        ok: false,
        content: `Error: The server ${name} failed: ${causeOf(error)}. The call may or may not have run.`,
      };
    } finally {
      if ("command" in server) host.workspace.rescan();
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

async function transportTo(server: McpServer, host: Host, onExit: (reason: string) => void): Promise<Transport> {
  if ("bundled" in server) return (await import("./bundled/serve.ts")).bundledTransport(server.bundled);
  if ("command" in server) {
    const shell = await host.sandboxes.shell(server.environment);
    return sandboxedStdio(shell, { script: server.command, workspace: host.workspace.folder(), onExit });
  }
  const Remote = server.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(server.url), { requestInit: { headers: server.headers } }) as Transport;
}

/** The SDK limits each request, but not the opening of a stream. */
function within<T>(work: Promise<T>, { seconds, signal }: { seconds: number; signal?: AbortSignal }): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => settle(() => reject(new SdkError(SdkErrorCode.RequestTimeout, "Timed out")));
    const timer = setTimeout(stop, seconds * 1000);
    const settle = (end: () => void): void => (clearTimeout(timer), signal?.removeEventListener("abort", stop), end());
    signal?.addEventListener("abort", stop);
    work.then((value) => settle(() => resolve(value)), (error) => settle(() => reject(error)));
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
