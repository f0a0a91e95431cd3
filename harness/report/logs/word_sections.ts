/** What the compactions in some logs did to the user's words. */
import type { LogSummary } from "../../analysis/logs.ts";
import type { LabelledFate, LabelledText, LoggedConversation } from "../../analysis/session.ts";
import { groupBy, mean, share } from "../../math/totals.ts";
import { type Fate, isLoss } from "../../rules/user_words.ts";
import { decimal, percent, plural, tokens } from "../../text/format.ts";
import { brief } from "../../text/shorten.ts";
import type { Block } from "../blocks.ts";

const FATE_NAMES: Readonly<Record<Fate, string>> = {
  changed: "changed",
  word_for_word: "word for word",
  in_part: "in part",
  gone: "not found",
  unknown: "unknown",
};

/** `most` is how many instructions to list. */
export function wordSections(summary: LogSummary, { most }: { most: number }): Block[] {
  const compacted = summary.sessions.filter(({ compactions }) => compactions.length > 0);
  if (compacted.length === 0) {
    return [{ heading: "Compactions" }, { text: "None of these conversations was compacted." }];
  }
  return [
    { heading: "What compaction did to your words" },
    survivalTable(compacted),
    {
      text:
        "Your messages of four words or more, and how many were still in the context. The match is mechanical, and " +
        "blind to paraphrase: one that is not found may be there in other words. Changed: the words are there with the opposite meaning or another value. Unknown: the summary is encrypted.",
    },
    ...ruleSection(summary, most),
    ...instructionSection(compacted, most),
    { heading: "Compactions" },
    compactionTable(compacted),
    {
      text:
        "Sizes are medians, in tokens. Files and commands are means for one compaction: those that the context no longer names. Read again counts every file that was read both before and after it, named or not.",
    },
  ];
}

function survivalTable(sessions: readonly LoggedConversation[]): Block {
  const rows = [...groupBy(sessions, ({ format }) => format)].flatMap(([format, own]) => {
    const all = own.flatMap(({ followed }) => followed).filter(({ kind }) => kind === "message").flatMap(({ fates }) =>
      fates
    );
    return ["its first compaction", "its second"].flatMap((name, index) => {
      const fates = all.filter(({ round }) => round === index + 1);
      const shareOf = (wanted: string): string => percent(share(fates.map(({ fate }) => fate === wanted)));
      return fates.length > 0 ? [[format, name, String(fates.length), ...Object.keys(FATE_NAMES).map(shareOf)]] : [];
    });
  });
  return { table: [["agent", "after", "messages", ...Object.values(FATE_NAMES)], ...rows], labels: 2 };
}

/** With a model's label, where there is one. */
export function fateInWords({ fate, label }: LabelledFate): string {
  return FATE_NAMES[fate] + (label ? ` (model: ${label})` : "");
}

/** The fates that differ from the one before. */
export function changesOf({ fates }: LabelledText): LabelledFate[] {
  return fates.filter((fate, index) => index === 0 || fateInWords(fate) !== fateInWords(fates[index - 1]!));
}

function storyOf(item: LabelledText, { file }: LoggedConversation): string {
  return `"${brief(item.text, 160)}": ${
    changesOf(item).map(fateInWords).join(", then ")
  }. ${file}, your message ${item.turn}`;
}

function instructionSection(sessions: readonly LoggedConversation[], most: number): Block[] {
  const all = sessions.flatMap((session) =>
    session.followed.filter(({ kind }) => kind === "instruction").map((item) => ({ item, session }))
  );
  const isLost = ({ fates }: LabelledText): boolean => fates.some(isLoss);
  const isChanged = ({ item }: { item: LabelledText }): number =>
    Number(item.fates.some(({ fate }) => fate === "changed"));
  // A fork, or the user, may repeat a sentence.
  const bySentence = [...groupBy(all.toReversed(), ({ item }) => item.text).values()];
  const lost = bySentence.flatMap((same) => same.find(({ item }) => isLost(item)) ?? []);
  if (all.length === 0) return [];
  const changed = lost.filter(isChanged).length;
  const outcomes = [
    ...changed > 0 ? [`${changed} said something else`] : [],
    ...lost.length > changed ? [`${lost.length - changed} could not be found`] : [],
  ];
  const outcome = lost.length === 0
    ? "No compaction is known to have dropped one."
    : `After a compaction, ${outcomes.join(", and ")}.${lost.length > most ? ` The first ${most}:` : ""}`;
  const text = `You wrote ${
    plural(bySentence.length, "sentence")
  } with "never", "always", "don't" or the like. ${outcome}`;
  const listed = lost.sort((a, b) => isChanged(b) - isChanged(a)).slice(0, most);
  const items = listed.map(({ item, session }) => storyOf(item, session));
  return [{ heading: "Likely standing instructions" }, { text }, ...items.length > 0 ? [{ items }] : []];
}

function ruleSection({ rules, sessions }: LogSummary, most: number): Block[] {
  const neverSaid =
    "no message of yours that met a compaction says this. A log does not show whether AGENTS.md or CLAUDE.md does.";
  const items = rules.flatMap((text, index) => {
    const stories = sessions.flatMap((session) =>
      session.followed.filter(({ rule }) => rule === index + 1).map((item) => storyOf(item, session))
    );
    if (stories.length === 0) return `"${brief(text, 160)}": ${neverSaid}`;
    const rest = stories.length > most ? [`And in ${plural(stories.length - most, "earlier place")}.`] : [];
    return [...stories.slice(-most), ...rest];
  });
  return items.length > 0 ? [{ heading: "Your rules" }, { items }] : [];
}

function compactionTable(sessions: readonly LoggedConversation[]): Block {
  const median = (values: readonly (number | null)[]): string => {
    const known = values.filter((value) => value !== null).sort((a, b) => a - b);
    return known.length > 0 ? tokens((known[(known.length - 1) >> 1]! + known[known.length >> 1]!) / 2) : "unknown";
  };
  const meanLength = (lists: readonly (readonly string[] | null)[]): string => {
    const lengths = lists.flatMap((list) => list?.length ?? []);
    return lengths.length > 0 ? decimal(mean(lengths)) : "unknown";
  };
  const rows = [...groupBy(sessions, ({ format }) => format)].map(([format, own]) => {
    const all = own.flatMap(({ compactions }) => compactions);
    const sizes = (["tokens_before", "tokens_after"] as const).map((name) => median(all.map((item) => item[name])));
    const lists = (["files_gone", "commands_gone", "files_read_again"] as const).map((name) =>
      meanLength(all.map((item) => item[name]))
    );
    return [format, String(all.length), ...sizes, ...lists];
  });
  return { table: [["agent", "compactions", "before", "after", "files gone", "commands gone", "read again"], ...rows] };
}
