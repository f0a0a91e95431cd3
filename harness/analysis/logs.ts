/** Reads logs one at a time, and adds up what they show. */
import { setImmediate } from "node:timers/promises";
import { groupBy, total } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { listPricesOf } from "../models/list_prices.ts";
import { type CostParts, costParts, type Prices, roundedDollars } from "../models/prices.ts";
import { withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { SeenInLogs } from "../trajectory/sources/log_builder.ts";
import { type ReadLog, readLog } from "../trajectory/sources/read.ts";
import { stepsOf } from "../trajectory/steps.ts";
import type { Call } from "../trajectory/trajectory.ts";
import { type Charge, chargeFor } from "./cost.ts";
import { type CountedStep, countedSteps } from "./counted_steps.ts";
import { conversationOf, type LoggedConversation, type Spent, spentOn, sumOf } from "./session.ts";
import { costIf, isReplayable, type Scenario } from "./what_if.ts";

export interface LogOptions {
  readonly rules: readonly string[];
  readonly scenarios: Readonly<Record<string, Scenario>>;
  /** For the models that have no list price. */
  readonly prices: Prices | undefined;
  /** Is given the share of the bytes that have been read. */
  onProgress(share: number): void;
  readonly signal: AbortSignal;
}

export type SpentBy = readonly (Spent & { readonly name: string })[];

export interface WhatIf {
  readonly format: string;
  /** What the steps that can be replayed cost, and what the model makes of them. */
  readonly logged_usd: number;
  readonly modelled_usd: number;
  /** The same with the calls that write summaries. The scenarios have those too. */
  readonly baseline_usd: number;
  readonly scenarios: readonly (Scenario & { readonly name: string; readonly cost_usd: number })[];
}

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
  readonly skipped: Readonly<LogTotals["skipped"]>;
  readonly damage: readonly string[];
  readonly sessions: readonly LoggedConversation[];
}

export async function summariseLogs(paths: readonly string[], options: LogOptions): Promise<LogSummary> {
  const { files, unrelated, problems } = findLogFiles(paths);
  const totals = new LogTotals(options);
  const seen = new SeenInLogs();
  const damage = [...problems];
  const allBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let readBytes = 0;
  totals.skipped.unrelated_files = unrelated;
  for (const file of files) {
    const result = readLog(file, seen);
    for (const fault of result.damage) damage.push(fault);
    if (result.log) await totals.add(result.log, file.path);
    else if (result.damage.length === 0) totals.skipped.unrelated_files++;
    readBytes += file.bytes;
    options.onProgress(readBytes / allBytes);
    // Lets Ctrl-C in.
    await setImmediate();
    options.signal.throwIfAborted();
  }
  totals.skipped.subagent_calls = [...seen.mentioned].filter((key) => !seen.keys.has(key)).length;
  return totals.summary(damage);
}

class LogTotals {
  readonly skipped = {
    unrelated_files: 0,
    copied_files: 0,
    unknown_records: 0,
    unfinished_lines: 0,
    replies_without_counts: 0,
    subagent_calls: 0,
  };
  readonly #sessions: LoggedConversation[] = [];
  readonly #models: Record<ModelId, PriceList[string]> = Object.create(null);
  /** For each log, one entry for each model and day. */
  readonly #spent: (Spent & { model: string; day: string })[] = [];
  readonly #parts = { fresh: 0, cached: 0, written: 0, output: 0 };
  readonly #whatIfs: WhatIf[] = [];

  constructor(readonly options: LogOptions) {}

