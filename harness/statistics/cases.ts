/** The figures of `recompact`: each arm's scores, for all conversations and for each kind of cut. */
import { CASE_KINDS, type CaseKind } from "../compaction/cases/case.ts";
import { type ArmPair, pairsAgainst } from "../experiment/arms.ts";
import { canRun, type Plan } from "../experiment/plan.ts";
import { groupBy, mean, total } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { isTooLong, meanIn, obeyedIn, scoreIn } from "./case_scores.ts";
import { compare, type Comparison } from "./compare.ts";
import { type Interval, paddedInterval } from "./tests.ts";

/** Shares and sizes are means over conversations. */
export interface ArmScores {
  readonly conversations: number;
  readonly cases: number;
  readonly words_kept: number | null;
  readonly words_interval: Interval | null;
  readonly words_changed: number;
  readonly names_kept: number | null;
  readonly tokens_after: number | null;
  readonly next_step_obeyed: number | null;
}

export interface KindSummary {
  readonly kind: CaseKind;
  readonly arms: readonly (ArmScores & { readonly name: string })[];
  readonly tokens_before: number | null;
  /** `names_kept` of a bare list of names. */
  readonly names_in_list: number | null;
  readonly comparisons: readonly Comparison[];
}

export interface CaseSummary {
  readonly has_model: boolean;
  readonly budget: number;
  readonly kinds: readonly KindSummary[];
  readonly too_long: readonly { readonly task: string; readonly arm: string; readonly cut: number }[];
  /** Conversations with a `must_keep` that no arm under test made any shorter, so that none could lose it. */
  readonly too_short: readonly string[];
  /** Each instruction under `must_keep`, for each run of each arm that is under test. */
  readonly required: readonly {
    readonly task: string;
    readonly arm: string;
    readonly text: string;
    readonly kept: boolean;
    readonly evidence: string;
  }[];
}

const KEEPS = "keeps: ";

export function summariseCases(
  plan: Plan,
  { records, pairs }: { records: readonly EpisodeRecord[]; pairs: readonly ArmPair[] },
): CaseSummary {
  const scored = records.filter(({ verdict }) => verdict !== "error");
  const { has_model, budget } = plan.cases!;
  const isTested = (name: string): boolean => pairs.length === 0 || pairs.some(({ arm }) => arm === name);
  const tested = scored.filter(({ arm }) => isTested(arm));
  const required = tested.flatMap(({ task, arm, checks }) =>
    checks.filter(({ name }) => name.startsWith(KEEPS))
      .map(({ name, passed, evidence }) => ({ task, arm, text: name.slice(KEEPS.length), kept: passed, evidence }))
  );
  const withRequired = new Set(required.map(({ task }) => task));
  const tooShort = [...withRequired].filter((name) => tested.filter(({ task }) => task === name).every(isKeptWhole));
  return {
    has_model,
    budget,
    kinds: CASE_KINDS.flatMap((kind) => summariseKind(kind, { plan, records: scored, pairs })),
    too_long: scored.filter(isTooLong).map(({ task, arm, cases }) => ({ task, arm, cut: cases!.length + 1 })),
    too_short: tooShort,
    required,
  };
}

function isKeptWhole({ notices, cases }: EpisodeRecord): boolean {
  return notices.kept_whole === cases!.length;
}

function summariseKind(
  kind: CaseKind,
  { plan: whole, records: all, pairs }: { plan: Plan; records: readonly EpisodeRecord[]; pairs: readonly ArmPair[] },
): KindSummary[] {
  const plan = { ...whole, tasks: whole.tasks.filter(({ tags }) => tags.includes(kind)) };
  const names = new Set(plan.tasks.map(({ name }) => name));
  const records = all.filter(({ task }) => names.has(task));
  if (records.length === 0) return [];
  const arms = plan.arms.filter((arm) => canRun(arm, plan.tasks[0]!, plan));
  const runs = (name: string): boolean => arms.some((arm) => arm.name === name);
  const own = pairs.filter(({ arm, baseline }) => runs(arm) && runs(baseline));
  const reached = records.filter(({ cases }) => cases!.length > 0);
  return [{
    kind,
    arms: arms.map(({ name }) => ({ name, ...armScores(records.filter(({ arm }) => arm === name)) })),
    tokens_before: mean(byConversation(reached, ({ cases }) => cases![0]!.tokens_before)),
    names_in_list: mean(byConversation(reached, (record) => meanIn(record, ({ names_in_list }) => names_in_list))),
    // Where the baseline is a logged arm, the first of the others takes its place.
    comparisons: compare(plan, {
      records,
      pairs: own.length > 0 ? own : pairsAgainst(arms[0]!.name, arms),
      tasksNeeded: 0,
    }),
  }];
}

/** `records` are those of one arm, without its errors. */
export function armScores(all: readonly EpisodeRecord[]): ArmScores {
  const records = all.filter((record) => !isTooLong(record));
  const words = byConversation(records, (record) => scoreIn(record, "words_kept"));
  const cases = byConversation(records, ({ cases }) => cases!.length);
  // The interval is made for a difference of rates, so a share is moved to that range and back.
  const [low, high] = paddedInterval(words.map((share) => 2 * share - 1)).map((end) => (end + 1) / 2);
  return {
    conversations: cases.length,
    cases: Math.round(total(cases)!),
    words_kept: mean(words),
    words_interval: words.length > 0 ? [low!, high!] : null,
    words_changed: total(records.flatMap(({ cases }) => cases!.map(({ words_changed }) => words_changed)))!,
    names_kept: mean(byConversation(records, (record) => scoreIn(record, "names_kept"))),
    tokens_after: mean(byConversation(records, (record) => meanIn(record, ({ tokens_after }) => tokens_after))),
    next_step_obeyed: mean(byConversation(records, obeyedIn)),
  };
}

/** For each conversation that has the value, its mean over the runs. */
function byConversation(records: readonly EpisodeRecord[], value: (record: EpisodeRecord) => number | null): number[] {
  const groups = [...groupBy(records, ({ task }) => task).values()];
  return groups.flatMap((own) => mean(own.map(value).filter((one) => one !== null)) ?? []);
}
