/** The `servers` of a task or a config. */
import { z } from "zod";
import { UsageError } from "../input/errors.ts";
import { isMapping } from "../input/mappings.ts";
import { byName, mapping, text, word } from "../input/schema.ts";
import { BUNDLED, type McpServer } from "../mcp/server.ts";
import { DEFAULT_LIMITS } from "../sandbox/environment.ts";
import { quoted } from "../sandbox/shell.ts";
import { filledIn, imageName, mountList, mountsOf, setupCommands, variables } from "./environment.ts";
import type { LoadOptions } from "./load_options.ts";

const SECONDS = 60;
const timeout = z.number().positive().max(86_400).optional().describe(
  "Seconds to start, and for one call. Default: 60.",
);

const localType = word(["stdio", "local"]).optional();
const remoteType = word(["http", "sse", "streamable-http", "streamable_http", "streamablehttp", "remote"]).optional();

const local = mapping({
  command: text.describe("Starts the server on stdio, in a sandbox, at the workspace's root."),
  args: z.array(z.union([z.number().transform(String), z.string()])).optional().describe(
    "Added to the command, each as one word.",
  ),
  type: localType,
  transport: localType,
  setup: setupCommands.optional(),
  image: imageName.optional(),
  env: variables.optional(),
  mounts: mountList.optional(),
  timeout,
});
const remote = mapping({
  url: text.regex(/^https?:\/\/[^\s/@]+(\/\S*)?$/i, "must start with http:// or https://, and hold no password")
    .refine((url) => URL.canParse(url), "is not a valid address").describe(
      "A server that is already running. serverUrl and httpUrl mean the same.",
    ),
  transport: remoteType.describe("sse is the legacy transport. The default and all others are Streamable HTTP."),
  type: remoteType.describe("The same as transport."),
  headers: byName(z.string().regex(/^[\w-]+$/), text).optional().describe(
    "Sent with each request. Write a key as ${NAME}, since a config is stored with the results. " +
      "http_headers means the same.",
  ),
  timeout,
}).refine(
  ({ type, transport }) => !type || !transport || (type === "sse") === (transport === "sse"),
  "has a type and a transport that differ. Keep one",
);

/** What other MCP clients call our keys. */
const OTHER_SPELLINGS = new Map([
  ["serverurl", "url"],
  ["httpurl", "url"],
  ["http_headers", "headers"],
  ["environment", "env"],
]);

function inOurSpelling(server: unknown): unknown {
  if (!isMapping(server)) return server;
  const entries = Object.entries(server).map(([key, value]) => {
    const ours = OTHER_SPELLINGS.get(key.toLowerCase());
    if (key === "command" && Array.isArray(value)) return [key, value.map((part) => quoted(String(part))).join(" ")];
    return [ours && !Object.hasOwn(server, ours) ? ours : key, value];
  });
  return Object.fromEntries(entries);
}

const server = z.preprocess(inOurSpelling, z.union([z.null(), remote, local]));
const bundled = z.array(word(BUNDLED)).transform((names) => Object.fromEntries(names.map((name) => [name, null])));
const named = byName(z.string().regex(/^[\w-]{1,30}$/), server, {
  error: ({ code }) => code === "invalid_key" ? "must be a name of up to 30 letters, digits, - and _" : undefined,
});
export const serversSchema = z.union([named, bundled])
  .describe(
    "MCP servers by name. A name with nothing after it is a bundled server. " +
      "An arm's takes the place of a task's of that name.",
  );
export type ServerSpecs = z.output<typeof named>;

export function serversOf(specs: ServerSpecs, options: LoadOptions & { folder: string; place: string }): McpServer[] {
  return Object.entries(specs).map(([name, spec]): McpServer => {
    const about = { name, seconds: spec?.timeout ?? SECONDS };
    if (!spec) {
      const bundled = BUNDLED.find((own) => own === name.toLowerCase());
      if (bundled) return { ...about, name: bundled, bundled };
      throw new UsageError(
        `${options.place}: the server "${name}" needs a command or a url. The bundled ones are: ${BUNDLED.join(", ")}`,
      );
    }
    if ("url" in spec) {
      return {
        ...about,
        url: spec.url,
        transport: (spec.transport ?? spec.type) === "sse" ? "sse" : "http",
        headers: filledIn(spec.headers ?? {}, options),
      };
    }
    const environment = {
      ...DEFAULT_LIMITS,
      image: spec.image,
      env: filledIn(spec.env ?? {}, options),
      mounts: spec.mounts ? mountsOf(spec.mounts, options) : [],
      setup: spec.setup && { script: spec.setup.join("\n"), files: new Map() },
    };
    return { ...about, command: [spec.command, ...spec.args?.map(quoted) ?? []].join(" "), environment };
  });
}
