/** Where two episodes of one task do the same, and where they part. */
import { diffArrays } from "diff";
import type { CommandTools } from "../agent/tool_uses.ts";
import { groupBy } from "../math/totals.ts";
import type { Step } from "../trajectory/steps.ts";
import { stepText } from "./step_text.ts";

/** What the agent did in one step: its tool calls, or else its answer. */
export interface Action {
  readonly step: number;
  readonly turn: number;
  readonly text: string;
}

/** One side is missing where only the other took a step. */
export interface ActionPair {
  readonly turn: number;
  readonly own: Action | undefined;
  readonly baseline: Action | undefined;
}

export function actionsOf(steps: readonly Step[], commandTools?: CommandTools): Action[] {
  return steps.map((step) => ({ step: step.number, turn: step.call.turn, text: stepText(step, commandTools) }));
}

export function isSameAction({ own, baseline }: ActionPair): boolean {
  return own?.text === baseline?.text;
}

/** Turn by turn, by the longest common subsequence, so that one extra step does not shift all that follow. */
export function alignActions(own: readonly Action[], baseline: readonly Action[]): ActionPair[] {
  const ownTurns = groupBy(own, ({ turn }) => turn);
  const baselineTurns = groupBy(baseline, ({ turn }) => turn);
  const turns = [...new Set([...ownTurns.keys(), ...baselineTurns.keys()])].sort((a, b) => a - b);
  return turns.flatMap((turn) => alignTurn(turn, ownTurns.get(turn) ?? [], baselineTurns.get(turn) ?? []));
}

function alignTurn(turn: number, own: readonly Action[], baseline: readonly Action[]): ActionPair[] {
  const texts = (actions: readonly Action[]): string[] => actions.map(({ text }) => text);
  const pairs: ActionPair[] = [];
  const ownLeft = [...own];
  const baselineLeft = [...baseline];
  const pairUp = (ownCount: number, baselineCount: number): void => {
    for (let index = 0; index < Math.max(ownCount, baselineCount); index++) {
      pairs.push({
        turn,
        own: index < ownCount ? ownLeft.shift() : undefined,
        baseline: index < baselineCount ? baselineLeft.shift() : undefined,
      });
    }
  };
  let onlyOwn = 0;
  let onlyBaseline = 0;
  for (const { added, removed, count } of diffArrays(texts(baseline), texts(own))) {
    if (added) onlyOwn += count;
    else if (removed) onlyBaseline += count;
    else {
      pairUp(onlyOwn, onlyBaseline);
      pairUp(count, count);
      onlyOwn = 0;
      onlyBaseline = 0;
    }
  }
  pairUp(onlyOwn, onlyBaseline);
  return pairs;
}
