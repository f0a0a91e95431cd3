/** Many logs, added up. */
import { groupBy, total } from "../math/totals.ts";
import type { CostParts } from "../models/prices.ts";
import { withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { type Advice, rankedAdvice } from "./advice.ts";
import { addContextParts, type ContextPart, MAX_RESULTS } from "./context_fill.ts";
import { type Spent, spentOn } from "./cost.ts";
import { addParts, type FindingOptions, NOTHING_SKIPPED, type SessionFindings } from "./log_findings.ts";
import { findingsInAll } from "./log_threads.ts";
import type { ProseCase } from "./prose_case.ts";
import type { LoggedConversation, LoggedResult } from "./session.ts";
import type { Transcript } from "./transcript.ts";
import { addWhatIfs, type WhatIf } from "./what_if_totals.ts";

export interface LogOptions extends FindingOptions {
  /** Is given the share of the bytes that have been read. */
  onProgress(share: number): void;
  /** Is given what a model would judge, for each conversation that has some. */
  readonly onProse?: ((session: LoggedConversation, prose: ProseCase) => void) | undefined;
  readonly signal: AbortSignal;
  /** Default: if the logs are large enough to gain from a second thread. */
  readonly hasWorker?: boolean;
}

export type SpentBy = readonly (Spent & { readonly name: string })[];

export interface LogSummary {
  readonly version: 1;
  readonly total: Spent;
  /** Of the calls that have a list price. */
  readonly cost_parts: CostParts;
  /** What filled the context. The costs add up to those of the input in `cost_parts`. */
  readonly context_parts: readonly ContextPart[];
  /** The dearest of all conversations. */
  readonly largest_results: readonly (LoggedResult & { readonly file: string })[];
  readonly by_agent: SpentBy;
  readonly by_project: SpentBy;
  readonly by_model: SpentBy;
  /** In this machine's time zone. */
  readonly by_day: SpentBy;
  /** Where each model's price is from. `null`: it has no list price, so only a cost that the log states is counted. */
  readonly prices: Readonly<Record<string, string | null>>;
  readonly rules: readonly string[];
  readonly what_if: readonly WhatIf[];
  /** What saves most comes first. */
  readonly advice: readonly Advice[];
  readonly skipped: Readonly<typeof NOTHING_SKIPPED>;
  /** The files that are no logs. */
  readonly unrelated: readonly string[];
  readonly damage: readonly string[];
  readonly sessions: readonly LoggedConversation[];
  /** Only for the page. `--json` leaves them out. */
  readonly transcripts: ReadonlyMap<LoggedConversation, Transcript>;
}

const MIN_BYTES_FOR_WORKER = 20e6;

export async function summariseLogs(paths: readonly string[], options: LogOptions): Promise<LogSummary> {
  const { rules, scenarios, prices, selection, onProse } = options;
  const found = findLogFiles(paths);
  const { files } = found;
  const allBytes = total(files.map(({ bytes }) => bytes))!;
  const hasWorker = options.hasWorker ?? (files.length > 1 && allBytes > MIN_BYTES_FOR_WORKER);
  const sessions: SessionFindings[] = [];
  const skipped = { ...NOTHING_SKIPPED, unrelated_files: found.unrelated.length, copied_files: found.exports };
  const [unrelated, damage] = [[...found.unrelated], [...found.problems]];
  let [index, readBytes] = [0, 0];
  for await (
    const findings of findingsInAll(files, { rules, scenarios, prices, selection, hasWorker, hasJudge: !!onProse })
  ) {
    const file = files[index++]!;
    for (const session of findings.sessions) sessions.push(session);
    for (const { session, prose } of findings.sessions) if (prose) onProse?.(session, prose);
    for (const fault of findings.damage) damage.push(fault);
    for (const name of Object.keys(skipped) as (keyof typeof skipped)[]) skipped[name] += findings.skipped[name];
    if (findings.skipped.unrelated_files > 0) unrelated.push(file.path);
    readBytes += file.bytes;
    options.onProgress(readBytes / allBytes);
    options.signal.throwIfAborted();
  }
  return { ...summariseSessions(sessions, rules), skipped, unrelated: unrelated.sort(), damage };
}

export function summariseSessions(all: readonly SessionFindings[], rules: readonly string[] = []): LogSummary {
  const sessions = all.map(({ session }) => session);
  const spent = all.flatMap(({ spent }) => spent);
  const byCost = <T extends Spent>(parts: readonly T[], nameOf: (part: T) => string): SpentBy =>
    [...groupBy(parts, nameOf)].map(([name, same]) => ({ name, ...spentOn(same) }))
      .sort((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0));
  const whatIfs = [...groupBy(all, ({ whatIf }) => whatIf.format).values()].map(addWhatIfs)
    .filter(({ logged_usd }) => logged_usd > 0).sort((a, b) => b.logged_usd - a.logged_usd);
  const results = sessions.flatMap(({ file, largest_results }) => largest_results.map((item) => ({ ...item, file })));
  return {
    version: 1,
    total: spentOn(sessions),
    cost_parts: addParts(all.map(({ parts }) => parts)),
    context_parts: addContextParts(sessions.flatMap(({ context_parts }) => context_parts)),
    largest_results: results.sort((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.tokens - a.tokens).slice(
      0,
      MAX_RESULTS,
    ),
    by_agent: byCost(sessions, ({ format }) => format),
    by_project: byCost(sessions, ({ project }) => project ?? "unknown"),
    by_model: byCost(spent, ({ model }) => model),
    by_day: byCost(spent, ({ day }) => day).toSorted((a, b) => a.name < b.name ? -1 : 1),
    prices: Object.fromEntries(spent.map(({ model, priced }) => [model, priced])),
    rules: rules.map((rule) => withoutLikelyKeys(rule)),
    what_if: whatIfs,
    advice: rankedAdvice(whatIfs, sessions),
    skipped: NOTHING_SKIPPED,
    unrelated: [],
    damage: [],
    sessions,
    transcripts: new Map(all.map(({ session, transcript }) => [session, transcript])),
  };
}
