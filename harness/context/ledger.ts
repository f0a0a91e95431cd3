/** A record of the work, made by code from the messages, so that it costs no model call and invents nothing. */
import { argumentsOf, type Message, type ToolCall, type UserMessage } from "../agent/messages.ts";
import { filesIn } from "../compaction/past.ts";
import { brief } from "../text/shorten.ts";

const MAX_LINES = 24;
const MAX_FILES = 40;

export function isLedger(message: Message): boolean {
  return message.role === "user" && message.kind === "ledger";
}

/** What these steps did, and what the agent said, without the results. */
export function ledgerOf(steps: readonly Message[]): UserMessage {
  const failed = failedCalls(steps);
  const lines = steps.flatMap((message) => {
    if (message.role !== "assistant") return [];
    const calls = message.calls.map((call) => `${describe(call)}${failed.has(call) ? " (failed)" : ""}`).join("; ");
    const said = brief(message.content, calls ? 120 : 500);
    return calls ? [`- ${said && `"${said}" `}${brief(calls, 400)}`] : said ? [`- You answered: ${said}`] : [];
  });
  const skipped = lines.length > MAX_LINES ? [`- ${lines.length - MAX_LINES} earlier steps`] : [];
  const title = "[Your steps here. Their results were removed: call a tool again if you need one.]";
  return { role: "user", kind: "ledger", content: [title, ...skipped, ...lines.slice(-MAX_LINES)].join("\n") };
}

/** One short entry in place of all the ledgers: the files that the history has written, the latest last. */
export function foldedLedger(history: readonly Message[]): UserMessage {
  const paths = filesIn(history).changed.map((path) => brief(path, 80)).reverse();
  const list = `${paths.length > MAX_FILES ? "…, " : ""}${paths.slice(-MAX_FILES).join(", ") || "none"}`;
  return { role: "user", kind: "ledger", content: `[Your earlier steps were removed. Files that you wrote: ${list}]` };
}

function failedCalls(messages: readonly Message[]): Set<ToolCall | undefined> {
  const failed = new Set<ToolCall | undefined>();
  let calls: readonly ToolCall[] = [];
  for (const message of messages) {
    if (message.role === "assistant") calls = message.calls;
    if (message.role === "tool" && !message.ok) failed.add(calls.find(({ id }) => id === message.callId));
  }
  return failed;
}

function describe(call: ToolCall): string {
  const args = argumentsOf(call) ?? {};
  return `${call.name} ${brief(String(args.path ?? Object.values(args)[0] ?? ""), 60)}`.trim();
}
