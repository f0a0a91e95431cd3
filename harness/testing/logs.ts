/** Small made-up logs in each agent's format. */
import { type LogOptions, type LogSummary, summariseLogs } from "../analysis/logs.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import type { Load } from "../trajectory/sources/log_builder.ts";
import { otherLogs, readLogs } from "../trajectory/sources/read.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { folder } from "./folders.ts";

type Fields = Record<string, unknown>;

export function jsonLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

export function timeAt(minutes: number): string {
  return new Date(Date.UTC(2026, 2, 1, 12) + minutes * 60_000).toISOString();
}

export function summaryOfLogs(files: Record<string, string>, options: Partial<LogOptions> = {}): Promise<LogSummary> {
  return summaryOfPaths([folder(files)], options);
}

export function summaryOfPaths(paths: readonly string[], options: Partial<LogOptions> = {}): Promise<LogSummary> {
  const { signal } = new AbortController();
  return summariseLogs(paths, {
    rules: [],
    scenarios: {},
    prices: undefined,
    onProgress() {},
    signal,
    ...options,
  });
}

export async function trajectoryOfLog(text: string, load: Load): Promise<Trajectory> {
  const { files } = findLogFiles([folder({ log: text })]);
  const [read] = await Array.fromAsync(readLogs(files[0]!, { load, others: otherLogs(files) }));
  return read!.log.trajectory;
}

interface ClaudeReply {
  readonly fresh?: number;
  readonly cached?: number;
  readonly written?: number;
  readonly output?: number;
  readonly oneHour?: boolean;
  readonly model?: string;
  readonly tool?: { readonly name: string; readonly input: Fields };
  readonly missReason?: string;
}

/** Each method adds the records of one event, a few seconds after the last. */
export class ClaudeLog {
  readonly records: Fields[] = [];
  #minutes = 0;

  constructor(readonly id = "s") {}

  get text(): string {
    return jsonLines(this.records);
  }

  wait(minutes: number): this {
    this.#minutes += minutes;
    return this;
  }

  add(fields: Fields): this {
    const links = { parentUuid: this.records.at(-1)?.uuid ?? null, uuid: `${this.id}${this.records.length}` };
    this.records.push({
      ...links,
      sessionId: this.id,
      cwd: "/shop",
      timestamp: timeAt(this.#minutes += 0.05),
      ...fields,
    });
    return this;
  }

  user(content: string, more: Fields = {}): this {
    return this.add({ type: "user", message: { role: "user", content }, ...more });
  }

  /** As two lines, of which only the last has the whole count of the output. */
  reply(
    { fresh = 0, cached = 0, written = 0, output = 100, oneHour, model = "claude-opus-4-5", tool, missReason }:
      ClaudeReply,
  ): this {
    const id = `msg_${this.id}${this.records.length}`;
    const usage = {
      input_tokens: fresh,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: written,
      cache_creation: {
        ephemeral_5m_input_tokens: oneHour ? 0 : written,
        ephemeral_1h_input_tokens: oneHour ? written : 0,
      },
    };
    const line = (part: Fields, output_tokens: number): Fields => ({
      type: "assistant",
      requestId: `req_${id}`,
      message: {
        id,
        model,
        content: [part],
        usage: { ...usage, output_tokens },
        diagnostics: { cache_miss_reason: { type: missReason } },
      },
    });
    const last = tool ? { type: "tool_use", id, ...tool } : { type: "text", text: "Done." };
    return this.add(line({ type: "thinking", thinking: "Hm." }, Math.min(1, output))).add(line(last, output));
  }

  compact(summary: string, preTokens = 150_000): this {
    return this.add({ type: "system", subtype: "compact_boundary", parentUuid: null, compactMetadata: { preTokens } })
      .user(summary, { isCompactSummary: true });
  }
}
