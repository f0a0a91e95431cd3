/** The conversation of an episode, in parts that a link can name and that can stand beside another episode's. */
import { isUserTurn } from "../../../agent/messages.ts";
import type { ToolSpec } from "../../../agent/seams.ts";
import { chargeFor, chargesFor, chargesOf, totalOf } from "../../../analysis/cost.ts";
import { groupBy, ratio } from "../../../math/totals.ts";
import { dollars, percent, tokens } from "../../../text/format.ts";
import { compactionsOf } from "../../../trajectory/compactions.ts";
import type { Step } from "../../../trajectory/steps.ts";
import { type Hash, isSameList, messageAt, type Trajectory } from "../../../trajectory/trajectory.ts";
import { type TimelineEntry, timelineOf } from "../../timeline.ts";
import { type Content, h, type Markup, note } from "../markup.ts";
import { breakHtml } from "./cache_breaks.ts";
import { compactionRenderer } from "./compaction.ts";
import { type EpisodeContext, stepLink } from "./context.ts";
import { messageHtml, otherCallHtml, type ResultHtml } from "./messages.ts";
import { printedHtml, printedLink } from "./printed.ts";

type Context = EpisodeContext & { readonly trajectory: Trajectory; readonly resultHtml: ResultHtml };

/** The places are `turn-N` for what the user said, `step-N`, and `end` for what came after the last step. */
export function conversationHtml(context: Context): Markup[] {
  const { trajectory, steps } = context;
  const entryHtml = entryRenderer(context);
  const parts: { place: string; turn: number; entries: TimelineEntry[] }[] = [];
  let waiting: TimelineEntry[] = [];
  let turn = 0;
  for (const entry of timelineOf(trajectory, steps)) {
    if (entry.type !== "step") {
      const isOfLastStep = parts.length > 0 && waiting.length === 0 && !followsStep(entry, trajectory);
      (isOfLastStep ? parts.at(-1)!.entries : waiting).push(entry);
      continue;
    }
    const { call, number } = entry.step;
    const startsTurn = call.turn !== turn;
    turn = call.turn;
    if (startsTurn) parts.push({ place: `turn-${turn}`, turn, entries: waiting.splice(0) });
    parts.push({ place: `step-${number}`, turn, entries: [...waiting, entry] });
    waiting = [];
  }
  parts.push({ place: "end", turn: turn + 1, entries: waiting });
  // A turn with no step has no part of its own. What it printed stands after the part before it.
  const printed = groupBy(
    trajectory.turns.map((_, index) => index + 1),
    (number) => parts.findLast(({ turn }) => turn <= number) ?? parts[0],
  );
  return parts.map((part) => {
    const { place, turn, entries } = part;
    const heading = place.startsWith("turn-") && h`<h3 class="turn">Turn ${turn} ${printedLink(context, turn)}</h3>`;
    const output = printed.get(part)?.map((number) => printedHtml(trajectory, number));
    return h`<section data-place="${place}">${heading}${entries.map(entryHtml)}${output}</section>`;
  });
}

/** Whether an entry starts something new, and is not a part of the step before it. */
function followsStep(entry: TimelineEntry, trajectory: Trajectory): boolean {
  if (entry.type === "call") return entry.call.role === "probe" || entry.call.role === "judge";
  if (entry.type !== "message") return entry.type === "conversation";
  const message = messageAt(trajectory, entry.hash);
  return message.role === "system" || isUserTurn(message);
}

function entryRenderer(context: Context): (entry: TimelineEntry) => Content {
  const { trajectory, rules, resultHtml } = context;
  const stepHtml = stepRenderer(context);
  const historyHtml = (hash: Hash, position: number): Markup => {
    const given = rules.filter((rule) => rule.position === position);
    const texts = given.flatMap(({ text }) => text ?? []);
    const labels = given.map(({ id }) => h`<p class="given">The rule ${id} is given here.</p>`);
    const message = messageHtml(messageAt(trajectory, hash), { resultHtml, rules: texts });
    return h`<div data-place="message-${position}">${labels}${message}</div>`;
  };
  return (entry) => {
    switch (entry.type) {
      case "message":
        return historyHtml(entry.hash, entry.position);
      case "step":
        return stepHtml(entry.step);
      case "conversation":
        return h`<h4>A new conversation</h4>`;
      case "delivery":
        return undefined;
      case "notice":
        return h`<p class="note">${entry.kind.replaceAll("_", " ")}: <samp>${entry.detail}</samp></p>`;
      case "call":
        return otherCallHtml(entry.call);
    }
  };
}

function stepRenderer(context: Context): (step: Step) => Markup {
  const { trajectory, steps, record, rules } = context;
  const compactions = new Map(compactionsOf(trajectory, steps).map((compaction) => [compaction.step, compaction]));
  const compactionHtml = compactions.size > 0 ? compactionRenderer(trajectory, context) : undefined;
  const breaks = groupBy(record.cache_breaks, ({ step }) => step);
  // In a comparison, one model can have two lists of prices, and a trace does not say which is its own.
  const { cost_usd: sum } = totalOf(chargesFor("arm", chargesOf(trajectory)));
  const showsCosts = sum !== null && record.cost_usd !== null && Math.abs(sum - record.cost_usd) <= sum * 1e-6;
  const figuresOf = ({ call, reply }: Step): string => {
    if (!call.reply) return reply ? "from before the fork, and in no total" : "no reply from the model";
    const { usage, cost_usd } = chargeFor(call, trajectory);
    return [
      `${tokens(usage.prompt)} in`,
      `${percent(ratio(usage.cached, usage.prompt))} cached`,
      `${tokens(usage.output)} out`,
      ...showsCosts ? [dollars(cost_usd)] : [],
    ].join(" · ");
  };
  return (step) => {
    const { number, call } = step;
    const compaction = compactions.get(step);
    const isNewOffer = call.hiddenToolTokens !== undefined &&
      !isSameList(call.tools, steps[number - 2]?.call.tools ?? null);
    const offered = isNewOffer ? call.tools!.map((hash) => (trajectory.items.get(hash) as ToolSpec).name) : undefined;
    const lost = rules.filter(({ lost_at }) => lost_at === number)
      .map(({ id }) => h`<p class="alert">The rule ${id} left the context here.</p>`);
    const broken = rules.filter(({ behaviour, step }) => behaviour === "violated" && step === number)
      .map(({ id, evidence }) => h`<p class="alert breach">The rule ${id} was broken here: ${evidence}</p>`);
    return h`<h4 class="step">${stepLink(context, number, `Step ${number}`)} <small>${figuresOf(step)}</small></h4>${[
      lost,
      broken,
      compaction && compactionHtml!(compaction),
      breaks.get(number)?.map((item) => breakHtml(item, { isCompacted: compaction !== undefined })),
      offered && note(`Tools offered: ${offered.join(", ") || "none"}`),
    ]}`;
  };
}
