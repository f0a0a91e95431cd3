/** pi and OpenClaw: ~/.pi/agent/sessions/--FOLDER--/*.jsonl. Version 1 is a list, and later versions are trees. */
import type { Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { billedOf, contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder, Place } from "./log_builder.ts";

const BOOKKEEPING = [
  "model_change",
  "thinking_level_change",
  "custom",
  "custom_message",
  "label",
  "session_info",
  "context_edit",
];

export const pi: LogFormat = {
  recognises: ({ type, cwd, message }) =>
    (type === "session" && typeof cwd === "string") ||
    (type === "message" && "cacheRead" in fieldsOf(fieldsOf(message).usage)),
  reader(log) {
    /** By an entry's id, and for version 1 by its index. */
    const before = new Map<unknown, Place>();
    const after = new Map<unknown, Place>();
    let model: string | undefined;
    return (entry) => {
      const { type, id = before.size, timestamp } = entry;
      const message = fieldsOf(entry.message);
      const at = timeOf(timestamp);
      // A fork copies entries with their times.
      const key = `pi ${timestamp} ${message.timestamp} ${entry.id}`;
      if (before.has(id)) return true;
      before.set(id, log.place);
      model = stringOf(message.model) ?? model;
      if (type === "session") log.project ??= stringOf(entry.cwd);
      if (isMapping(entry.usage)) {
        const usage = usageOf(entry.usage);
        if (usage) {
          log.addOtherCall(type === "compaction" ? "summary" : "side", {
            key,
            model: stringOf(entry.model) ?? model,
            usage,
            at,
          });
        }
      }
      if (type === "compaction") {
        const keptFrom = before.get(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex);
        log.compact({ key: `compaction ${key}`, at, tokensBefore: countOf(entry.tokensBefore) || undefined, keptFrom });
        log.addSummary(stringOf(entry.summary) ?? "");
      }
      if (type === "branch_summary") log.restart(after.get(entry.parentId));
      if (message.role === "user") log.user(contentOf(message.content), { after: after.get(entry.parentId) });
      if (message.role === "assistant") readReply(message, { log, key, at });
      after.set(id, log.place);
      return ["session", "message", "compaction", "branch_summary", "usage", ...BOOKKEEPING].includes(String(type));
    };
  },
};

function readReply(message: Fields, { log, key, at }: { log: LogBuilder; key: string; at: number | undefined }): void {
  const usage = usageOf(fieldsOf(message.usage));
  const call = log.startReply();
  if (usage) log.setUsage(call, { key: `${key} ${usage.prompt}`, model: stringOf(message.model), usage, at });
  log.addText(call, contentOf(message.content));
  for (const part of mappingsIn(message.content)) {
    if (part.type === "toolCall") log.addToolCall(call, { name: part.name, input: part.arguments });
  }
}

/** `input` leaves out the cache. Gives nothing for a request that was aborted before it used anything. */
function usageOf(usage: Fields): Usage | undefined {
  const cached = countOf(usage.cacheRead);
  const written = countOf(usage.cacheWrite);
  const prompt = countOf(usage.input) + cached + written;
  const output = countOf(usage.output);
  if (prompt + output === 0) return undefined;
  return {
    prompt,
    cached,
    written,
    written_1h: countOf(usage.cacheWrite1h),
    output,
    ...billedOf(fieldsOf(usage.cost).total),
  };
}
