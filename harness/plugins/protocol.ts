/** What a plugin is told and may ask for, as plain data. It is the same for a module and for a command. */
import { z } from "zod";
import { callsIn, type Message, pairingFault, type ToolCall } from "../agent/messages.ts";
import { type Rewrite, TurnStopped } from "../agent/seams.ts";
import type { ExtensionContext, StrategyContext } from "../context/strategy.ts";
import { mainIssue, plainIssue } from "../input/schema.ts";
import { textOf } from "../sandbox/files.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { brief } from "../text/shorten.ts";
import type { Manifest } from "./manifest.ts";

export const MAX_REQUESTS = 100;
export const SECONDS = 5;

/** Calls one of a plugin's exports for one episode, and gives what it returned. */
export type Invoke = (input: Record<string, unknown>, signal: AbortSignal) => Promise<unknown>;

export function pluginFault({ name }: Manifest, what: string): TurnStopped {
  return new TurnStopped("plugin_error", `The plugin ${name} ${brief(what, 500)}`);
}

/** `value`, which came from a plugin, as `schema` types it. */
export function fromPlugin<T>(value: unknown, { schema, manifest }: { schema: z.ZodType<T>; manifest: Manifest }): T {
  const result = schema.safeParse(value, { error: plainIssue });
  if (result.success) return result.data;
  const { path, message } = mainIssue(result.error.issues);
  throw pluginFault(manifest, `gave a value of the wrong shape: ${path.join(".")} ${message}`);
}

const content = z.string().transform((text) => text.toWellFormed());
const messages = z.array(z.discriminatedUnion("role", [
  z.object({ role: z.literal("system"), content }),
  z.object({ role: z.literal("user"), content }),
  z.object({
    role: z.literal("assistant"),
    content,
    reasoning: content.default(""),
    calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })).default([]),
  }),
  z.object({ role: z.literal("tool"), callId: z.string(), content, ok: z.boolean().default(true) }),
])).min(1, "is empty");

const request = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ask"), messages }),
  z.object({ type: z.literal("list_files") }),
  z.object({ type: z.literal("read_file"), path: z.string() }),
  z.object({ type: z.literal("write_file"), path: z.string(), content }),
]);
const NEEDS = {
  ask: "model",
  list_files: "read_workspace",
  read_file: "read_workspace",
  write_file: "write_workspace",
} as const;

/** Does what a plugin asks, if its manifest declares that. `place` is where in its code it asked. */
export async function serve(
  asked: unknown,
  { manifest, context, signal, place = "" }: {
    manifest: Manifest;
    context: ExtensionContext;
    signal: AbortSignal;
    place?: string;
  },
): Promise<{ value: unknown } | { error: string }> {
  const wanted = fromPlugin(asked, { schema: request, manifest });
  if (!manifest.permissions.includes(NEEDS[wanted.type])) {
    throw pluginFault(
      manifest,
      `was refused ${wanted.type}${place}: add "${NEEDS[wanted.type]}" to the permissions in its plugin.yaml`,
    );
  }
  const { workspace } = context;
  try {
    if (wanted.type === "list_files") return { value: workspace.list("") };
    if (wanted.type === "read_file") return { value: textOf(workspace.read(wanted.path)) };
    if (wanted.type === "write_file") {
      return { value: workspace.write(wanted.path, new TextEncoder().encode(wanted.content)) ?? null };
    }
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
  const fault = pairingFault(wanted.messages);
  if (fault) throw pluginFault(manifest, `asked the model${place} with messages in which ${fault}`);
  const reply = await context.ask(wanted.messages, signal);
  return { value: { content: reply.message.content, cutOff: reply.cutOff } };
}

type Conversation = { readonly history: readonly Message[]; readonly view: readonly Message[] };

/** Without the provider's own fields. */
function plainCall({ id, name, arguments: text }: ToolCall): ToolCall {
  return { id, name, arguments: text };
}

export function strategyInput({ history, view }: Conversation, context: StrategyContext): Record<string, unknown> {
  const counted = (message: Message): unknown => ({
    ...message,
    ...message.role === "assistant" && { calls: message.calls.map(plainCall) },
    opaque: undefined,
    hiddenTokens: undefined,
    tokens: context.tokens([message]),
  });
  const { budget, shrinkTo, keepSteps } = context;
  return {
    view: view.map(counted),
    history: history.map(counted),
    size: context.size(view),
    budget,
    shrinkTo,
    keepSteps,
  };
}

/** The plugin's new view, with each message that it left unchanged as the original again. Nothing if it is the same view. */
export function rewriteFrom(
  value: unknown,
  { conversation, manifest }: { conversation: Conversation; manifest: Manifest },
): Rewrite | undefined {
  if (value === null || value === undefined) return undefined;
  const identity = (m: Message): string =>
    JSON.stringify([
      m.role,
      m.content,
      m.role === "tool" && m.callId,
      m.role === "assistant" && [m.reasoning, m.calls.map(plainCall)],
    ]);
  const known = new Map([...conversation.history, ...conversation.view].map((message) => [identity(message), message]));
  const callIdentity = (call: ToolCall): string => JSON.stringify(plainCall(call));
  const calls = callsIn([...known.values()]);
  const knownCalls = new Map(calls.filter(({ opaque }) => opaque).map((call) => [callIdentity(call), call]));
  const rewritten = (message: Message): Message => {
    if (message.role === "user") return { ...message, kind: "summary" };
    if (message.role !== "assistant") return message;
    return { ...message, calls: message.calls.map((call) => knownCalls.get(callIdentity(call)) ?? call) };
  };
  const view = fromPlugin(value, { schema: messages, manifest })
    .map((message) => known.get(identity(message)) ?? rewritten(message));
  const same = view.length === conversation.view.length &&
    view.every((m, index) => identity(m) === identity(conversation.view[index]!));
  return same ? undefined : { view, cause: manifest.name };
}