  async add(log: ReadLog, file: string): Promise<void> {
    const { skipped } = this;
    const { calls } = log.trajectory;
    skipped.unknown_records += log.unknownRecords;
    skipped.unfinished_lines += Number(log.isUnfinished);
    const isNew = ({ reply, hints }: Call): boolean =>
      (reply !== null || hints.isAfterSummary === true) && !hints.isCopy;
    if (!calls.some(isNew) && calls.some(({ hints }) => hints.isCopy)) return void skipped.copied_files++;
    skipped.replies_without_counts += log.uncounted;

    for (const model of new Set(calls.filter(({ reply }) => reply).map(({ model }) => model))) {
      if (model in this.#models) continue;
      const statesCost = calls.some((call) => call.model === model && call.reply?.usage.billed !== undefined);
      const given = statesCost ? undefined : this.options.prices;
      this.#models[model] = { backend: "", model, prices: await listPricesOf(model) ?? given ?? null };
    }
    const trajectory = { ...log.trajectory, models: this.#models };
    const own = calls.filter((call) => call.reply && isNew(call));
    const charges = own.map((call) => ({ ...chargeFor(call, trajectory), day: dayOf(call.at) }));
    const steps = stepsOf(trajectory);
    const counted = countedSteps(steps);
    this.#sessions.push(
      conversationOf({ ...log, trajectory }, { file, steps, counted, charges, rules: this.options.rules }),
    );
    this.#addCharges(charges);
    this.#whatIfs.push(this.#whatIf(log.format, counted));
  }

  summary(damage: readonly string[]): LogSummary {
    const sessions = this.#sessions;
    const byCost = <T extends Spent>(parts: readonly T[], nameOf: (part: T) => string): SpentBy =>
      [...groupBy(parts, nameOf)].map(([name, same]) => ({ name, ...sumOf(same) })).sort((a, b) =>
        (b.cost_usd ?? 0) - (a.cost_usd ?? 0)
      );
    const by_model = byCost(this.#spent, ({ model }) => model);
    return {
      version: 1,
      total: sumOf(sessions),
      cost_parts: this.#parts,
      by_agent: byCost(sessions, ({ format }) => format),
      by_project: byCost(sessions, ({ project }) => project ?? "unknown"),
      by_model,
      by_day: byCost(this.#spent, ({ day }) => day).toSorted((a, b) => a.name < b.name ? -1 : 1),
      prices: Object.fromEntries(by_model.map(({ name }) => [name, this.#models[name]!.prices?.as_of ?? null])),
      rules: this.options.rules.map((rule) => withoutLikelyKeys(rule)),
      what_if: [...groupBy(this.#whatIfs, ({ format }) => format).values()].map(addWhatIfs).filter(({ logged_usd }) =>
        logged_usd > 0
      ).sort((a, b) => b.logged_usd - a.logged_usd),
      skipped: this.skipped,
      damage,
      sessions,
    };
  }

  #addCharges(charges: readonly (Charge & { day: string })[]): void {
    for (const same of groupBy(charges, ({ model, day }) => `${day} ${model}`).values()) {
      this.#spent.push({ ...sumOf(same.map(spentOn)), model: same[0]!.model, day: same[0]!.day });
    }
    for (const { model, usage } of charges) {
      const parts = costParts(usage, this.#models[model]!.prices);
      for (const kind of parts ? ["fresh", "cached", "written", "output"] as const : []) {
        this.#parts[kind] += parts![kind];
      }
    }
  }

  #whatIf(format: string, steps: readonly CountedStep[]): WhatIf {
    const models = this.#models;
    const cost = (scenario: Scenario): number => costIf(steps, { scenario, models });
    const logged = steps.filter((step) => isReplayable(step, models)).map(({ call }) =>
      chargeFor(call, { models }).cost_usd!
    );
    return {
      format,
      logged_usd: total(logged)!,
      modelled_usd: cost({ withoutSummaries: true }),
      baseline_usd: cost({}),
      scenarios: Object.entries(this.options.scenarios).map(([name, scenario]) => ({
        name,
        ...scenario,
        cost_usd: cost(scenario),
      })),
    };
  }
}

function addWhatIfs(parts: readonly WhatIf[]): WhatIf {
  const add = (cost: (part: WhatIf) => number): number => roundedDollars(total(parts.map(cost)))!;
  return {
    format: parts[0]!.format,
    logged_usd: add(({ logged_usd }) => logged_usd),
    modelled_usd: add(({ modelled_usd }) => modelled_usd),
    baseline_usd: add(({ baseline_usd }) => baseline_usd),
    scenarios: parts[0]!.scenarios.map((scenario, index) => ({
      ...scenario,
      cost_usd: add(({ scenarios }) => scenarios[index]!.cost_usd),
    })),
  };
}

function dayOf(time: number | undefined): string {
  if (time === undefined) return "unknown";
  const date = new Date(time);
  return `${date.getFullYear()}-${
    [date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, "0")).join("-")
  }`;
}
