/** All that `analyze` finds in one log. Its text is masked here, so nothing later needs to. */
import { total } from "../math/totals.ts";
import { roundedDollars } from "../models/prices.ts";
import type { RuleLabel } from "../rules/labels.ts";
import { type FateAt, type FollowedText, followUserWords } from "../rules/user_words.ts";
import { withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import { brief, cut } from "../text/shorten.ts";
import { type Compaction, compactionsOf } from "../trajectory/compactions.ts";
import type { ReadLog } from "../trajectory/sources/read.ts";
import type { Step } from "../trajectory/steps.ts";
import { messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import type { Spending } from "./cost.ts";
import { countedAround, type CountedStep } from "./counted_steps.ts";
import { type DroppedWork, droppedWork } from "./dropped_work.ts";
import { type ReportedBreak, reportedBreaksOf } from "./reported_breaks.ts";

export type LoggedCounts = Readonly<Record<"prompt" | "output" | "written", number> & { cached: number | null }>;

export interface LoggedCompactionSummary extends DroppedWork {
  /** The first call after it. */
  readonly call: number;
  readonly at: string | null;
  readonly tokens_before: number | null;
  readonly tokens_after: number | null;
  /** `null` if it is encrypted. */
  readonly summary: string | null;
}

/** A model's label is added later, if one is asked for. */
export type LabelledFate = FateAt & { label?: RuleLabel["label"]; quote?: string | null };
export type LabelledText = Omit<FollowedText, "fates"> & { readonly fates: readonly LabelledFate[] };

export interface LoggedConversation {
  readonly file: string;
  readonly format: string;
  readonly project: string | null;
  readonly started: string | null;
  readonly calls: number;
  /** Calls that are in another log too, and count there. */
  readonly copied_calls: number;
  readonly usage: LoggedCounts;
  /** Of the calls whose cost is known. `null` if none's is. */
  readonly cost_usd: number | null;
  readonly unpriced_calls: number;
  readonly compactions: readonly LoggedCompactionSummary[];
  /** Likely instructions first. */
  readonly followed: readonly LabelledText[];
  readonly cache_breaks: readonly ReportedBreak[];
  /** The size of each step's prompt, copies included. */
  readonly context: readonly number[];
}

const MAX_TEXT = 400;
/** Far more than is shown, since masks make a text shorter, and a key that is cut may match nothing. */
const MAX_MASKED_TEXT = 100_000;

export function conversationOf(
  { format, project, trajectory }: ReadLog,
  { file, steps, counted, charges, rules }: {
    file: string;
    steps: readonly Step[];
    counted: readonly CountedStep[];
    /** One for each call that counts in this log. */
    charges: readonly Spending[];
    rules: readonly string[];
  },
): LoggedConversation {
  const all = compactionsOf(trajectory, steps);
  const isOwn = ({ step }: Compaction): boolean => !step.call.hints.isCopy;
  const followed = all.some(isOwn) ? followUserWords(trajectory, { compactions: all, rules }) : [];
  const own = trajectory.calls.filter(({ reply, hints }) => reply && !hints.isCopy);
  return {
    file,
    format,
    project: project === undefined ? null : withoutLikelyKeys(project),
    started: dateOf(own[0]?.at),
    ...sumOf(charges.map(spentOn)),
    copied_calls: trajectory.calls.filter(({ reply }) => reply).length - own.length,
    compactions: all.filter(isOwn).map((compaction) => summariseCompaction(compaction, { trajectory, steps, counted })),
    followed: followed.map((item) => ({ ...item, text: shown(item.text) })),
    cache_breaks: reportedBreaksOf(counted, trajectory),
    context: counted.map(({ usage }) => usage.prompt),
  };
}

export type Spent = Pick<LoggedConversation, "calls" | "usage" | "cost_usd" | "unpriced_calls">;

export function spentOn({ usage: { prompt, cached, written = 0, output }, cost_usd }: Spending): Spent {
  return {
    calls: 1,
    usage: { prompt: prompt!, cached, written, output: output! },
    cost_usd,
    unpriced_calls: Number(cost_usd === null),
  };
}

/** Unlike an experiment's, this cost is a sum of what is known. `unpriced_calls` says that it is partial. */
export function sumOf(parts: readonly Spent[]): Spent {
  const add = (count: (part: Spent) => number): number => parts.reduce((sum, part) => sum + count(part), 0);
  const isPriced = parts.some(({ cost_usd }) => cost_usd !== null);
  return {
    calls: add(({ calls }) => calls),
    usage: {
      prompt: add(({ usage }) => usage.prompt),
      cached: total(parts.map(({ usage }) => usage.cached)),
      written: add(({ usage }) => usage.written),
      output: add(({ usage }) => usage.output),
    },
    cost_usd: isPriced ? roundedDollars(add(({ cost_usd }) => cost_usd ?? 0)) : null,
    unpriced_calls: add(({ unpriced_calls }) => unpriced_calls),
  };
}

function summariseCompaction(
  compaction: Compaction,
  { trajectory, steps, counted }: { trajectory: Trajectory; steps: readonly Step[]; counted: readonly CountedStep[] },
): LoggedCompactionSummary {
  const { call, input } = compaction.step;
  const { before, after } = countedAround(call, counted);
  const summaries = messagesOf(trajectory, input).filter((message) => "kind" in message && message.kind === "summary");
  const { files_gone, commands_gone, files_read_again } = droppedWork(compaction, { trajectory, steps });
  return {
    call: after?.number ?? counted.length + 1,
    at: dateOf(call.at),
    tokens_before: call.hints.tokensBefore ?? before?.usage.prompt ?? null,
    tokens_after: after?.usage.prompt ?? null,
    summary: call.hints.isSummaryHidden
      ? null
      : withoutLikelyKeys(summaries.map(({ content }) => content).join("\n\n")),
    files_gone: files_gone && files_gone.map(shown),
    commands_gone: commands_gone && commands_gone.map(shown),
    files_read_again: files_read_again.map(shown),
  };
}

/** A copy, since a part of a string keeps the whole in memory. */
function shown(text: string): string {
  return structuredClone(brief(withoutLikelyKeys(cut(text, MAX_MASKED_TEXT)), MAX_TEXT));
}

function dateOf(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}
