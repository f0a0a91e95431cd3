/** Opening a connection to an MCP server, and saying why one failed. */
import {
  Client,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool as McpTool,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf, UsageError } from "../input/errors.ts";
import { connectionFailure } from "../network/failures.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { WorkingCopy } from "../sandbox/workspace_copy.ts";
import { errorWithoutKeys } from "../text/masking.ts";
import { brief } from "../text/shorten.ts";
import { VERSION } from "../version.ts";
import type { McpServer } from "./server.ts";
import { sandboxedStdio } from "./stdio.ts";
import { acceptLooseSchemas } from "./tool_list.ts";

export interface Host {
  readonly sandboxes: Sandboxes;
  notice(kind: string, detail: string): void;
  onEnd(cleanUp: () => unknown): void;
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
}

export interface Connection {
  readonly client: Client;
  readonly tools: readonly McpTool[];
  /** Why a request failed, with no key in it. */
  causeOf(error: unknown): string;
  /** Where a server that we have started works. */
  readonly copy: WorkingCopy | undefined;
}

const GOODBYE_SECONDS = 2;

class StartFailure extends UsageError {
  constructor(message: string, readonly isTimeout: boolean) {
    super(message);
  }
}

/** A server may quote the keys that it was given. */
export function keysOf({ sandboxes }: Host): string[] {
  return Object.values(sandboxes.options.passed ?? {});
}

/**
 * Tries `initialize` first, and negotiates a newer revision on a new connection only if that fails. The other order would
 * stall or end the many older servers that cannot take an unknown first request.
 */
export async function connect(server: McpServer, host: Host): Promise<Connection> {
  try {
    return await open(server, { host, mode: "legacy" });
  } catch (first) {
    if (!(first instanceof StartFailure) || first.isTimeout) throw first;
    return await open(server, { host, mode: "auto" }).catch((second) => {
      host.signal.throwIfAborted();
      throw /protocol version/i.test(first.message) ? second : first;
    });
  }
}

async function open(server: McpServer, { host, mode }: { host: Host; mode: "legacy" | "auto" }): Promise<Connection> {
  const { name, seconds } = server;
  const client = new Client({ name: "harnesslab", version: VERSION }, { versionNegotiation: { mode } });
  let exit: string | undefined;
  const copy = await workingCopyFor(server, host);
  const transport = await transportTo(server, { host, copy, onExit: (reason) => exit = `it ended (${reason})` });
  const end = (): Promise<void> => close(transport).finally(() => copy?.remove());
  const causeOf = (error: unknown): string => {
    if (isTimeout(error)) return `it gave no answer within ${seconds} s`;
    const failure = "url" in server ? connectionFailure(new URL(server.url), error) : undefined;
    return brief(errorWithoutKeys(exit ?? failure?.reason ?? messageOf(error), keysOf(host)), 420);
  };
  const listTools = async (): Promise<McpTool[]> => {
    const timeout = seconds * 1000;
    await client.connect(transport, { timeout });
    acceptLooseSchemas(transport);
    return (await client.listTools(undefined, { timeout })).tools;
  };

  try {
    const tools = await within(listTools(), { seconds, signal: host.signal });
    host.onEnd(end);
    return { client, tools, causeOf, copy };
  } catch (error) {
    const hint = /no such file|not found|cannot find/i.test(exit ?? "")
      ? ".\nIt sees only the workspace and /usr. Bring its files in with mounts or setup"
      : "";
    const message = `The MCP server "${name}" did not start: ${causeOf(error)}${hint}`;
    await end();
    host.signal.throwIfAborted();
    throw new StartFailure(message, isTimeout(error));
  }
}

async function workingCopyFor(server: McpServer, { workspace, sandboxes }: Host): Promise<WorkingCopy | undefined> {
  if (!("command" in server)) return undefined;
  const copy = new WorkingCopy(workspace, { shell: await sandboxes.shell(server.environment), sandboxes });
  try {
    await copy.send();
  } catch (error) {
    copy.remove();
    throw error;
  }
  return copy;
}

async function transportTo(
  server: McpServer,
  { host, copy, onExit }: { host: Host; copy: WorkingCopy | undefined; onExit(reason: string): void },
): Promise<Transport> {
  if ("bundled" in server) return (await import("./bundled/serve.ts")).bundledTransport(server.bundled);
  if ("command" in server) {
    const shell = await host.sandboxes.shell(server.environment);
    return sandboxedStdio(shell, {
      script: server.command,
      workspace: copy!.folder,
      keys: keysOf(host),
      onExit,
    });
  }
  const Remote = server.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(server.url), { requestInit: { headers: server.headers } }) as Transport;
}

async function close(transport: Transport): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) {
    await within(transport.terminateSession(), { seconds: GOODBYE_SECONDS }).catch(() => {});
  }
  await transport.close();
}

function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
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
