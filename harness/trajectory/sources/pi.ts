/** pi and OpenClaw: ~/.pi/agent/sessions/--FOLDER--/*.jsonl. Version 1 is a list, and later versions are trees. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { RESTORED_TAG } from "../../text/typed_text.ts";
import { CACHE_WARMING } from "../steps.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder, OpenCall, Place } from "./log_builder.ts";

const ENTRY_TYPES = [
  ...["session", "message", "custom_message", "compaction", "branch_summary", "usage"],
  ...["model_change", "thinking_level_change", "custom", "label", "session_info", "context_edit"],
];

export const pi: LogFormat = {
  recognises: ({ type, message }) => type === "message" && "cacheRead" in fieldsOf(fieldsOf(message).usage),
  reader(log) {
    /** By an entry's id, and for version 1 by its index. */
    const before = new Map<unknown, Place>();
    const after = new Map<unknown, Place>();
    const entriesAt = new Map<string, number>();
    let model: string | undefined;
    const read = (entry: Fields): boolean => {
      const { type, id = before.size, timestamp } = entry;
      const message = fieldsOf(entry.message);
      const at = timeOf(timestamp);
      if (type === "session") entriesAt.clear();
      if (before.has(id)) return true;
      // A fork copies entries with their times. Those of version 1 get new ids when pi opens their file.
      const times = `${timestamp ?? entry.id} ${message.timestamp}`;
      entriesAt.set(times, (entriesAt.get(times) ?? 0) + 1);
      const key = `pi ${times} ${entriesAt.get(times)}`;
      before.set(id, log.place);
      model = stringOf(message.model) ?? model;
      const count = (open: OpenCall, { usage, model: own }: Fields, part = 0): void => {
        const logged = { usage: usageIn(fieldsOf(usage)), model: stringOf(own) ?? model, at };
        log.setUsage(open, {
          ...logged,
          key: `${key} ${part} ${logged.usage.input_tokens} ${logged.usage.output_tokens}`,
        });
      };
      if (type === "session") log.project ??= stringOf(entry.cwd);
      if (type === "thinking_level_change") log.setThinking(entry.thinkingLevel);
      if (type === "context_edit") log.noteChange("edit");
      if (isMapping(entry.usage)) {
        const purpose = entry.kind === CACHE_WARMING ? CACHE_WARMING : String(type);
        count(type === "compaction" ? log.startCall("summary") : log.startCall("side", purpose), entry);
      }
      if (type === "compaction") {
        log.goOnFrom(after.get(entry.parentId));
        const keptFrom = before.get(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex)?.position;
        log.compact({ key, at, tokensBefore: countOf(entry.tokensBefore) || undefined, keptFrom });
        log.addSummary(stringOf(entry.summary) ?? "");
      } else if (type === "branch_summary") {
        log.rewind(after.get(entry.parentId));
        log.note(contentOf(entry.summary));
      } else if (type === "custom_message") log.note(contentOf(entry.content));
      else if (entry.customType === RESTORED_TAG) log.note(contentOf(fieldsOf(entry.data).text));
      else if (message.role === "user") log.user(contentOf(message.content), { after: after.get(entry.parentId) });
      else if (message.role === "assistant") count(readReply(message, log), message);
      else if (message.role === "toolResult") {
        log.result({ id: message.toolCallId, text: contentOf(message.content), ok: !message.isError });
        subagentReplies(message).forEach((reply, index) => count(log.startCall("subagent"), reply, index));
      } else if (message.role === "bashExecution" && !message.excludeFromContext) {
        log.note(`Ran \`${message.command}\`\n${message.output}`);
      }
      after.set(id, log.place);
      return ENTRY_TYPES.includes(String(type));
    };
    return { read };
  },
};

function readReply({ content }: Fields, log: LogBuilder): OpenCall {
  const open = log.startReply();
  log.addText(open, contentOf(content));
  for (const { type, id, name, arguments: input, thinking } of mappingsIn(content)) {
    if (type === "toolCall") log.addToolCall(open, { id, name, input });
    if (type === "thinking") log.addReasoning(open, stringOf(thinking) ?? "");
  }
  return open;
}

/** pi's own subagent extension writes no file. Its calls are in the details of its result. */
function subagentReplies({ details }: Fields): Fields[] {
  const messages = mappingsIn(fieldsOf(details).results).flatMap(({ messages }) => mappingsIn(messages));
  return messages.filter(({ role, usage }) => role === "assistant" && isMapping(usage));
}

/** As at Anthropic, `input` leaves out the cache. */
function usageIn({ input, output, cacheRead, cacheWrite, cacheWrite1h, cost }: Fields): Fields {
  return {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cacheRead ?? 0,
    cache_creation_input_tokens: cacheWrite,
    cache_creation: { ephemeral_1h_input_tokens: cacheWrite1h },
    cost: fieldsOf(cost).total,
  };
}
