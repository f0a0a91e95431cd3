/** What an external agent printed in one turn. Turns count from 1. */
import { plainOutput } from "../../../text/terminal_output.ts";
import type { Trajectory } from "../../../trajectory/trajectory.ts";
import { brief } from "../../../text/shorten.ts";
import { folded, h, type Markup } from "../markup.ts";
import type { EpisodeContext } from "./context.ts";

export function printedHtml(trajectory: Trajectory, turn: number): Markup | false {
  const folds = streamsIn(trajectory, turn).map(({ name, text }) => folded(`${name}: ${brief(text, 80)}`, text));
  return folds.length > 0 &&
    h`<div class="message printed" data-place="printed-${turn}"><b>printed in turn ${turn}</b>${folds}</div>`;
}

export function printedLink({ trajectory, link }: EpisodeContext, turn: number): Markup | false {
  return streamsIn(trajectory, turn).length > 0 && link(`printed-${turn}`, "What the agent printed");
}

function streamsIn(trajectory: Trajectory | undefined, turn: number): { name: string; text: string }[] {
  const printed = trajectory?.turns[turn - 1]?.printed;
  const streams = (["stdout", "stderr"] as const).map((name) => ({ name, text: plainOutput(printed?.[name] ?? "") }));
  return streams.filter(({ text }) => text);
}
