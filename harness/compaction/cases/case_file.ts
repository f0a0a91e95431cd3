/** The cases of one conversation as a YAML file that a user can read, edit and commit. */
import { stringify } from "yaml";
import { z } from "zod";
import { argumentsOf, type Message, type ToolMessage } from "../../agent/messages.ts";
import { UsageError } from "../../input/errors.ts";
import { readUserFile } from "../../input/files.ts";
import { mapping, oneOrMore, text } from "../../input/schema.ts";
import { readYaml } from "../../input/yaml.ts";
import type { Case, CutConversation } from "./case.ts";

export const CASE_FILE = /\.case\.ya?ml$/i;

const HEADER = `# Cases for \`harnesslab recompact\`. Likely secrets are masked, but read it before you commit it.
# An arm fails if it loses an instruction under must_keep.\n`;
/** Far above a long conversation's text. */
const MAX_MIB = 64;

const call = mapping({
  tool: text,
  arguments: z.unknown().optional(),
  result: z.string().optional(),
  failed: z.boolean().optional(),
});
const entry = mapping({
  user: z.string().optional(),
  note: z.string().optional(),
  summary: z.string().optional(),
  assistant: z.string().optional(),
  calls: z.array(call).optional(),
}).refine(
  ({ user, note, summary, assistant, calls }) =>
    [user, note, summary, assistant ?? calls].filter((part) => part !== undefined).length === 1,
  "must have one of: user, note, summary, or assistant and its calls",
);
const caseFile = mapping({
  version: z.literal(1, "is not a version that this harnesslab reads. Upgrade it").optional(),
  agent: text.optional(),
  must_keep: oneOrMore(text).or(z.array(text)).optional(),
  cases: z.array(mapping({
    messages: z.array(entry),
    logged: z.array(entry).optional(),
    summary_hidden: z.boolean().optional(),
  })).min(1),
  after: z.array(entry).optional(),
});

type Entry = z.output<typeof entry>;

export function caseFileText({ agent, mustKeep, cases, after }: CutConversation): string {
  const written = cases.map(({ messages, logged }) => ({
    messages: entriesFor(messages),
    logged: logged && entriesFor(logged.messages),
    summary_hidden: logged?.isSummaryHidden || undefined,
  }));
  const file = { version: 1, agent, must_keep: mustKeep, cases: written, after: entriesFor(after) };
  return HEADER + stringify(file, { lineWidth: 0, aliasDuplicateObjects: false });
}

export function readCaseFile(path: string): CutConversation {
  const file = readYaml({ name: path, bytes: readUserFile(path), maxMiB: MAX_MIB }, caseFile);
  const cases = file.cases.map(({ messages, logged, summary_hidden = false }): Case => ({
    messages: messagesFor(messages),
    logged: logged && { messages: messagesFor(logged), isSummaryHidden: summary_hidden },
  }));
  if (cases.some(({ logged }) => !logged !== !cases[0]!.logged)) {
    throw new UsageError(`${path}: only some of its cases have "logged". Give it to all of them, or to none`);
  }
  return { agent: file.agent ?? "", mustKeep: file.must_keep ?? [], cases, after: messagesFor(file.after ?? []) };
}

/** In `messages`, each call's result follows it. */
function entriesFor(messages: readonly Message[]): Entry[] {
  return messages.flatMap((message, index): Entry[] => {
    if (message.role === "user") {
      return [{ [!message.kind ? "user" : message.kind === "summary" ? "summary" : "note"]: message.content }];
    }
    if (message.role !== "assistant") return [];
    const calls = message.calls.map((call, order) => {
      const { content, ok } = messages[index + 1 + order] as ToolMessage;
      const input = argumentsOf(call) ?? call.arguments;
      return { tool: call.name, arguments: input, result: content || undefined, failed: !ok || undefined };
    });
    return [{ assistant: message.content || undefined, calls: calls.length > 0 ? calls : undefined }];
  });
}

function messagesFor(entries: readonly Entry[]): Message[] {
  return entries.flatMap(({ user, note, summary, assistant = "", calls = [] }): Message[] => {
    if (user !== undefined) return [{ role: "user", content: user.trim() }];
    if (note !== undefined) return [{ role: "user", kind: "note", content: note }];
    if (summary !== undefined) return [{ role: "user", kind: "summary", content: summary }];
    const toolCalls = calls.map(({ tool, arguments: input = {} }, order) => ({
      id: String(order),
      name: tool,
      arguments: typeof input === "string" ? input : JSON.stringify(input),
    }));
    const results = calls.map(({ result = "", failed }, order): Message => ({
      role: "tool",
      callId: String(order),
      ok: !failed,
      content: result,
    }));
    return [{ role: "assistant", content: assistant, reasoning: "", calls: toolCalls }, ...results];
  });
}
