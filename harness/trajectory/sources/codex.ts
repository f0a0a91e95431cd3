/** Codex: ~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl. A fork or a subagent starts with a replay of its parent's events. */
import { isUserTurn } from "../../agent/messages.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import { type LogBuilder, type OpenCall, type Place, userMessage } from "./log_builder.ts";

const BOOKKEEPING = ["token_usage_record", "world_state"];
const RECORD_TYPES = ["session_meta", "turn_context", "response_item", "event_msg", "compacted"];

export const codex: LogFormat = {
  recognises: ({ type, payload }) => RECORD_TYPES.includes(String(type)) && isMapping(payload),
  reader(log) {
    const state = new CodexLog(log);
    return (record) => state.read(record);
  },
};

class CodexLog {
  #model: string | undefined;
  #id: string | undefined;
  /** Replayed events have new times and no ids, so a call is known by this and by the running total. */
  #ancestor: string = crypto.randomUUID();
  #total = "";
  #compactionsAtTotal = 0;
  #isSubagent = false;
  /** The reply whose count has not come yet. */
  #open: OpenCall | undefined;
  #lastCounted: OpenCall | undefined;
  readonly #turnStarts: Place[] = [];

  constructor(readonly log: LogBuilder) {}

  read({ type, payload, timestamp }: Fields): boolean {
    const fields = fieldsOf(payload);
    if (type === "session_meta") this.#readSession(fields);
    else if (type === "turn_context") this.#model = stringOf(fields.model) ?? this.#model;
    else if (type === "response_item") this.#readItem(fields);
    else if (type === "compacted") this.#readCompaction(fields, timeOf(timestamp));
    else if (type !== "event_msg") return BOOKKEEPING.includes(String(type));
    else if (fields.type === "thread_rolled_back") this.#rollBack(countOf(fields.num_turns));
    else if (fields.type === "token_count" && isMapping(fields.info)) this.#readCount(fields.info, timeOf(timestamp));
    return true;
  }

  #readSession({ id, forked_from_id: parent, cwd, source }: Fields): void {
    const { ancestors } = this.log.seen;
    const eldest = stringOf(parent) ?? stringOf(id) ?? this.#ancestor;
    this.#ancestor = ancestors.get(eldest) ?? eldest;
    this.#id ??= stringOf(id);
    if (this.#id) ancestors.set(this.#id, this.#ancestor);
    this.#isSubagent ||= "subagent" in fieldsOf(source);
    this.log.project ??= stringOf(cwd);
  }

  #readItem(item: Fields): void {
    const { log } = this;
    const type = String(item.type);
    if (type === "message" && item.role === "user") {
      this.#open = undefined;
      this.#lastCounted = undefined;
      if (isUserTurn(userMessage(typedText(item), true))) this.#turnStarts.push(log.place);
      log.user(typedText(item), { isTyped: !this.#isSubagent });
    } else if (type === "message" && item.role === "assistant") {
      log.addText(this.#open ??= log.startReply(), contentOf(item.content));
    } else if (type.endsWith("_call")) {
      log.addToolCall(this.#open ??= log.startReply(), {
        name: item.name ?? type,
        input: item.arguments ?? item.input ?? item.action,
      });
    }
  }

  #rollBack(turns: number): void {
    const [place] = this.#turnStarts.splice(Math.max(0, this.#turnStarts.length - turns));
    if (place) this.log.restart(place);
  }

  /** The same count is written again with each change of the rate limits. Input includes what was cached. */
  #readCount(info: Fields, at: number | undefined): void {
    const counts = ({ input_tokens, cached_input_tokens, output_tokens }: Fields): [number, number, number] => [
      countOf(input_tokens),
      countOf(cached_input_tokens),
      countOf(output_tokens),
    ];
    const last = fieldsOf(info.last_token_usage);
    const total = counts(fieldsOf(info.total_token_usage ?? last)).join();
    const [prompt, cached, output] = counts(last);
    if (total === this.#total || prompt + output === 0) return;
    this.#total = total;
    this.#compactionsAtTotal = 0;
    const usage = { prompt, cached, written: countOf(last.cache_write_input_tokens), output };
    this.#lastCounted = this.#open ?? this.log.startReply();
    this.log.setUsage(this.#lastCounted, {
      key: `${this.#ancestor} ${total}`,
      model: this.#model,
      usage,
      at,
    });
    this.#open = undefined;
  }

  /** With OpenAI as the provider, the summary is encrypted, and `message` is empty. */
  #readCompaction({ message, replacement_history: kept }: Fields, at: number | undefined): void {
    const { log } = this;
    const summary = stringOf(message) ?? "";
    const last = this.#lastCounted;
    // Its own request for a summary is logged like a step.
    const wroteSummary = summary && last?.message.calls.length === 0 && summary.includes(last.message.content);
    if (wroteSummary) last.role = "summary";
    this.#open = undefined;
    this.#lastCounted = undefined;
    log.compact({ key: `compaction ${this.#ancestor} ${this.#total} ${this.#compactionsAtTotal++}`, at });
    for (const item of mappingsIn(kept)) {
      const content = contentOf(item.content);
      if (summary && content.includes(summary)) continue;
      if (item.role === "user") log.addKept(userMessage(typedText(item), true));
      if (item.role === "assistant") log.addKept({ role: "assistant", content, reasoning: "", calls: [] });
    }
    log.addSummary(summary);
  }
}

/** Without the tags around an image. */
function typedText({ content }: Fields): string {
  return contentOf(content).replace(/^<\/?image\b.*>$/gm, "");
}
