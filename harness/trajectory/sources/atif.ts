/** The Agent Trajectory Interchange Format, which Harbor and `report --atif` write. */
import type { Message } from "../../agent/messages.ts";
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import { hash } from "../../math/hash.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { isSubagentThread } from "../trajectory.ts";
import { contentOf, countOf, fieldsOf, pricesIn, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder, LoggedCall, OpenCall } from "./log_builder.ts";

/** What `report --atif` says where a task starts another conversation. */
export const NEW_CONVERSATION = "A new conversation begins.";
/** Harbor marks no compaction in the logs that it converts. Claude Code's summary is a user's step that starts so. */
const CLAUDE_SUMMARY = "This session is being continued from a previous conversation";

export const atif: LogFormat = {
  recognises: ({ schema_version: version, steps }) => String(version).startsWith("ATIF") && Array.isArray(steps),
  reader: (log) => ({
    read(file) {
      new AtifFile(file, { log, thread: "1" }).read();
      return true;
    },
  }),
  identify(head) {
    const session = /^\s*\{\s*"schema_version": ?"ATIF[^"]*",\s*"session_id": ?"([^"]+)"/.exec(head)?.[1];
    return session ? { id: atifId(session) } : undefined;
  },
  // Terminus 2 writes continuations, and its calls for summaries, beside the first file.
  ownerOf: (path) => /^(.*)\.(cont-\d+|summarization-\d+-\w+)\.json$/.exec(path)?.[1]?.concat(".json"),
};

/** Not the session's own id, which a fork of the agent's log may be looking for. */
export function atifId(session: string): string {
  return `atif ${session}`;
}

class AtifFile {
  readonly #log: LogBuilder;
  readonly #session: string;
  readonly #steps: readonly Fields[];
  /** Then a step with no `cached_tokens` missed the cache. Otherwise its hits are unknown. */
  readonly #reportsHits: boolean;
  readonly #systemPrompts = new Set<string>();
  #thread: string;
  /** The latest two. */
  #replies: OpenCall[] = [];
  /** The next user's step is the agent's own: a command's text, or the answers that Terminus 2 gets at a summary. */
  #expectsNote = false;

  constructor(readonly file: Fields, { log, thread }: { log: LogBuilder; thread: string }) {
    this.#log = log;
    this.#thread = thread;
    this.#session = `atif ${file.session_id ?? crypto.randomUUID()} ${file.trajectory_id}`;
    this.#steps = mappingsIn(file.steps);
    this.#reportsHits = typeof fieldsOf(file.final_metrics).total_cached_tokens === "number" ||
      this.#steps.some(({ metrics }) => typeof fieldsOf(metrics).cached_tokens === "number");
  }

  read(): void {
    const log = this.#log;
    const { simulated, prices, model_calls: otherCalls } = fieldsOf(this.file.extra);
    log.isSimulated ||= simulated === true;
    for (const [model, given] of Object.entries(fieldsOf(prices))) {
      log.trajectory.models = { ...log.trajectory.models, [model]: { backend: "", model, prices: pricesIn(given) } };
    }
    log.readEach(this.#steps, { name: "step", read: (step) => this.#readStep(step) });
    this.#addCalls(otherCalls, { role: "side", key: this.#session });
    for (const subagent of mappingsIn(this.file.subagent_trajectories)) {
      new AtifFile(subagent, { log, thread: `subagent ${crypto.randomUUID()}` }).read();
    }
  }

  #readStep(step: Fields): void {
    const log = this.#log;
    const text = contentOf(step.message);
    const extra = fieldsOf(step.extra);
    // Two runs can have one session id, and no times.
    const key = hash(
      this.#session,
      JSON.stringify([step.step_id, step.timestamp, text, step.metrics, step.tool_calls]),
    );
    log.thread = extra.is_sidechain ? `subagent ${extra.agent_id ?? ""}` : this.#thread;
    if (this.#session.includes("-summarization-")) {
      if (step.metrics && !step.is_copied_context) log.setUsage(log.startCall("summary"), this.#logged(step, key));
    } else if (isMapping(extra.context_management)) this.#readBoundary(step, key);
    else if (step.is_copied_context) this.#readCopy(step);
    else if (step.source === "agent") this.#readReply(step, key);
    else if (text.startsWith(CLAUDE_SUMMARY)) {
      log.compact({ key, at: timeOf(step.timestamp) });
      log.addSummary(text);
    } else if (step.source === "user") {
      const isUser = !isSubagentThread(log.thread) && !this.#expectsNote;
      log.user(text, { typed: isUser ? typedText(text) : "" });
      this.#expectsNote = text.startsWith("<command-message>");
    } else {
      if (!extra.kind) this.#systemPrompts.add(text);
      log.add(extra.kind ? { role: "user", kind: "note", content: text } : { role: "system", content: text });
    }
  }

  #readReply(step: Fields, key: string): void {
    const log = this.#log;
    if (step.model_name === "<synthetic>") return;
    const { prompt_tokens: prompt, extra } = fieldsOf(step.metrics);
    if (fieldsOf(this.file.agent).name === "codex") this.#findCompaction(step, key);
    this.#expectsNote = false;
    const open = log.startReply();
    this.#replies = [open, ...this.#replies.slice(0, 1)];
    if (prompt !== undefined && prompt !== null) log.setUsage(open, this.#logged(step, key));
    else if (step.llm_call_count !== 0) log.uncounted++;
    open.call.estimatedTokens = countOf(fieldsOf(extra).estimated_prompt_tokens);
    Object.assign(open.message, replyIn(step));
    // A file of one value is in memory anyway, so it is always loaded whole.
    for (const result of resultsIn(step)) log.add(result);
  }

  /** In a Codex log that Harbor converted, only the counts show one. Its call for the summary looks like a step. */
  #findCompaction({ metrics, timestamp }: Fields, key: string): void {
    const log = this.#log;
    const [last, earlier] = this.#replies;
    const hasShrunk = Number(fieldsOf(metrics).prompt_tokens) < (last?.call.reply?.usage.prompt ?? 0) / 2;
    if (!last || !hasShrunk || log.compaction) return;
    // A reply with no tool call ends a turn, so one turn has two of them only if one is a summary.
    const isSecondEnd = earlier?.call.turn === last.call.turn && earlier.message.calls.length === 0;
    const goesOn = last.call.turn === log.trajectory.turns.length;
    if (last.message.calls.length === 0 && (isSecondEnd || goesOn)) last.call.role = "summary";
    log.compact({ key, at: timeOf(timestamp) });
  }

  /** The summary is the step's observation, or else among the copied steps that follow. */
  #readBoundary(step: Fields, key: string): void {
    const log = this.#log;
    const { context_management: management, model_calls: calls, cause } = fieldsOf(step.extra);
    const { type, boundary } = fieldsOf(management);
    this.#addCalls(calls, { role: "summary", key });
    if (step.message === NEW_CONVERSATION) return void (this.#thread += "+");
    if (type !== "compaction" && boundary !== "replace") return type === "pruning" ? log.noteClearing() : undefined;
    const keptFrom = boundary === "append" ? 0 : undefined;
    const rewrite = log.compact({ key, at: timeOf(step.timestamp), keptFrom, cause: stringOf(cause) ?? "summary" });
    rewrite.isCompaction = type !== "injection";
    const results = mappingsIn(fieldsOf(step.observation).results);
    for (const { content } of results) log.addSummary(contentOf(content));
    this.#expectsNote = results.some((result) => result.subagent_trajectory_ref);
  }

  /** Copied steps after a boundary are the whole new context. */
  #readCopy(step: Fields): void {
    const log = this.#log;
    if (!log.compaction) return;
    log.compaction!.isSummaryHidden = false;
    const content = contentOf(step.message);
    const { kind = "summary" } = fieldsOf(step.extra);
    const isPrompt = step.source === "system" && this.#systemPrompts.has(content);
    if (step.source === "user") log.keep({ role: "user", content });
    else if (step.source === "agent") log.keep({ role: "assistant", ...replyIn(step) });
    else {log.keep(
        isPrompt ? { role: "system", content } : { role: "user", kind: kind === "summary" ? kind : "note", content },
      );}
    for (const result of resultsIn(step)) log.keep(result);
  }

  /** Calls that are no steps, as `report --atif` writes them. */
  #addCalls(calls: unknown, { role, key }: { role: "summary" | "side"; key: string }): void {
    for (const [index, metrics] of mappingsIn(calls).entries()) {
      const logged = this.#logged({ metrics, model_name: metrics.model_name }, `${key} ${index}`);
      this.#log.setUsage(this.#log.startCall(role), logged);
    }
  }

  /** `prompt_tokens` includes the cache. The writes are in `extra`, under the provider's own names. */
  #logged({ metrics, model_name: model, timestamp }: Fields, key: string): LoggedCall {
    const { prompt_tokens, completion_tokens, cached_tokens, cost_usd: cost, extra } = fieldsOf(metrics);
    const { cache_creation, cache_creation_input_tokens, cache_write_input_tokens, cache_write_tokens, iterations } =
      fieldsOf(extra);
    const written = cache_creation_input_tokens ?? cache_write_input_tokens ?? cache_write_tokens;
    const cached = cached_tokens ?? (this.#reportsHits || written !== undefined ? 0 : undefined);
    const counts = { prompt_tokens, completion_tokens, cached_tokens: cached, cache_write_tokens: written };
    const name = stringOf(model) ?? stringOf(fieldsOf(this.file.agent).model_name);
    return { key, model: name, usage: { ...counts, cache_creation, iterations, cost }, at: timeOf(timestamp) };
  }
}

function replyIn({ message, reasoning_content, tool_calls }: Fields): Omit<OpenCall["message"], "role"> {
  const calls = mappingsIn(tool_calls).map(({ tool_call_id: id, function_name: name, arguments: args, extra }) => {
    // Harbor wraps what is no JSON object, such as Codex's JavaScript.
    const { input, ...others } = fieldsOf(args);
    const text = fieldsOf(extra).unparsed_arguments ?? (Object.keys(others).length === 0 && input);
    return { id: String(id ?? ""), name: String(name), arguments: stringOf(text) ?? JSON.stringify(args ?? {}) };
  });
  return { content: contentOf(message), reasoning: contentOf(reasoning_content), calls };
}

/** A result that names no call is the last one's. */
function resultsIn({ observation, tool_calls: calls }: Fields): Message[] {
  return mappingsIn(fieldsOf(observation).results).map(({ source_call_id: id, content }): Message => {
    const callId = id ?? mappingsIn(calls).at(-1)?.tool_call_id;
    if (callId === undefined) return { role: "user", kind: "note", content: contentOf(content) };
    return { role: "tool", callId: String(callId), ok: true, content: contentOf(content) };
  });
}
