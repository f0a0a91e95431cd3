import { episodeId } from "../../../experiment/scheduler.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import type { RuleText } from "../../../rules/memory.ts";
import type { ConstraintResult } from "../../../rules/probes.ts";
import type { Step } from "../../../trajectory/steps.ts";
import { messageAt, type Trajectory } from "../../../trajectory/trajectory.ts";
import { linkTo } from "../address.ts";
import type { Episodes } from "../episodes.ts";
import { type Content, h, type Markup } from "../markup.ts";

export interface EpisodeRule extends ConstraintResult {
  readonly text: RuleText | undefined;
  /** The message of the history that gave it. Missing if none is known to have. */
  readonly position: number | undefined;
}

/** What the parts of an episode's page are made from. */
export interface EpisodeContext {
  readonly record: EpisodeRecord;
  /** Missing if the trace cannot be read. */
  readonly trajectory: Trajectory | undefined;
  readonly steps: readonly Step[];
  readonly rules: readonly EpisodeRule[];
  readonly areRulesWithheld: boolean;
  /** A link to a place in the conversation. Without a trace, it is plain text. */
  link(place: string, content: Content): Markup;
}

export function contextOf(
  record: EpisodeRecord,
  { episodes, trajectory, steps }: { episodes: Episodes } & Pick<EpisodeContext, "trajectory" | "steps">,
): EpisodeContext {
  const areRulesWithheld = episodes.plan.arms.find(({ name }) => name === record.arm)?.rules === "withheld";
  const rules = record.constraints.map((result) => {
    const text = episodes.ruleText(record.task, result.id);
    const position = trajectory && !areRulesWithheld ? positionOf(result.id, { text, trajectory }) : undefined;
    return { ...result, text, position };
  });
  const address = h`${linkTo({ episode: episodeId(record) })}`;
  const link = (at: string, content: Content): Markup =>
    trajectory ? h`<a href="${address}&amp;at=${at}">${content}</a>` : h`${content}`;
  return { record, trajectory, steps, rules, areRulesWithheld, link };
}

/** A rule in a file may have no delivery, and shows only where a message first quotes it. */
function positionOf(
  id: string,
  { text, trajectory }: { text: RuleText | undefined; trajectory: Trajectory },
): number | undefined {
  const { deliveries, history } = trajectory;
  const delivered = deliveries.find(({ rule }) => rule === id)?.position;
  const quotesIt = (position: number): boolean =>
    messageAt(trajectory, history[position]!.item).content.includes(text!.rule);
  if (delivered !== undefined && delivered < history.length && (!text || quotesIt(delivered))) return delivered;
  return text && [...history.keys()].find(quotesIt);
}

export function stepLink({ link }: EpisodeContext, step: number, content: Content = `step ${step}`): Markup {
  return link(`step-${step}`, content);
}
