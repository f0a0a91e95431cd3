/** The conversations of a page: the address and the name of each, and what the script needs to list them. */
import { knownCost } from "../../../analysis/cost.ts";
import type { LogSummary } from "../../../analysis/logs.ts";
import type { LabelledText, LoggedConversation } from "../../../analysis/session.ts";
import type { Transcript } from "../../../analysis/transcript.ts";
import { hash } from "../../../math/hash.ts";
import { groupBy } from "../../../math/totals.ts";
import { isLoss } from "../../../rules/user_words.ts";
import { localTime } from "../../../text/format.ts";
import { costInWords } from "../../logs/money_sections.ts";
import { linkTo } from "../address.ts";
import { type Content, h, type Markup } from "../markup.ts";

export interface ConversationEntry {
  /** It stays the same in next week's page. */
  readonly id: string;
  readonly title: string;
  /** The name of its log, which is often the agent's own id for it. */
  readonly log: string;
  /** Both in this machine's time zone. */
  readonly started: string | null;
  readonly days: readonly string[];
  readonly agent: string;
  /** The end of its path: as much as tells it from the others. */
  readonly project: string;
  readonly cost: string;
  /** Values of the filter `has`. */
  readonly has: readonly string[];
  /** What the list can be sorted by. */
  readonly figures: Readonly<Record<"usd" | "calls" | "context" | "compactions" | "incidents" | "breaks", number>>;
}

export interface ConversationIndex {
  readonly entries: readonly ConversationEntry[];
}

export interface Listed {
  readonly session: LoggedConversation;
  readonly transcript: Transcript;
  readonly entry: ConversationEntry;
}

const ID_DIGITS = 8;

export function listConversations({ sessions, transcripts }: LogSummary): Listed[] {
  const projects = shortNames(sessions.map(({ project }) => project ?? "unknown"));
  const ids = new Set<string>();
  const names = new Set<string>();
  return sessions.map((session) => {
    const transcript = transcripts.get(session)!;
    const { file, format, calls, compactions, incidents, cache_breaks: breaks } = session;
    let id = hash(file).slice(0, ID_DIGITS);
    while (ids.has(id)) id = hash(id).slice(0, ID_DIGITS);
    ids.add(id);
    const started = session.started && localTime(Date.parse(session.started));
    const project = projects.get(session.project ?? "unknown")!;
    const log = file.split(/[\\/]/).at(-1)!;
    const title = transcript.title || log;
    const name = `${started} ${project} ${title}`;
    const isTaken = names.has(name);
    names.add(name);
    const figures = {
      usd: session.cost_usd ?? 0,
      calls,
      context: session.context.reduce((most, size) => Math.max(most, size), 0),
      compactions: compactions.length,
      incidents: incidents.length,
      breaks: knownCost(breaks).cost_usd ?? 0,
    };
    const entry = {
      id,
      title: isTaken ? `${title} (${id})` : title,
      log,
      started,
      days: transcript.days,
      agent: format,
      project,
      cost: costInWords(session),
      has: featuresOf(session),
      figures,
    };
    return { session, transcript, entry };
  });
}

/** A link to a conversation, or to the place `at` in it. */
export function linkInto({ entry }: Listed, at: string | undefined, text: Content): Markup {
  return h`<a href="${linkTo({ conversation: entry.id, at })}">${text}</a>`;
}

/** What the cache breaks cost, or how many there were if they have no price. */
export function breaksInWords(all: readonly Listed[]): string {
  const breaks = all.flatMap(({ session }) => session.cache_breaks);
  const cost = knownCost(breaks);
  return cost.cost_usd ? costInWords(cost) : String(breaks.length);
}

/** The first compaction that changed an instruction or left no trace of it, unless a model says that it was kept. */
export function lostAt({ kind, fates }: LabelledText): number | undefined {
  if (kind === "message") return undefined;
  return fates.find(isLoss)?.compaction;
}

function featuresOf({ incidents, followed, compactions, cache_breaks: breaks }: LoggedConversation): string[] {
  return [
    ...incidents.length > 0 ? ["incident"] : [],
    ...followed.some(lostAt) ? ["loss"] : [],
    ...compactions.length > 0 ? ["compaction"] : [],
    ...new Set(breaks.map(({ cause }) => `break:${cause}`)),
  ];
}

/** The last `parts` parts of each path, and more where that is like another's, or as short as a worktree's number. */
function shortNames(paths: readonly string[], parts = 1): Map<string, string> {
  const partsOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);
  const byEnd = groupBy([...new Set(paths)], (path) => partsOf(path).slice(-parts).join("/"));
  return new Map([...byEnd].flatMap(([end, same]): [string, string][] => {
    if (same.length === 1 && end.length > 2) return [[same[0]!, end]];
    if (same.every((path) => partsOf(path).length <= parts)) return same.map((path) => [path, path]);
    return [...shortNames(same, parts + 1)];
  }));
}
