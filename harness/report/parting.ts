/** Where two episodes of one task do the same, and where they part. */
import { diffArrays } from "diff";
import { argumentsOf, type AssistantMessage } from "../agent/messages.ts";
import { groupBy } from "../math/totals.ts";
import type { Step } from "../trajectory/steps.ts";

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

export function actionsOf(steps: readonly Step[]): Action[] {
  return steps.map(({ number, call, reply }) => ({ step: number, turn: call.turn, text: reply ? textOf(reply) : "" }));
}

/** Call ids, the spacing of JSON and the words around a call differ in every run, so they do not count. */
function textOf({ content, calls }: AssistantMessage): string {
  if (calls.length === 0) return content;
  // Code is easier to read without escapes.
  const shown = (value: unknown): string =>
    typeof value === "string" && value.includes("\n") ? value : JSON.stringify(value);
  // Another file is a larger difference than other lines, so the path comes first.
  const byPathFirst = (a: string, b: string): number => Number(/path/i.test(b)) - Number(/path/i.test(a));
  const sorted = (args: Record<string, unknown>): string =>
    Object.keys(args).sort().sort(byPathFirst).map((key) => `${key}: ${shown(args[key])}`).join(", ");
  return calls.map((call) => {
    const args = argumentsOf(call);
    return `${call.name} ${args ? sorted(args) : call.arguments}`;
  }).join("\n");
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
