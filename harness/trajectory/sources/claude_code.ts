/** Claude Code: ~/.claude/projects/PROJECT/SESSION.jsonl. One reply spans several lines, each with its usage. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat, LogReader, OtherLogs } from "./format.ts";
import { type LogBuilder, type OpenCall, type Place, START } from "./log_builder.ts";

const BOOKKEEPING = new Set([
  ...["summary", "file-history-snapshot", "queue-operation", "last-prompt", "permission-mode", "mode", "cost-state"],
  ...["ai-title", "custom-title", "agent-name", "agent-setting", "pr-link", "tag", "worktree-state", "bridge-session"],
  ...["api-request", "api-request-route", "api-request-shape", "api-request-blob", "atis-latch", "tools-used"],
  "call-started",
]);

const RESUME_HOOK = "SessionStart:resume";
const REFUSAL = /^The user doesn't want to proceed.*the user said:\n([^]+)/;

export const claudeCode: LogFormat = {
  // What it prints with --output-format stream-json has `parent_tool_use_id`, and lacks the counts of the output.
  recognises: ({ type, message, attachment, uuid, sessionId, requestId, parent_tool_use_id }) =>
    (uuid ?? sessionId ?? requestId) !== undefined && parent_tool_use_id === undefined &&
    (type === "attachment"
      ? fieldsOf(attachment).type === "model_call"
      : (type === "user" || type === "assistant") && isMapping(message) &&
        ("content" in message || "usage" in message)),
  reader: (log, others) => new ClaudeCodeLog(log, others),
  identify(head, path) {
    const id = /[/\\]agent-([\w-]+)\.jsonl/.exec(path)?.[1] ??
      /^[^\n]*"isSidechain": ?true[^\n]*?"agentId": ?"([\w-]+)"/.exec(head)?.[1];
    return id ? { id } : undefined;
  },
  ownerOf: (path) => /^(.*)[/\\]subagents[/\\]model-calls[/\\]calls\.jsonl\.record$/.exec(path)?.[1]?.concat(".jsonl"),
};

interface Reply extends OpenCall {
  readonly id: unknown;
  /** Its counts of the prompt, which every line repeats. */
  prompt: string;
  readonly hasRequestId: boolean;
  readonly timestamp: unknown;
  /** The length of the history at its latest line. */
  position: number;
}

class ClaudeCodeLog implements LogReader {
  /** By `uuid`: the place after that record, and the position of the message that it is part of. */
  readonly #places = new Map<unknown, Place & { start: number }>();
  readonly #replies = new Map<unknown, Reply[]>();
  readonly #sought = new Set<string>();
  #hasLinks = false;
  #version: unknown;
  /** Whether the user's latest message has been answered. */
  #isAnswered = true;
  /** Of the latest request in the file of side calls. */
  #sideModel: string | undefined;

  constructor(readonly log: LogBuilder, readonly others: OtherLogs) {}

