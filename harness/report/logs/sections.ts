/** The summary of `analyze`, as the terminal and the page both have it. */
import type { LogSummary, SpentBy } from "../../analysis/logs.ts";
import { plural, some } from "../../text/format.ts";
import type { Block } from "../blocks.ts";
import { adviceWords } from "./advice_words.ts";
import { incidentSections } from "./incident_sections.ts";
import { costInWords, moneySections } from "./money_sections.ts";
import { whatIfSections } from "./what_if_sections.ts";
import { wordSections } from "./word_sections.ts";

const MAX_DAMAGE = 10;

const LACKS: Readonly<Record<string, string>> = {
  "claude-code":
    'Older versions of Claude Code do not log their summary calls, and often log only a few of a reply\'s output tokens. There "out" is far too low, and the real cost is higher.',
  "gemini-cli": "Gemini CLI does not log its summary calls, so the real cost is higher.",
};

/** The totals, the worst incident, and the one change that saves most. */
export function firstScreen(summary: LogSummary): Block[] {
  const { advice, damage, total } = summary;
  const best = advice[0] && adviceWords(advice[0]);
  const saving = best
    ? `${best.saving} ${best.price} ${best.setting}`
    : "No setting that we can estimate would save much.";
  const cautions = [
    total.unpriced_calls > 0 && "The total is partial.",
    damage.length > 0 && `${plural(damage.length, "place")} could not be read, such as ${damage[0]}.`,
  ];
  return [
    ...totals(summary),
    ...incidentSections(summary.sessions, { most: 1 }),
    { heading: "The change that saves most" },
    { text: saving },
    { text: [...cautions, "--full prints every table, and what is left out."].filter(Boolean).join(" ") },
  ];
}

/** `most` is the length of each list. */
export function logSections(summary: LogSummary, { most }: { most: number }): Block[] {
  const notes = notesOn(summary);
  return [
    ...totals(summary),
    ...incidentSections(summary.sessions, { most }),
    ...wordSections(summary, { most }),
    ...moneySections(summary, { most }),
    ...notes.length > 0 ? [{ heading: "What is left out" }, { items: notes }] : [],
    ...whatIfSections(summary),
  ];
}

function totals(summary: LogSummary): Block[] {
  const { sessions, total, by_day } = summary;
  const days = by_day.map(({ name }) => name).filter((name) => name !== "unknown");
  const period = days.length === 0 ? "" : days.length === 1 ? `, on ${days[0]}` : `, from ${days[0]} to ${days.at(-1)}`;
  const compactions = sessions.reduce((sum, { compactions }) => sum + compactions.length, 0);
  const counts = `${plural(total.calls, "model call")} and ${plural(compactions, "compaction")}`;
  return [
    { heading: `harnesslab: ${plural(sessions.length, "conversation")}${period}${simulatedNote(summary)}` },
    { text: `${counts}. At list prices: ${costInWords(total)}.` },
  ];
}

function simulatedNote({ sessions }: LogSummary): string {
  const count = sessions.filter(({ simulated }) => simulated).length;
  return count === 0 ? "" : count === sessions.length ? " (simulated)" : ` (${count} of them simulated)`;
}

function notesOn({ skipped, unrelated, damage, by_model, by_agent, prices, sessions }: LogSummary): string[] {
  const partial = by_model.filter(({ unpriced_calls }) => unpriced_calls > 0);
  const unpriced = partial.filter(({ name }) => prices[name] === null);
  const uncached = partial.filter(({ name }) => prices[name] !== null);
  const stated = by_model.filter(({ name, cost_usd }) => prices[name] === null && cost_usd !== null);
  const names = (rows: SpentBy): string => some(rows.map(({ name }) => name));
  const counts: [number, string][] = [
    [skipped.unselected_conversations, "unselected conversation"],
    [skipped.unknown_records, "unknown record"],
    [skipped.unfinished_lines, "unfinished last line"],
    [skipped.replies_without_counts, "uncounted call"],
    [skipped.measuring_calls, "probe or judge call"],
  ];
  const inWords = (counts: readonly [number, string][]): string =>
    counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun)).join(", ");
  const passedOver = inWords(counts);
  const copiedCalls = sessions.reduce((sum, { copied_calls }) => sum + copied_calls, 0);
  const repeats = inWords([[skipped.copied_files, "whole file"], [copiedCalls, "call"]]);
  // What is named like a log may be one that we cannot read.
  const isNamedLikeLog = (path: string): number => Number(/\.(jsonl|zstd?|gz|db)$/.test(path));
  const skippedFiles = unrelated.toSorted((a, b) => isNamedLikeLog(b) - isNamedLikeLog(a));
  return [
    unpriced.length > 0 && `The total is partial: calls of ${names(unpriced)} have no price. --prices gives them one.`,
    uncached.length > 0 &&
    `The total is partial: the log does not say how many tokens of ${names(uncached)} hit the cache.`,
    stated.length > 0 && `There is no list price for ${names(stated)}, so the cost is the one in the log.`,
    ...by_agent.map(({ name }) => LACKS[name]),
    repeats && `Counted once, since other logs have them too: ${repeats}.`,
    passedOver && `Skipped: ${passedOver}.`,
    unrelated.length > 0 && `Skipped, as no log of a known format: ${some(skippedFiles, 3)}.`,
    ...damage.slice(0, MAX_DAMAGE).map((fault) => `Damaged: ${fault}.`),
    damage.length > MAX_DAMAGE &&
    `And ${plural(damage.length - MAX_DAMAGE, "more damaged place")}. --json lists them all.`,
  ].flatMap((note) => note || []);
}
