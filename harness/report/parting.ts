/** Where two episodes of one task do the same, and where they part. */
import { diffArrays } from "diff";
import type { CommandTools } from "../agent/tool_uses.ts";
import { groupBy } from "../math/totals.ts";
import { commandToolsIn } from "../rules/probes.ts";
import { brief } from "../text/shorten.ts";
import type { Step } from "../trajectory/steps.ts";
import { messageAt, type Notice, ranExternally, type Trajectory } from "../trajectory/trajectory.ts";
import { VARIANTS } from "../variants/mod.ts";
import { stepText } from "./step_text.ts";

/** What the agent did in one step: its tool calls, or else its answer. */
export interface Action {
  readonly step: number;
  readonly turn: number;
  readonly text: string;
  /** Where a variant stepped in, as a guard does to block a call. */
  readonly notices?: readonly Notice[];
  /** The results of its calls that failed. Missing for an external agent, whose requests seldom say that. */
  readonly failures?: readonly string[];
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

/** With what came of each. */
export function actionsIn(trajectory: Trajectory, steps: readonly Step[]): Action[] {
  const { calls, history, notices, turns } = trajectory;
  const indexes = new Map(calls.map((call, index) => [call, index]));
  const noticesByStep = groupBy(notices.filter(({ kind }) => Object.hasOwn(VARIANTS, kind)), (notice) => {
    const turn = turns.findLastIndex(({ position }) => position < notice.position) + 1;
    const latest = steps.findLast(({ call }) => call.turn === turn && indexes.get(call)! < notice.calls);
    // What comes before a turn's first request counts as its first step's.
    return latest ?? steps.find(({ call }) => call.turn >= turn);
  });
  const isExternal = ranExternally(trajectory);
  return actionsOf(steps, commandToolsIn(trajectory)).map((action, index) => {
    const step = steps[index]!;
    const failures = history.slice(step.call.position, steps[index + 1]?.call.position)
      .map(({ item }) => messageAt(trajectory, item))
      .flatMap((message) => message.role === "tool" && !message.ok ? [brief(message.content)] : []);
    return { ...action, notices: noticesByStep.get(step) ?? [], ...!isExternal && { failures } };
  });
}

/** What happened at this step on one `side` only, although both may have made the same calls. */
export function eventsOnlyOn(side: "own" | "baseline", pair: ActionPair): { kind: string; detail: string }[] {
  const action = pair[side];
  const other = pair[side === "own" ? "baseline" : "own"];
  const notices = action?.notices?.filter(({ kind }) => !other?.notices?.some((notice) => notice.kind === kind)) ?? [];
  if (notices.length > 0) return notices.map(({ kind, detail }) => ({ kind: `${kind} steps in`, detail }));
  const [failure] = action?.failures ?? [];
  const failsAlone = failure !== undefined && isSameAction(pair) && other?.failures?.length === 0;
  return failsAlone ? [{ kind: "the same call fails", detail: failure }] : [];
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