  read(record: Fields): boolean {
    const { log } = this;
    const { type, uuid, parentUuid } = record;
    if (type === "progress") return this.#readProgress(fieldsOf(record.data));
    if (BOOKKEEPING.has(type as string)) return true;
    if (this.#places.size === 0 && record.subtype === "compact_boundary") this.#readOriginal(record);
    log.project ??= stringOf(record.cwd);
    log.thread = record.isSidechain ? `subagent ${record.agentId ?? ""}` : "1";
    const isRepeat = uuid !== undefined && this.#places.has(uuid);
    // A later message with no parent is the first one, edited.
    const after = parentUuid === null && this.#hasLinks ? START : this.#places.get(parentUuid);
    this.#hasLinks ||= typeof parentUuid === "string";
    if (!isRepeat && this.#showsRestart(record)) log.noteChange("restart");
    let start = log.trajectory.history.length;
    if (type === "assistant") start = this.#readReply(record, { isRepeat })?.call.position ?? start;
    else if (isRepeat) return true;
    else if (type === "user") this.#readUser(record, after);
    else if (type === "system") this.#readSystem(record);
    else if (type === "attachment") this.#readAttachment(record);
    else return false;
    const { hashes, length, position, rewrites } = log.place;
    if (uuid !== undefined && !isRepeat) this.#places.set(uuid, { hashes, length, position, rewrites, start });
    return true;
  }

  /**
   * A copy of a reply keeps its message id and its counts, and may have a new request id. A relay can give all replies one
   * message id, and then the time tells them apart.
   */
  finish(): void {
    for (const same of this.#replies.values()) {
      for (const { identity, id, prompt, hasRequestId, timestamp } of same) {
        identity.keys.push(`${id} ${prompt} ${hasRequestId && same.length === 1 ? "" : timestamp}`);
      }
    }
  }

  #showsRestart({ version, message, attachment }: Fields): boolean {
    const isUpdated = version !== undefined && version !== (this.#version ?? version);
    this.#version = version ?? this.#version;
    const { content } = fieldsOf(message);
    const hasExited = typeof content === "string" && content.startsWith("<command-name>/exit<");
    return isUpdated || hasExited || fieldsOf(attachment).hookName === RESUME_HOOK;
  }

  /** A fork starts with a copy of the latest compaction, and does not always name the log that has the rest. */
  #readOriginal({ uuid, timestamp }: Fields): void {
    if (typeof uuid !== "string" || this.#sought.has(uuid)) return;
    this.#sought.add(uuid);
    for (const record of this.others.recordsBefore?.({ uuid, time: timeOf(timestamp) ?? 0 }) ?? []) this.read(record);
  }

  #readReply(record: Fields, { isRepeat = false, isSubagent = false }): Reply | undefined {
    const { log } = this;
    const message = fieldsOf(record.message);
    // An error that Claude Code wrote itself.
    if (message.model === "<synthetic>") return undefined;
    const reply = this.#replyFor(record, { isRepeat, isSubagent });
    if (isMapping(message.usage)) {
      const usage = { cache_read_input_tokens: 0, ...message.usage };
      log.setUsage(reply, { usage, model: stringOf(message.model), at: timeOf(record.timestamp) });
    }
    const reason = fieldsOf(fieldsOf(message.diagnostics).cache_miss_reason).type;
    if (reason === "tools_changed" || reason === "system_changed") reply.call.missReason = "tools or system prompt";
    if (isRepeat) return reply;
    if (!isSubagent && !record.isSidechain) this.#isAnswered = true;
    log.addText(reply, contentOf(message.content));
    for (const { type, id, name, input, thinking } of mappingsIn(message.content)) {
      const isNew = type === "tool_use" && !reply.message.calls.some((call) => call.id === id);
      if (isNew) log.addToolCall(reply, { id, name, input });
      if (isNew && name === "ToolSearch") log.noteChange("tools loaded");
      if (type === "thinking") log.addReasoning(reply, stringOf(thinking) ?? "");
    }
    return reply;
  }

  /** A line goes on from an earlier one with its id, if it has the same prompt or nothing came between them. */
  #replyFor(record: Fields, { isRepeat, isSubagent }: { isRepeat: boolean; isSubagent: boolean }): Reply {
    const { log } = this;
    const { id = record.uuid, usage } = fieldsOf(record.message);
    const counts = fieldsOf(usage);
    const prompt = `${counts.input_tokens} ${counts.cache_read_input_tokens} ${counts.cache_creation_input_tokens}`;
    if (!this.#replies.has(id)) this.#replies.set(id, []);
    const same = this.#replies.get(id)!;
    const last = same.at(-1);
    const follows = last?.position === log.trajectory.history.length && last.call.thread === log.thread && !isSubagent;
    // A copy that a fork kept has counts of 0.
    const hasNoCounts = !counts.input_tokens && !counts.cache_read_input_tokens && !counts.cache_creation_input_tokens;
    const isNewTurn = !isRepeat && !record.requestId && last?.call.turn !== log.trajectory.turns.length;
    let reply = follows
      ? last
      : isNewTurn
      ? undefined
      : same.findLast((other) => hasNoCounts || other.prompt === prompt);
    if (!reply) {
      const open = isSubagent ? log.startCall("subagent") : log.startReply();
      const { call, message, identity } = open;
      const { timestamp, requestId } = record;
      reply = { call, message, identity, id, prompt, hasRequestId: !!requestId, timestamp, position: 0 };
      same.push(reply);
      if (!isMapping(usage)) log.uncounted++;
    }
    if (!hasNoCounts) reply.prompt = prompt;
    reply.position = log.trajectory.history.length;
    return reply;
  }

  /** Older versions repeat a subagent's calls here. Its own file has more of their output tokens, so that one counts. */
  #readProgress({ message, agentId, hookName }: Fields): boolean {
    if (hookName === RESUME_HOOK) {
      this.log.thread = "1";
      this.log.noteChange("restart");
    }
    const record = fieldsOf(message);
    if (record.type !== "assistant" || this.others.has(String(agentId))) return true;
    this.log.thread = `subagent ${agentId ?? ""}`;
    this.#readReply(record, { isSubagent: true });
    return true;
  }

