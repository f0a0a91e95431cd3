/** The analysis of one logged conversation, as `analyze` shows it. Its text is masked here, so nothing later needs to. */
import { isSummary } from "../agent/messages.ts";
import { subjectsOf } from "../agent/tool_uses.ts";
import { roundedDollars } from "../models/prices.ts";
import type { RuleLabel } from "../rules/labels.ts";
import type { FateAt, FollowedText } from "../rules/user_words.ts";
import { isoTime } from "../text/format.ts";
import { maskedStart, maskedStarts } from "../text/likely_keys/many.ts";
import { withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import { brief } from "../text/shorten.ts";
import type { Compaction } from "../trajectory/compactions.ts";
import { messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { addContextParts, type ContextPart, dearestResults, partOf, type Piece, piecesIn } from "./context_fill.ts";
import type { Analysis } from "./conversation.ts";
import type { Spent } from "./cost.ts";
import { type DroppedWork, droppedWork } from "./dropped_work.ts";
import type { Incident } from "./incident.ts";

export interface LoggedCompactionSummary extends DroppedWork {
  /** The first call after it. */
  readonly call: number;
  readonly at: string | null;
  readonly tokens_before: number | null;
  readonly tokens_after: number | null;
  /** `null` if it is encrypted. */
  readonly summary: string | null;
}

export interface LoggedBreak {
  /** The call's number among the steps that have token counts, from 1. */
  readonly call: number;
  readonly cause: string;
  readonly tokens: number;
  /** Since the call before. */
  readonly idle_seconds: number | null;
  readonly cost_usd: number | null;
}

/** One tool result, and what it cost for as long as it stayed in the context. */
export interface LoggedResult {
  /** The first call that sent it. */
  readonly call: number;
  readonly tool: string;
  /** Its command, its files, or else its arguments. */
  readonly about: string;
  readonly tokens: number;
  readonly times_sent: number;
  readonly cost_usd: number | null;
}

/** A model's label is added later, if one is asked for. */
export type LabelledFate = FateAt & { label?: RuleLabel["label"]; quote?: string | null };
export type LabelledText = Omit<FollowedText, "fates"> & { readonly fates: readonly LabelledFate[] };

export interface LoggedConversation extends Spent {
  readonly file: string;
  readonly format: string;
  readonly project: string | null;
  readonly started: string | null;
  /** It ran on the mock. */
  readonly simulated: boolean;
  /** Calls that are in another log too, and count there. */
  readonly copied_calls: number;
  readonly compactions: readonly LoggedCompactionSummary[];
  /** What was changed comes first, and then likely instructions. */
  readonly followed: readonly LabelledText[];
  /** Those that a model finds are added later, if one is asked. */
  readonly incidents: Incident[];
  readonly cache_breaks: readonly LoggedBreak[];
  /** The size of each step's prompt, copies included. */
  readonly context: readonly number[];
  /** The dearest comes first, in both. */
  readonly context_parts: readonly ContextPart[];
  readonly largest_results: readonly LoggedResult[];
}

export type About = Pick<LoggedConversation, "file" | "format" | "project" | "simulated"> & Spent;

const MAX_TEXT = 400;

export function describeSession(
  analysis: Analysis,
  { about, rules }: { about: About; rules: readonly string[] },
): LoggedConversation {
  const { trajectory, steps, charges, compactions, cacheBreaks } = analysis;
  const breaks = cacheBreaks.map(({ step: number, cause, tokens, cost_usd }) => {
    const { answered, pauseSeconds } = steps[number - 1]!;
    return {
      call: answered,
      cause: cause === "summary" ? "compaction" : cause,
      tokens,
      idle_seconds: pauseSeconds,
      cost_usd,
    };
  });
  const pieces = piecesIn(analysis);
  const followed = analysis.follow(rules);
  const parts = addContextParts(pieces.map(partOf));
  const tools = allShown(parts.map(({ tool }) => tool ?? ""));
  const followedTexts = allShown(followed.map(({ text }) => text));
  return {
    ...about,
    project: about.project && withoutLikelyKeys(about.project),
    started: isoTime(charges[0]?.call.at),
    copied_calls: trajectory.calls.filter(({ reply, isCopy }) => reply && isCopy).length,
    compactions: compactions.map((compaction) => describeCompaction(compaction, analysis)),
    followed: followed.map((item, index) => ({ ...item, text: followedTexts[index]! })),
    incidents: analysis.incidents({ rules, project: about.project ?? undefined }).map(describeIncident),
    cache_breaks: breaks,
    context: steps.flatMap(({ call }) => call.reply ? call.reply.usage.prompt ?? 0 : []),
    context_parts: parts.map((part, index) => ({ ...part, tool: part.tool && tools[index]! })),
    largest_results: describeResults(dearestResults(pieces), trajectory),
  };
}

function describeCompaction(compaction: Compaction, analysis: Analysis): LoggedCompactionSummary {
  const { nextAnswered, at, tokens, after, isSummaryHidden } = compaction;
  const summaries = messagesOf(analysis.trajectory, after).filter(isSummary);
  const { files_gone, commands_gone, files_read_again, tokens_read_again } = droppedWork(compaction, analysis);
  return {
    call: nextAnswered,
    at: isoTime(at),
    tokens_before: tokens.before,
    tokens_after: tokens.after,
    summary: isSummaryHidden ? null : withoutLikelyKeys(summaries.map(({ content }) => content).join("\n\n")),
    files_gone: files_gone && allShown(files_gone),
    commands_gone: commands_gone && allShown(commands_gone),
    files_read_again: allShown(files_read_again),
    tokens_read_again,
  };
}

export function describeIncident(incident: Incident): Incident {
  const { text, evidence, objection } = incident;
  return { ...incident, text: shown(text), evidence: shown(evidence), objection: objection && shown(objection) };
}

function describeResults(results: readonly Piece[], { commandTools }: Trajectory): LoggedResult[] {
  const tools = allShown(results.map(({ toolCall }) => toolCall?.name ?? "unknown"));
  const subjects = allShown(
    results.map(({ toolCall }) => toolCall ? subjectsOf(toolCall, commandTools).join("; ") : ""),
  );
  return results.map(({ step, firstSize, calls, dollars, isPriced }, index) => ({
    call: step!.answered,
    tool: tools[index]!,
    about: subjects[index]!,
    tokens: Math.round(firstSize),
    times_sent: calls,
    cost_usd: isPriced ? roundedDollars(dollars) : null,
  }));
}

/** Masked, and on one line. It is a copy, since a part of a string keeps the whole in memory. */
export function shown(text: string): string {
  return structuredClone(brief(maskedStart(text, 4 * MAX_TEXT), MAX_TEXT));
}

/** The same for many texts, in far less time. */
function allShown(texts: readonly string[]): string[] {
  const masked = maskedStarts(texts.map((text) => ({ text, limit: 4 * MAX_TEXT })));
  return structuredClone(masked.map((text) => brief(text, MAX_TEXT)));
}
