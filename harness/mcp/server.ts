import type { Environment } from "../sandbox/environment.ts";

export const BUNDLED = ["core", "hr", "crm", "helpdesk"] as const;

/** An MCP server, with nothing left to a default. */
export type McpServer =
  & {
    readonly name: string;
    /** The time that it may take to start, and for one call. */
    readonly seconds: number;
  }
  & (
    | { readonly bundled: typeof BUNDLED[number] }
    | { readonly command: string; readonly environment: Environment }
    | { readonly url: string; readonly transport: "http" | "sse"; readonly headers: Readonly<Record<string, string>> }
  );
