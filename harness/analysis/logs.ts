/** Many logs, added up. */
import { groupBy, total } from "../math/totals.ts";
import { type CostParts, roundedDollars } from "../models/prices.ts";
import { withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { type Spent, spentOn } from "./cost.ts";
import { addParts, type FindingOptions, NOTHING_SKIPPED, type SessionFindings, type WhatIf } from "./log_findings.ts";
import { findingsInAll } from "./log_threads.ts";
import type { LoggedConversation } from "./session.ts";

export interface LogOptions extends FindingOptions {
  /** Is given the share of the bytes that have been read. */
  onProgress(share: number): void;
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
  readonly by_agent: SpentBy;
  readonly by_project: SpentBy;
  readonly by_model: SpentBy;
  /** In this machine's time zone. */
  readonly by_day: SpentBy;
  /** Where each model's price is from. `null`: it has no list price, so only a cost that the log states is counted. */
  readonly prices: Readonly<Record<string, string | null>>;
  readonly rules: readonly string[];
  readonly what_if: readonly WhatIf[];
  readonly skipped: Readonly<typeof NOTHING_SKIPPED>;
  /** The files that are no logs. */
  readonly unrelated: readonly string[];
  readonly damage: readonly string[];
  readonly sessions: readonly LoggedConversation[];
}

const MIN_BYTES_FOR_WORKER = 20e6;

export async function summariseLogs(paths: readonly string[], options: LogOptions): Promise<LogSummary> {
  const { rules, scenarios, prices } = options;
  const found = findLogFiles(paths);
  const { files } = found;
  const allBytes = total(files.map(({ bytes }) => bytes))!;
  const hasWorker = options.hasWorker ?? (files.length > 1 && allBytes > MIN_BYTES_FOR_WORKER);
  const sessions: SessionFindings[] = [];
  const skipped = { ...NOTHING_SKIPPED, unrelated_files: found.unrelated.length };
  const [unrelated, damage] = [[...found.unrelated], [...found.problems]];
  let [index, readBytes] = [0, 0];
  for await (const findings of findingsInAll(files, { rules, scenarios, prices, hasWorker })) {
    const file = files[index++]!;
    for (const session of findings.sessions) sessions.push(session);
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
  const whatIfs = [...groupBy(all.map(({ whatIf }) => whatIf), ({ format }) => format).values()].map(addWhatIfs);
  return {
    version: 1,
    total: spentOn(sessions),
    cost_parts: addParts(all.map(({ parts }) => parts)),
    by_agent: byCost(sessions, ({ format }) => format),
    by_project: byCost(sessions, ({ project }) => project ?? "unknown"),
    by_model: byCost(spent, ({ model }) => model),
    by_day: byCost(spent, ({ day }) => day).toSorted((a, b) => a.name < b.name ? -1 : 1),
    prices: Object.fromEntries(spent.map(({ model, priced }) => [model, priced])),
    rules: rules.map((rule) => withoutLikelyKeys(rule)),
    what_if: whatIfs.filter(({ logged_usd }) => logged_usd > 0).sort((a, b) => b.logged_usd - a.logged_usd),
    skipped: NOTHING_SKIPPED,
    unrelated: [],
    damage: [],
    sessions,
  };
}

/** A lifetime that no model of this agent can be set to is left out. */
function addWhatIfs(parts: readonly WhatIf[]): WhatIf {
  const add = (cost: (part: WhatIf) => number): number => roundedDollars(total(parts.map(cost)))!;
  const sets_lifetime = parts.some(({ sets_lifetime }) => sets_lifetime);
  const scenarios = parts[0]!.scenarios.map((scenario, index) => ({
    ...scenario,
    cost_usd: add(({ scenarios }) => scenarios[index]!.cost_usd),
  }));
  return {
    format: parts[0]!.format,
    logged_usd: add(({ logged_usd }) => logged_usd),
    modelled_usd: add(({ modelled_usd }) => modelled_usd),
    baseline_usd: add(({ baseline_usd }) => baseline_usd),
    sets_lifetime,
    scenarios: scenarios.filter(({ lifetime }) => !lifetime || sets_lifetime),
  };
}
