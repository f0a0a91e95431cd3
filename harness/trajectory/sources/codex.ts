/** Codex: ~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl. A fork replays its parent's events, or points into its file. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat, LogReader, OtherLogs } from "./format.ts";
import type { LogBuilder, OpenCall, Place } from "./log_builder.ts";

const BOOKKEEPING = ["world_state", "inter_agent_communication_metadata"];
const RECORD_TYPES = ["session_meta", "turn_context", "response_item", "event_msg", "compacted"];

export const codex: LogFormat = {
  recognises: ({ type, payload }) => RECORD_TYPES.includes(String(type)) && isMapping(payload),
  reader: (log, others) => new CodexLog(log, others),
  identify(head) {
    const meta = head.slice(0, 200).includes('"session_meta"') ? head.split("\n", 1)[0]! : "";
    const field = (name: string): string | undefined => new RegExp(`"(?:${name})": ?"([\\w-]+)"`).exec(meta)?.[1];
    const id = field("id");
    return id ? { id, parent: field("forked_from_id|thread_id") } : undefined;
  },
};

/** A call is logged as a running count, as a record of its own, or as both. */
interface Counted {
  readonly open: OpenCall;
  readonly counts: string;
  readonly loggedAs: Set<string>;
}

class CodexLog implements LogReader {
  #model: string | undefined;
  /** Replayed events have new times and no ids, so a call is known by this and by the running total. */
  #ancestor: string = crypto.randomUUID();
  #total = "";
  #compactionsAtTotal = 0;
  #isSubagent = false;
  /** The reply whose count has not come yet. */
  #open: OpenCall | undefined;
  #last: Counted | undefined;
  /** The latest call, if no message has followed it. */
  #maybeSummary: OpenCall | undefined;
  readonly #turnStarts: Place[] = [];
  readonly #bases = new Set<string>();

  constructor(readonly log: LogBuilder, readonly others: OtherLogs) {
    log.trajectory.sendsAsLogged = true;
  }

  read({ type, payload, timestamp }: Fields): boolean {
    const fields = fieldsOf(payload);
    if (type === "session_meta") this.#readSession(fields);
    else if (type === "turn_context") this.#readTurnContext(fields);
    else if (type === "response_item") this.#readItem(fields);
    else if (type === "compacted") this.#readCompaction(fields, timeOf(timestamp));
    else if (type === "token_usage_record") this.#readUsageRecord(fields, timeOf(timestamp));
    else if (type !== "event_msg") return BOOKKEEPING.includes(String(type));
    else if (fields.type === "thread_rolled_back") this.#rollBack(countOf(fields.num_turns));
    else if (fields.type === "token_count" && isMapping(fields.info)) this.#readCount(fields.info, timeOf(timestamp));
    return true;
  }

