/** Totals from each agent's own log. They share no code with harnesslab's counting, which they check. */
import { readJson, readJsonLines } from "../../harness/input/json.ts";

interface Tokens {
  /** The cached ones included. */
  readonly prompt: number;
  readonly cached: number;
  readonly output: number;
}

export interface Totals extends Tokens {
  /** Calls that did the work. Summary calls are not counted, since pi logs two of them as one. Their tokens are. */
  readonly steps: number;
  readonly compactions: number;
}

interface PiUsage {
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}

interface PiLine {
  readonly type: string;
  readonly usage?: PiUsage;
  readonly message?: { readonly usage?: PiUsage };
}

interface CodexLine {
  readonly type: string;
  readonly payload: { readonly usage: { input_tokens: number; cached_input_tokens: number; output_tokens: number } };
}

interface OpencodeMessage {
  readonly info: {
    readonly summary?: unknown;
    readonly tokens?: { input: number; output: number; cache: { read: number; write: number } };
  };
  readonly parts: readonly { type: string }[];
}

interface ClaudeUsage {
  readonly inputTokens: number;
  readonly cacheReadInputTokens: number;
  readonly cacheCreationInputTokens: number;
  readonly outputTokens: number;
}

interface ClaudeLine {
  readonly type: string;
  readonly subtype?: string;
  readonly message?: { readonly id: string };
  readonly modelUsage?: Readonly<Record<string, ClaudeUsage>>;
}

interface QwenEvent {
  readonly "event.name": string;
  readonly input_token_count: number;
  readonly cached_content_token_count: number;
  readonly output_token_count: number;
}

interface QwenLine {
  readonly type: string;
  readonly subtype?: string;
  readonly systemPayload?: { readonly uiEvent?: QwenEvent };
}

interface MiniUsage {
  readonly prompt_tokens: number;
  readonly completion_tokens: number;
  readonly prompt_tokens_details?: { cached_tokens: number } | null;
}

interface MiniLog {
  readonly messages: readonly { extra?: { response?: { usage: MiniUsage } } }[];
}

export function piTotals(files: readonly string[]): Totals {
  const lines = linesOf<PiLine>(files);
  const steps = lines.flatMap(({ message }) => message?.usage ?? []);
  const compactions = lines.filter(({ type }) => type === "compaction");
  const summaries = compactions.flatMap(({ usage }) => usage ?? []);
  const calls = [...steps, ...summaries].map(({ input, cacheRead, cacheWrite, output }) => ({
    prompt: input + cacheRead + cacheWrite,
    cached: cacheRead,
    output,
  }));
  return { steps: steps.length, compactions: compactions.length, ...totalOf(calls) };
}

export function codexTotals(files: readonly string[]): Totals {
  const lines = linesOf<CodexLine>(files);
  const compactions = lines.filter(({ type }) => type === "compacted").length;
  const calls = lines.filter(({ type }) => type === "token_usage_record").map(({ payload: { usage } }) => ({
    prompt: usage.input_tokens,
    cached: usage.cached_input_tokens,
    output: usage.output_tokens,
  }));
  return { steps: calls.length - compactions, compactions, ...totalOf(calls) };
}

export function opencodeTotals(files: readonly string[]): Totals {
  const messages = files.flatMap((file) => (readJson(file) as { messages: OpencodeMessage[] }).messages);
  const steps = messages.filter(({ info }) => info.tokens && !info.summary).length;
  const compactions = messages.flatMap(({ parts }) => parts).filter(({ type }) => type === "compaction").length;
  const calls = messages.flatMap(({ info }) => info.tokens ?? []).map(({ input, cache, output }) => ({
    prompt: input + cache.read + cache.write,
    cached: cache.read,
    output,
  }));
  return { steps, compactions, ...totalOf(calls) };
}

/** A reply has a line for each of its blocks. Only the running total of the session has the summary calls. */
export function claudeTotals(files: readonly string[]): Totals {
  const lines = linesOf<ClaudeLine>(files);
  const replies = new Set(lines.filter(({ type }) => type === "assistant").map(({ message }) => message!.id));
  const compactions = lines.filter(({ subtype }) => subtype === "compact_boundary").length;
  const { modelUsage = {} } = lines.findLast(({ type }) => type === "cost-state")!;
  const models = Object.values(modelUsage).map((usage) => ({
    prompt: usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens,
    cached: usage.cacheReadInputTokens,
    output: usage.outputTokens,
  }));
  return { steps: replies.size, compactions, ...totalOf(models) };
}

export function qwenTotals(files: readonly string[]): Totals {
  const lines = linesOf<QwenLine>(files);
  const steps = lines.filter(({ type }) => type === "assistant").length;
  const compactions = lines.filter(({ subtype }) => subtype === "chat_compression").length;
  const events = lines.flatMap(({ systemPayload }) => systemPayload?.uiEvent ?? []);
  const calls = events.filter((event) => event["event.name"] === "qwen-code.api_response").map((event) => ({
    prompt: event.input_token_count,
    cached: event.cached_content_token_count,
    output: event.output_token_count,
  }));
  return { steps, compactions, ...totalOf(calls) };
}

/** It never compacts, so its log has no record for that. */
export function miniTotals(files: readonly string[]): Totals {
  const messages = files.flatMap((file) => (readJson(file) as MiniLog).messages);
  const calls = messages.flatMap(({ extra }) => extra?.response?.usage ?? []).map((usage) => ({
    prompt: usage.prompt_tokens,
    cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
    output: usage.completion_tokens,
  }));
  return { steps: calls.length, compactions: 0, ...totalOf(calls) };
}

export function totalOf(calls: readonly Record<keyof Tokens, number | null>[]): Tokens {
  const total = (field: keyof Tokens): number => calls.reduce((sum, call) => sum + (call[field] ?? NaN), 0);
  return { prompt: total("prompt"), cached: total("cached"), output: total("output") };
}

function linesOf<Line>(files: readonly string[]): Line[] {
  return files.flatMap((file) => readJsonLines(file).map(({ value }) => value as Line));
}
