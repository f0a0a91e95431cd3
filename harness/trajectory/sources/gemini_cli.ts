/**
 * Gemini CLI: ~/.gemini/tmp/PROJECT/chats/session-*.jsonl. It is a journal, in which a message with a known id replaces
 * the earlier one. Older versions write one JSON value with all the messages.
 */
import { join, resolve } from "node:path";
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { type Hash, hashesIn } from "../trajectory.ts";
import { countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat, LogReader } from "./format.ts";
import { addToolCalls, callsIn, isSnapshot, keptMessages, resultsIn, textIn } from "./google_parts.ts";
import type { LogBuilder, OpenCall, Place } from "./log_builder.ts";

export const geminiCli: LogFormat = {
  recognises: ({ sessionId, projectHash }) => typeof sessionId === "string" && typeof projectHash === "string",
  reader: (log) => new GeminiLog(log),
  projectOf(path) {
    const folder = /^(.*)[/\\]chats[/\\]/.exec(resolve(path))?.[1];
    if (!folder) return undefined;
    const marker = join(folder, ".project_root");
    try {
      return Deno.statSync(marker).isFile ? stringOf(Deno.readTextFileSync(marker).trim()) : undefined;
    } catch {
      // Older versions write no such file.
      return undefined;
    }
  },
};

class GeminiLog implements LogReader {
  #isSubagent = false;
  /** By a message's id: the place before it, and what it added to the context. */
  readonly #known = new Map<unknown, { before: Place; hashes: Hash[] }>();
  readonly #replies = new Map<unknown, OpenCall>();
  readonly #answered = new Set<string>();
  /** After a summary, the kept messages are written again under new ids, until a patch removes the old ones. */
  #isRewriting = false;

  constructor(readonly log: LogBuilder) {}

  read(record: Fields): boolean {
    const { log } = this;
    const { messages } = fieldsOf(record.$set ?? record);
    this.#isSubagent ||= record.kind === "subagent";
    if (messages) {
      log.readEach(mappingsIn(messages), {
        name: "message",
        read: (message) => this.#readMessage(message),
      });
    } else if (record.$patch) this.#remove(fieldsOf(record.$patch).removeIds);
    else if (this.#known.has(record.$rewindTo)) log.rewind(this.#known.get(record.$rewindTo)!.before);
    else if (record.type) this.#readMessage(record);
    else return "$set" in record || "$rewindTo" in record || "sessionId" in record;
    return true;
  }

  #readMessage(message: Fields): void {
    const { log } = this;
    const { id, type, content, tokens, timestamp } = message;
    if (type !== "gemini" && type !== "user") return;
    if (this.#known.has(id) && !this.#replies.has(id)) return;
    const text = textIn(content);
    const isSummary = type === "user" && isSnapshot(text);
    if (isSummary) log.compact({ key: `gemini ${id} ${timestamp}`, at: timeOf(timestamp) });
    this.#isRewriting = isSummary || (this.#isRewriting && !tokens);
    const before = log.place;
    if (isSummary) log.addSummary(text);
    else if (this.#isRewriting) keptMessages(content, { isModel: type === "gemini" }).forEach((kept) => log.keep(kept));
    else if (type === "gemini") this.#readReply(message);
    else {
      this.#addResults(content);
      log.user(text, { typed: this.#isSubagent ? "" : typedText(textIn(message.displayContent ?? content)) });
    }
    if (!this.#known.has(id)) this.#known.set(id, { before, hashes: [] });
    this.#known.get(id)!.hashes.push(...log.context.hashes.slice(before.length));
  }

  #readReply({ id, content, tokens, model, toolCalls, timestamp }: Fields): void {
    const { log } = this;
    const open = this.#replies.get(id) ?? log.startReply();
    this.#replies.set(id, open);
    open.message.content = textIn(content);
    addToolCalls(log, { open, calls: [...mappingsIn(toolCalls), ...callsIn(content)] });
    for (const { result } of mappingsIn(toolCalls)) this.#addResults(result);
    if (!isMapping(tokens) || open.call.reply) return;
    // `output` leaves out the thoughts.
    const output = countOf(tokens.output) + countOf(tokens.thoughts);
    const prompt = countOf(tokens.input) + countOf(tokens.tool);
    const usage = { prompt_tokens: prompt, cached_tokens: tokens.cached ?? 0, completion_tokens: output };
    log.setUsage(open, {
      key: `gemini ${id} ${prompt} ${output}`,
      model: stringOf(model),
      usage,
      at: timeOf(timestamp),
    });
  }

  /** A result is in its reply's record, and again in a message of its own. */
  #addResults(parts: unknown): void {
    const inContext = (id: string): boolean => this.#answered.has(`${this.log.trajectory.rewrites.length} ${id}`);
    for (const result of resultsIn(parts).filter(({ id }) => !inContext(id))) {
      this.#answered.add(`${this.log.trajectory.rewrites.length} ${result.id}`);
      this.log.result(result);
    }
  }

  #remove(ids: unknown): void {
    const { log } = this;
    const removed = new Set((Array.isArray(ids) ? ids : []).flatMap((id) => this.#known.get(id)?.hashes ?? []));
    const stays = (hash: Hash): boolean => !removed.has(hash);
    if (this.#isRewriting) {
      const { before } = log.trajectory.rewrites.at(-1)!;
      const present = new Set(log.context.hashes);
      for (const hash of before.filter((hash) => stays(hash) && !present.has(hash))) log.keepHash(hash);
    } else if (removed.size > 0) {
      log.rewrite(hashesIn(log.context).filter(stays), { cause: "edit", isCompaction: false });
    }
    this.#isRewriting = false;
  }
}
