/** What the compactions in some logs did to the user's words. */
import type { Fate } from "../../analysis/user_words.ts";
import { groupBy, mean } from "../../math/totals.ts";
import { brief } from "../../text/shorten.ts";
import type { Block } from "../blocks.ts";
import { decimal, percent, plural, tokens } from "../format.ts";
import type { LoggedConversation } from "./conversation.ts";
import type { LogSummary } from "./summary.ts";

export const FATE_NAMES: Readonly<Record<Fate, string>> = {
  word_for_word: "word for word",
  in_part: "in part",
  gone: "not found",
  unknown: "unknown",
};

type Followed = LoggedConversation["followed"][number];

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
        "blind to paraphrase: one that is not found may be there in other words. Unknown: the summary is encrypted.",
    },
    ...ruleSection(summary, most),
    ...instructionSection(compacted, most),
    { heading: "Compactions" },
    compactionTable(compacted),
    {
      text:
        "Sizes are medians, in tokens. Files and commands are means for one compaction: those that it no longer names, and the files that were then read again.",
    },
  ];
}

/** The fates at the compactions that it met, in order. */
function fatesOf({ fates }: Followed): Fate[] {
  return fates.filter((fate) => fate !== null);
}

function survivalTable(sessions: readonly LoggedConversation[]): Block {
  const rows = [...groupBy(sessions, ({ format }) => format)].flatMap(([format, own]) => {
    const messages = own.flatMap(({ followed }) => followed).filter(({ kind }) => kind === "message").map(fatesOf);
    return ["its first compaction", "its second"].flatMap((round, index) => {
      const fates = messages.flatMap((fates) => fates[index] ?? []);
      const share = (fate: string): string => percent(fates.filter((one) => one === fate).length / fates.length);
      return fates.length > 0 ? [[format, round, String(fates.length), ...Object.keys(FATE_NAMES).map(share)]] : [];
    });
  });
  return { table: [["agent", "after", "messages", ...Object.values(FATE_NAMES)], ...rows], labels: 2 };
}

/** With a model's label, where there is one. */
export function fateInWords({ fates, labels }: Followed, index: number): string {
  const fate = fates[index];
  const label = labels?.[index];
  return fate ? FATE_NAMES[fate] + (label ? ` (model: ${label.label})` : "") : "";
}

function storyOf(item: Followed, { file }: LoggedConversation): string {
  const fates = item.fates.map((_, index) => fateInWords(item, index)).filter(Boolean);
  const changes = fates.filter((fate, index) => fate !== fates[index - 1] || index === 0);
  return `"${brief(item.text, 160)}": ${changes.join(", then ")}. ${file}, your message ${item.turn}`;
}

function instructionSection(sessions: readonly LoggedConversation[], most: number): Block[] {
  const all = sessions.toReversed().flatMap((session) =>
    session.followed.filter(({ kind }) => kind === "instruction").map((item) => ({ item, session }))
  );
  const isGone = (item: Followed): boolean =>
    item.fates.some((fate, index) => fate === "gone" && item.labels?.[index]?.label !== "kept");
  const gone = all.filter(({ item }) => isGone(item));
  if (all.length === 0) return [];
  const text = `${gone.length} of your ${plural(all.length, "sentence")} with "never", "always", "don't" or the like ` +
    `could not be found after a compaction.${gone.length > most ? ` The latest ${most}:` : ""}`;
  const items = gone.slice(0, most).map(({ item, session }) => storyOf(item, session));
  return [{ heading: "Likely standing instructions" }, { text }, ...items.length > 0 ? [{ items }] : []];
}

function ruleSection({ rules, sessions }: LogSummary, most: number): Block[] {
  const items = rules.flatMap((rule) => {
    const isIt = ({ kind, text }: Followed): boolean => kind === "rule" && text === brief(rule, 400);
    const stories = sessions.flatMap((session) => session.followed.filter(isIt).map((item) => storyOf(item, session)));
    if (stories.length === 0) {
      return `"${
        brief(rule, 160)
      }": no message of yours that met a compaction says this. A log does not show whether AGENTS.md or CLAUDE.md does.`;
    }
    return [
      ...stories.slice(-most),
      ...stories.length > most ? [`And in ${plural(stories.length - most, "earlier conversation")}.`] : [],
    ];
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