  #readSession({ id, forked_from_id: parent, history_base: base, cwd, source }: Fields): void {
    const eldest = stringOf(parent) ?? stringOf(id);
    if (eldest) this.#ancestor = this.others.ancestorOf(eldest);
    this.log.project ??= stringOf(cwd);
    if (isMapping(base)) this.#readBase(base);
    this.#isSubagent ||= "subagent" in fieldsOf(source);
  }

  #readTurnContext({ model, effort }: Fields): void {
    this.#model = stringOf(model) ?? this.#model;
    this.log.setThinking(effort);
  }

  /** The parent may have gone on since the fork. */
  #readBase({ thread_id: id, end_ordinal_exclusive: end }: Fields): void {
    if (typeof id !== "string" || this.#bases.has(id)) return;
    this.#bases.add(id);
    if (!this.others.has(id)) this.log.damage.push(`starts in the conversation ${id}, which is not among the paths`);
    let index = 0;
    for (const record of this.others.recordsOf(id)) {
      if (Number(record.ordinal ?? index++) >= Number(end)) break;
      this.read(record);
    }
  }

  #readItem(item: Fields): void {
    const { log } = this;
    const type = String(item.type);
    if (type === "message" && item.role === "assistant") log.addText(this.#reply, contentOf(item.content));
    else if (type === "message" && item.role === "user") this.#readUser(item);
    else if (type === "message" || type === "agent_message") log.note(contentOf(item.content));
    else if (type === "reasoning") log.addReasoning(this.#reply, contentOf(item.summary));
    else if (type.endsWith("_output")) log.result({ id: item.call_id, text: contentOf(item.output) });
    // The provider runs a web search itself, so that has no result in the log.
    else if (type.endsWith("_call") && type !== "web_search_call") {
      const input = item.arguments ?? item.input ?? item.action;
      log.addToolCall(this.#reply, { id: item.call_id, name: item.name ?? type, input });
    }
  }

  get #reply(): OpenCall {
    return this.#open ??= this.log.startReply();
  }

  #readUser(item: Fields): void {
    this.#open = undefined;
    this.#maybeSummary = undefined;
    const typed = typedIn(item);
    if (typed) this.#turnStarts.push(this.log.place);
    this.log.user(contentOf(item.content), { typed: this.#isSubagent ? "" : typed });
  }

  #rollBack(turns: number): void {
    const [place] = this.#turnStarts.splice(Math.max(0, this.#turnStarts.length - turns));
    if (place) this.log.rewind(place);
  }

  /** The same count is written again with each change of the rate limits. */
  #readCount(info: Fields, at: number | undefined): void {
    const usage = fieldsOf(info.last_token_usage);
    const total = countsIn(fieldsOf(info.total_token_usage ?? usage));
    if (total === this.#total || countOf(usage.input_tokens) + countOf(usage.output_tokens) === 0) return;
    this.#total = total;
    this.#compactionsAtTotal = 0;
    this.#count("count", { key: `${this.#ancestor} ${total}`, model: this.#model, usage, at });
  }

  /** Only these have the usage of a compaction at OpenAI. */
  #readUsageRecord({ usage, response_id: id, model }: Fields, at: number | undefined): void {
    if (!isMapping(usage)) return;
    const key = `${this.#ancestor} ${id} ${countsIn(usage)}`;
    this.#count("record", { key, model: stringOf(model) ?? this.#model, usage, at });
  }

  #count(kind: string, logged: Parameters<LogBuilder["setUsage"]>[1]): void {
    const counts = countsIn(logged.usage);
    const isSameCall = this.#last?.counts === counts && !this.#last.loggedAs.has(kind);
    if (!isSameCall) {
      this.#last = { open: this.#reply, counts, loggedAs: new Set() };
      this.#maybeSummary = this.#open;
      this.#open = undefined;
    }
    this.#last!.loggedAs.add(kind);
    this.log.setUsage(this.#last!.open, { ...logged, usage: { cached_input_tokens: 0, ...logged.usage } });
  }

  /** With OpenAI as the provider, the summary is encrypted, and `message` is empty. */
  #readCompaction({ message, replacement_history: kept }: Fields, at: number | undefined): void {
    const { log } = this;
    const summary = stringOf(message) ?? "";
    // Its own request for a summary is logged like a step.
    const last = this.#maybeSummary;
    const hasOwnCall = summary !== "" || this.#last?.loggedAs.has("record");
    if (last && hasOwnCall && last.message.calls.length === 0 && summary.includes(last.message.content)) {
      Object.assign(last.call, { role: "summary", purpose: "summary" });
    }
    this.#open = undefined;
    this.#maybeSummary = undefined;
    log.compact({ key: `${this.#ancestor} ${this.#total} ${this.#compactionsAtTotal++}`, at });
    for (const item of mappingsIn(kept)) {
      const content = contentOf(item.content);
      if (!content || (summary && content.includes(summary))) continue;
      if (item.role === "assistant") log.keep({ role: "assistant", content, reasoning: "", calls: [] });
      else if (item.role === "user" && typedIn(item)) log.keep({ role: "user", content });
      else log.note(content);
    }
    if (summary) log.keep({ role: "user", kind: "summary", content: summary });
  }
}

function countsIn({ input_tokens, cached_input_tokens, output_tokens }: Fields): string {
  return [input_tokens, cached_input_tokens, output_tokens].map(countOf).join();
}

/** Newer versions say of each part where it is from. */
function typedIn({ content, internal_chat_message_metadata_passthrough: about }: Fields): string {
  const kinds = fieldsOf(about).content_item_kinds;
  const isOwn = (_: unknown, index: number): boolean => !Array.isArray(kinds) || kinds[index] === "user.text";
  return typedText(contentOf(Array.isArray(content) ? content.filter(isOwn) : content));
}
