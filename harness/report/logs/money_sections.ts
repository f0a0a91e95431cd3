/** Where the money in some logs went. */
import type { ContextPart, PartKind } from "../../analysis/context_fill.ts";
import { type KnownCost, knownCost, spentOn } from "../../analysis/cost.ts";
import type { LogSummary, SpentBy } from "../../analysis/logs.ts";
import type { LoggedResult } from "../../analysis/session.ts";
import { groupBy, ratio, total } from "../../math/totals.ts";
import { dollars, percent, plural, tokens } from "../../text/format.ts";
import { brief } from "../../text/shorten.ts";
import type { Block } from "../blocks.ts";

/** The end of a project's path says most. */
const MAX_NAME = 50;
const MAX_ABOUT = 100;

const PART_NAMES: Readonly<Record<PartKind, string>> = {
  opening: "the opening prompt",
  results: "results",
  output: "the agent's own output",
  typed: "your messages",
  pasted: "your pastes",
  summaries: "summaries",
  added: "reminders, skills and hooks",
  unlogged: "not in the log",
  other_calls: "calls with no logged context",
};

/** For the causes whose names do not say it all. */
export const CAUSE_MEANINGS: Readonly<Record<string, string>> = {
  idle: "The pause was longer than the cache lasts.",
  clear: "Old tool results were cleared.",
  "not stored": "The call before left the end of its prompt out of the cache.",
  restart: "The agent was started again, and built its prompt anew.",
  "thinking changed":
    "The setting for reasoning changed. In older versions of Claude Code, a skill or a command did that.",
  "tools loaded": "The agent loaded more tools, which stand at the start of the prompt.",
  fork: "It was the first call of a fork, or of a subagent that started as one.",
  "reasoning dropped": "Your new message took the last turn's reasoning out of the prompt.",
  "prompt shrank": "Something left the prompt, and the log does not say what.",
  provider: "The agent only added to its prompt, and the provider missed it all the same.",
};

export function partName({ kind, tool }: Pick<ContextPart, "kind" | "tool">): string {
  return tool === null ? PART_NAMES[kind] : `${PART_NAMES[kind]} of ${tool}`;
}

/** Marked where it leaves out calls with no price. */
export function costInWords({ cost_usd, unpriced_calls }: KnownCost): string {
  if (cost_usd === null) return "no price";
  return `${unpriced_calls > 0 ? "at least " : ""}${dollars(cost_usd)}`;
}

/** The rows past `most` are added up. */
export function spendingTable(label: string, rows: SpentBy, most = Infinity): Block {
  const rest = rows.slice(most);
  const shown = rest.length > 1 ? [...rows.slice(0, most), { name: `${rest.length} others`, ...spentOn(rest) }] : rows;
  const cells = shown.map(({ name, ...spent }) => {
    const { prompt, cached, output } = spent.usage;
    const hits = cached === null ? "unknown" : percent(ratio(cached, prompt));
    return [
      name.length > MAX_NAME ? `…${name.slice(-MAX_NAME)}` : name,
      String(spent.calls),
      tokens(prompt),
      tokens(output),
      hits,
      costInWords(spent),
    ];
  });
  return { table: [[label, "calls", "in", "out", "cache hit", "cost"], ...cells] };
}

export function moneySections(summary: LogSummary, { most }: { most: number }): Block[] {
  const { cached, written, fresh, output } = summary.cost_parts;
  const whole = cached + written + fresh + output;
  const share = (part: number): string => percent(part / whole);
  const shares = `Cache reads are ${share(cached)} of the cost, cache writes ${share(written)}, fresh input ${
    share(fresh)
  } and output ${share(output)}. `;
  return [
    { heading: "Where the money went" },
    spendingTable("agent", summary.by_agent),
    spendingTable("model", summary.by_model, most),
    spendingTable("project", summary.by_project, most),
    { text: `${whole > 0 ? shares : ""}These are list prices for the API, which a subscription does not pay.` },
    ...contextSection(summary, most),
    ...resultSection(summary, most),
    ...breakSection(summary),
  ];
}

/** The tools past `most` are added up. */
function contextSection({ context_parts: parts }: LogSummary, most: number): Block[] {
  if (parts.length === 0) return [];
  const others = parts.filter(({ tool }) => tool !== null).slice(most);
  const groups = parts.filter((part) => !others.includes(part)).map((part) => ({ name: partName(part), same: [part] }));
  if (others.length > 0) groups.push({ name: `results of ${plural(others.length, "other tool")}`, same: others });
  const tokensOf = (same: readonly ContextPart[]): number => total(same.map((part) => part.tokens))!;
  const costOf = (same: readonly ContextPart[]): number | null => knownCost(same).cost_usd;
  const rows = groups.map(({ name, same }) => [
    name,
    tokens(tokensOf(same)),
    percent(ratio(tokensOf(same), tokensOf(parts))),
    costInWords({ cost_usd: costOf(same), unpriced_calls: 0 }),
    percent(ratio(costOf(same), costOf(parts))),
  ]);
  return [
    { heading: "What fills the context (estimates)" },
    { table: [["part", "sent", "of the input", "cost", "of its cost"], ...rows] },
    {
      text: "A part is paid for in every call that sends it. The costs add up to the input's at list prices. " +
        "The opening prompt is the system prompt, the tools and files such as AGENTS.md.",
    },
  ];
}

/** The call that asked for a result, which is the one before the first that sent it. */
export function askingCall({ call }: Pick<LoggedResult, "call">): number {
  return Math.max(1, call - 1);
}

function resultSection({ largest_results: results }: LogSummary, most: number): Block[] {
  if (results.length === 0) return [];
  const items = results.slice(0, most).map(({ tool, about, tokens: size, times_sent, cost_usd, file, call }) => {
    const cost = costInWords({ cost_usd, unpriced_calls: 0 });
    const sent = `${tokens(size)} tokens sent ${plural(times_sent, "time")}`;
    return `${cost}, ${sent}: ${tool} ${brief(about, MAX_ABOUT)}. ${file}, call ${askingCall({ call })}`;
  });
  return [{ heading: "The tool results that cost most" }, { items }];
}

function breakSection({ sessions, by_agent }: LogSummary): Block[] {
  const rows = by_agent.flatMap(({ name, cost_usd: whole }) => {
    const all = sessions.filter(({ format }) => format === name).flatMap(({ cache_breaks }) => cache_breaks);
    const byCause = [...groupBy(all, ({ cause }) => cause)].map(([cause, breaks]) => ({
      cause,
      breaks,
      ...knownCost(breaks),
    }));
    return byCause.sort((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0)).map((row) => {
      const missed = tokens(total(row.breaks.map((item) => item.tokens)));
      return [
        name,
        row.cause,
        String(row.breaks.length),
        missed,
        costInWords(row),
        percent(ratio(row.cost_usd, whole)),
      ];
    });
  });
  if (rows.length === 0) return [];
  const causes = new Set(rows.map(([, cause]) => cause));
  const meanings = Object.entries(CAUSE_MEANINGS).filter(([cause]) => causes.has(cause));
  return [
    { heading: "Cache breaks" },
    { table: [["agent", "likely cause", "breaks", "missed", "extra cost", "of its cost"], ...rows], labels: 2 },
    {
      text: "A break is a call after a compaction, or one that missed more than 1,024 tokens of the prompt before it.",
    },
    ...meanings.length > 0 ? [{ items: meanings.map(([cause, meaning]) => `${cause}: ${meaning}`) }] : [],
  ];
}
