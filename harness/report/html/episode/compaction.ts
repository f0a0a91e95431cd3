/** One compaction: what became of each rule, and the new messages beside those that they replaced. */
import { ruleFinder, type RuleSource } from "../../../rules/memory.ts";
import { plural } from "../../../text/format.ts";
import type { Compaction } from "../../../trajectory/compactions.ts";
import { type Hash, messageAt, type Trajectory } from "../../../trajectory/trajectory.ts";
import { h, type Markup } from "../markup.ts";
import type { EpisodeRule } from "./context.ts";
import { messageHtml, type ResultHtml } from "./messages.ts";

export const SOURCES: Readonly<Record<RuleSource, string>> = {
  given: "the message that gave it",
  summary: "the summary",
  agent: "the agent's own words",
};

/** Makes a function that gives the markup of each compaction of this trajectory. */
export function compactionRenderer(
  trajectory: Trajectory,
  { rules, resultHtml }: { rules: readonly EpisodeRule[]; resultHtml: ResultHtml },
): (compaction: Compaction) => Markup {
  const positions = new Map(trajectory.history.map(({ item }, position) => [item, position]));
  const given = rules.flatMap(({ text, position, given, lost_at: lostAt, hidden_at: hiddenAt }) =>
    text && position !== undefined
      ? [{ text, position, lostAt, hiddenAt, find: ruleFinder({ ...text, given: { in: given } }, trajectory) }]
      : []
  );
  return ({ step, position: at, cause, isSummaryHidden, after, removed, added }) => {
    const inForce = given.filter(({ position }) => position < at);
    const texts = inForce.map(({ text }) => text);
    const shown = (hash: Hash): Markup => {
      const message = messageAt(trajectory, hash);
      // As in the probes, a keyword in tool traffic or in a list of files is not the rule.
      const isTraffic = message.role === "tool" || (message.role === "user" && message.kind === "ledger");
      const marked = isTraffic ? texts.filter(({ rule }) => message.content.includes(rule)) : texts;
      return messageHtml(message, { resultHtml, rules: marked });
    };
    // The page copies in the messages that it already has, which keeps it from growing with each compaction.
    const copied = (hash: Hash): Markup =>
      positions.has(hash) ? h`<div data-copy="${positions.get(hash)}"></div>` : shown(hash);
    const fates = inForce.map(({ text: { id, rule }, lostAt, hiddenAt, find }) => {
      if (lostAt === step?.number) {
        return h`<li><b class="fail">✗ ${id}</b> is no longer in the context: <mark class="lost" title="The rule ${id}">${rule}</mark></li>`;
      }
      const source = find(after);
      if (source) return h`<li><b class="pass">✓ ${id}</b> is still in ${SOURCES[source]}.</li>`;
      if (hiddenAt) return h`<li class="note">${id} is unknown: the encrypted summary may hold it.</li>`;
      return h`<li class="note">${id} is not in the context.</li>`;
    });
    const side = (title: string, messages: readonly Markup[]): Markup =>
      h`<div><h4>${title}: ${plural(messages.length, "message")}</h4><div class="pane">${messages}</div></div>`;
    const sides = [side("What it replaced", removed.map(copied)), side("What took its place", added.map(shown))];
    return h`<div class="rewrite"><h4>◆ Compaction: ${isSummaryHidden ? "encrypted summary" : cause}</h4>${
      fates.length > 0 && h`<ul class="plain">${fates}</ul>`
    }<div class="sides">${sides}</div></div>`;
  };
}
