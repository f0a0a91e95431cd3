/** Claude Code: ~/.claude/projects/PROJECT/SESSION.jsonl. One reply spans several lines, each with its usage. */
import type { Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder, OpenCall, Place } from "./log_builder.ts";

const BOOKKEEPING = new Set([
  ...["summary", "progress", "file-history-snapshot", "queue-operation", "last-prompt", "permission-mode", "mode"],
  ...["ai-title", "custom-title", "agent-name", "agent-setting", "pr-link", "tag", "worktree-state", "bridge-session"],
]);

const START: Place = { context: [], length: 0, position: 0 };

export const claudeCode: LogFormat = {
  recognises: (record) =>
    ["user", "assistant"].includes(String(record.type)) && isMapping(record.message) &&
    ("sessionId" in record || "uuid" in record || "requestId" in record),
  reader(log) {
    const places = new Map<unknown, Place>();
    const replies = new Map<string, OpenCall>();
    let hasLinks = false;
    return (record) => {
      const { type, uuid, parentUuid } = record;
      if (type === "progress") readProgress(record, log);
      if (BOOKKEEPING.has(String(type))) return true;
      log.project ??= stringOf(record.cwd);
      log.thread = record.isSidechain ? `subagent ${record.agentId ?? ""}` : "main";
      const isRepeat = uuid !== undefined && places.has(uuid);
      // A later message with no parent is the first one, edited.
      const after = parentUuid === null && hasLinks ? START : places.get(parentUuid);
      hasLinks ||= typeof parentUuid === "string";
      if (type === "assistant") readReply(record, { log, replies, isRepeat });
      else if (isRepeat) return true;
      else if (type === "user") readUser(record, { log, after });
      else if (type === "system") readSystem(record, { log, places });
      else if (type === "attachment") readAttachment(record, log);
      else return false;
      if (uuid !== undefined && !isRepeat) places.set(uuid, log.place);
      return true;
    };
  },
};

function readReply(
  record: Fields,
  { log, replies, isRepeat }: { log: LogBuilder; replies: Map<string, OpenCall>; isRepeat: boolean },
): void {
  const message = fieldsOf(record.message);
  // An error that Claude Code wrote itself.
  if (message.model === "<synthetic>") return;
  const key = keyOf(record);
  const usage = isMapping(message.usage) ? usageOf(message.usage) : undefined;
  if (!usage && !replies.has(key)) log.uncounted++;
  const call = replies.get(key) ?? log.startReply();
  replies.set(key, call);
  if (usage) log.setUsage(call, { key, usage, model: stringOf(message.model), at: timeOf(record.timestamp) });
  const reason = fieldsOf(fieldsOf(message.diagnostics).cache_miss_reason).type;
  if (reason === "tools_changed" || reason === "system_changed") {
    call.hints = { ...call.hints, missReason: "tools or system prompt" };
  }
  if (isRepeat) return;
  log.addText(call, contentOf(message.content));
  for (const { type, name, input } of mappingsIn(message.content)) {
    if (type === "tool_use") log.addToolCall(call, { name, input });
  }
}

function keyOf({ message, uuid, requestId }: Fields): string {
  return `${fieldsOf(message).id ?? uuid} ${requestId}`;
}

function readProgress({ data }: Fields, log: LogBuilder): void {
  const record = fieldsOf(fieldsOf(data).message);
  if (record.type === "assistant" && record.requestId) log.seen.mentioned.add(keyOf(record));
}

/** `input_tokens` leaves out what was read from the cache, or written to it. */
function usageOf(usage: Fields): Usage {
  const cached = countOf(usage.cache_read_input_tokens);
  const written = countOf(usage.cache_creation_input_tokens);
  const forAnHour = countOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens);
  const prompt = countOf(usage.input_tokens) + cached + written;
  return { prompt, cached, written, written_1h: Math.min(written, forAnHour), output: countOf(usage.output_tokens) };
}

function readUser(record: Fields, { log, after }: { log: LogBuilder; after: Place | undefined }): void {
  const { content } = fieldsOf(record.message);
  const text = contentOf(content);
  if (!record.isCompactSummary) {
    const isTyped = !record.isMeta && !record.isSidechain;
    const commandWords = /^<command-[^]*<command-args>([^]+)<\/command-args>/.exec(text)?.[1];
    if (text) log.user(commandWords ?? text, { isTyped, after });
    for (const reason of mappingsIn(content).flatMap(reasonForRefusal)) log.user(reason, { isTyped });
    return;
  }
  // Older versions write no boundary before the summary.
  if (!log.isCompacting) log.compact({ key: `compaction ${record.uuid}`, at: timeOf(record.timestamp) });
  log.addSummary(text);
}

/** What the user typed when they refused a tool call. */
function reasonForRefusal({ is_error: isError, content }: Fields): string[] {
  const reason = isError
    ? /^The user doesn't want to proceed.*the user said:\n([^]+)/.exec(contentOf(content))?.[1]
    : undefined;
  return reason ? [reason] : [];
}

function readSystem(record: Fields, { log, places }: { log: LogBuilder; places: ReadonlyMap<unknown, Place> }): void {
  if (record.subtype === "microcompact_boundary") log.noteClearing();
  if (record.subtype !== "compact_boundary") return;
  const { preTokens, preservedSegment } = fieldsOf(record.compactMetadata);
  const afterHead = places.get(fieldsOf(preservedSegment).headUuid);
  log.compact({
    key: `compaction ${record.uuid ?? record.timestamp}`,
    at: timeOf(record.timestamp),
    tokensBefore: countOf(preTokens) || undefined,
    keptFrom: afterHead && { ...afterHead, position: afterHead.position - 1 },
  });
}

/** What the user types while the agent works is stored as an attachment. */
function readAttachment(record: Fields, log: LogBuilder): void {
  const { type, prompt } = fieldsOf(record.attachment);
  if (type === "queued_command") log.user(contentOf(prompt), { isTyped: !record.isSidechain });
}
