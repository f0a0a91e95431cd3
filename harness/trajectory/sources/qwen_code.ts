/** Qwen Code: ~/.qwen/projects/PROJECT/chats/SESSION.jsonl. Its telemetry records have every call, and a step is logged twice. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { messageAt } from "../trajectory.ts";
import { countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat, LogReader } from "./format.ts";
import { addToolCalls, callsIn, keptMessages, resultsIn, textIn } from "./google_parts.ts";
import type { LogBuilder, OpenCall, Place } from "./log_builder.ts";

export const qwenCode: LogFormat = {
  recognises: ({ type, uuid, message }) =>
    (type === "user" || type === "assistant") && typeof uuid === "string" && Array.isArray(fieldsOf(message).parts),
  reader: (log) => new QwenLog(log),
};

class QwenLog implements LogReader {
  readonly #places = new Map<unknown, Place>();
  #reply: OpenCall | undefined;
  /** The calls of the telemetry that no step has matched since the latest step. */
  #unmatched: OpenCall[] = [];

  constructor(readonly log: LogBuilder) {}

  read(record: Fields): boolean {
    const { log } = this;
    const { type, subtype, uuid, parentUuid } = record;
    const { parts } = fieldsOf(record.message);
    const payload = fieldsOf(record.systemPayload);
    log.project ??= stringOf(record.cwd);
    if (type === "assistant") this.#readReply(record);
    else if (type === "tool_result") resultsIn(parts).forEach((result) => log.result(result));
    else if (type === "user") {
      const isUser = !record.isSidechain && (record.provenance ?? "real_user") === "real_user";
      const typed = isUser ? typedText(stringOf(payload.displayText) ?? textIn(parts)) : "";
      log.user(textIn(parts), { typed, after: this.#places.get(parentUuid) });
    } else if (subtype === "ui_telemetry") this.#readTelemetry(fieldsOf(payload.uiEvent), record);
    else if (subtype === "chat_compression") this.#readCompaction(payload, record);
    else if (subtype === "rewind") log.rewind(this.#places.get(parentUuid));
    if (type !== "assistant") this.#reply = undefined;
    this.#places.set(uuid, log.place);
    return ["user", "assistant", "tool_result", "system"].includes(String(type));
  }

  /** A subagent's reply can span two records, of which the first has the usage. */
  #readReply({ message, usageMetadata: counts, model, agentId, uuid, timestamp }: Fields): void {
    const { log } = this;
    const { parts } = fieldsOf(message);
    const open = this.#reply = !counts && this.#reply ? this.#reply : log.startReply();
    log.addText(open, textIn(parts));
    addToolCalls(log, { open, calls: callsIn(parts) });
    if (!isMapping(counts)) return;
    const usage = {
      prompt_tokens: counts.promptTokenCount,
      cached_tokens: counts.cachedContentTokenCount ?? 0,
      completion_tokens: counts.candidatesTokenCount,
      total_tokens: counts.totalTokenCount,
    };
    const key = agentId ? subagentKey(agentId, usage) : `qwen ${uuid}`;
    log.setUsage(open, { key, model: stringOf(model), usage, at: timeOf(timestamp) });
    const twin = this.#unmatched.findLast(({ call }) => call.reply?.usage.prompt === usage.prompt_tokens);
    if (twin) twin.call.reply = null;
    this.#unmatched = [];
  }

  #readTelemetry(event: Fields, { uuid, timestamp }: Fields): void {
    if (event["event.name"] !== "qwen-code.api_response") return;
    const usage = {
      prompt_tokens: event.input_token_count,
      cached_tokens: event.cached_content_token_count ?? 0,
      completion_tokens: event.output_token_count,
      total_tokens: event.total_token_count,
    };
    const subagent = event.subagent_id;
    const open = this.log.startCall(subagent ? "subagent" : "side");
    const key = subagent ? subagentKey(subagent, usage) : `qwen ${uuid}`;
    this.log.setUsage(open, { key, model: stringOf(event.model), usage, at: timeOf(timestamp) });
    if (!subagent) this.#unmatched.push(open);
  }

  #readCompaction({ info, compressedHistory }: Fields, { uuid, timestamp }: Fields): void {
    const { log } = this;
    const [summary, ...kept] = mappingsIn(compressedHistory);
    const summaryCall = this.#unmatched.pop()?.call;
    if (summaryCall) Object.assign(summaryCall, { role: "summary", purpose: "summary" });
    if (!summary) return;
    const tokensBefore = countOf(fieldsOf(info).originalTokenCount) || undefined;
    const { before } = log.compact({ key: `qwen ${uuid}`, at: timeOf(timestamp), tokensBefore });
    log.addSummary(textIn(summary.parts));
    for (const { role, parts } of kept) {
      keptMessages(parts, { isModel: role === "model" }).forEach((one) => log.keep(one));
    }
    // The result of a call that was still open is logged before the compaction, and sent after it.
    const open = callsIn(kept.at(-1)?.parts).map(({ id }) => id);
    for (const hash of before) {
      const message = messageAt(log.trajectory, hash);
      if (message.role === "tool" && open.includes(message.callId)) log.keepHash(hash);
    }
  }
}

/** Its own file has no response ids. */
function subagentKey(id: unknown, { prompt_tokens, completion_tokens }: Fields): string {
  return `qwen ${id} ${prompt_tokens} ${completion_tokens}`;
}