  #readUser(record: Fields, after: Place | undefined): void {
    const { log } = this;
    const { content } = fieldsOf(record.message);
    const text = contentOf(content);
    if (record.isCompactSummary) {
      // Older versions write no boundary before the summary.
      if (!log.compaction) log.compact({ key: String(record.uuid), at: timeOf(record.timestamp) });
      return log.addSummary(text);
    }
    if (text && !record.isSidechain) this.#readThinking(record);
    const origin = fieldsOf(record.origin).kind ?? "human";
    const isUser = !record.isMeta && !record.isSidechain && origin === "human";
    for (const { type, tool_use_id: id, content: result, is_error: isError } of mappingsIn(content)) {
      if (type !== "tool_result") continue;
      log.result({ id, text: contentOf(result), ok: !isError });
      // What the user typed when they refused the call.
      if (isError && isUser) log.user(REFUSAL.exec(contentOf(result))?.[1] ?? "");
    }
    for (const answer of isUser ? typedAnswers(fieldsOf(record.toolUseResult)) : []) log.user(answer);
    if (isUser && text) log.user(text, { after });
    else log.note(text);
  }

  /** Older versions log the setting with a typed message. One from a skill, a command or a notice went without it. */
  #readThinking({ thinkingMetadata }: Fields): void {
    if (thinkingMetadata || this.#isAnswered) this.log.setThinking(thinkingMetadata);
    this.#isAnswered = false;
  }

  #readSystem({ subtype, compactMetadata, uuid, logicalParentUuid, timestamp }: Fields): void {
    if (subtype === "microcompact_boundary") this.log.noteClearing();
    if (subtype !== "compact_boundary") return;
    const { preTokens, preservedSegment, messagesSummarized } = fieldsOf(compactMetadata);
    // A compaction of only the latest messages also follows an earlier one, and the user did not go back.
    if (messagesSummarized === undefined) this.log.goOnFrom(this.#places.get(logicalParentUuid));
    this.log.compact({
      key: String(uuid ?? timestamp),
      at: timeOf(timestamp),
      tokensBefore: countOf(preTokens) || undefined,
      keptFrom: this.#places.get(fieldsOf(preservedSegment).headUuid)?.start,
    });
  }

  #readAttachment({ attachment, rendered, isSidechain, timestamp }: Fields): void {
    const { log } = this;
    const { type, prompt, commandMode = "prompt", source, sent, came, content } = fieldsOf(attachment);
    // What the user types while the agent works.
    if (type === "queued_command" && commandMode === "prompt" && !isSidechain) return log.user(contentOf(prompt));
    if (type !== "model_call") {
      const sentTexts = mappingsIn(rendered).map(({ content }) => contentOf(content));
      const hookTexts = type === "hook_additional_context" && Array.isArray(content) ? content : [];
      return log.note((sentTexts.length > 0 ? sentTexts : hookTexts).join("\n"));
    }
    this.#sideModel = stringOf(fieldsOf(sent).model) ?? this.#sideModel;
    const { usage, requestId, model } = fieldsOf(came);
    if (!isMapping(usage)) return;
    const call = source === "compact" ? log.startCall("summary") : log.startCall("side", String(source));
    const key = `${requestId} ${usage.input_tokens} ${timestamp}`;
    log.setUsage(call, { key, usage, model: stringOf(model) ?? this.#sideModel, at: timeOf(timestamp) });
  }
}

/** The answers to the agent's questions that the user wrote, and did not pick. */
function typedAnswers({ questions, answers }: Fields): string[] {
  if (!isMapping(answers)) return [];
  const labels = mappingsIn(questions).flatMap(({ options }) => mappingsIn(options).map(({ label }) => String(label)));
  const isPicked = (answer: string): boolean =>
    labels.includes(answer) || answer.split(", ").every((part) => labels.includes(part));
  return Object.values(answers).filter((answer) => typeof answer === "string").filter((answer) => !isPicked(answer));
}
