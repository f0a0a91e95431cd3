/** What a model needs to judge the instructions that code cannot test. It is plain data, and its text is masked. */
import { instructionIn, typedSentences } from "../rules/instructions.ts";
import { prohibitionsIn } from "../rules/prohibitions.ts";
import { ruleFilesIn, rulesInFile } from "../rules/rule_files.ts";
import { termsIn } from "../rules/terms.ts";
import { isoTime } from "../text/format.ts";
import { branchAt, endOf } from "../trajectory/branch.ts";
import type { Step } from "../trajectory/steps.ts";
import { isSubagentThread, messageAt, type Trajectory } from "../trajectory/trajectory.ts";
import type { Analysis } from "./conversation.ts";
import type { Incident } from "./incident.ts";
import { shown } from "./session.ts";
import { whereabouts } from "./whereabouts.ts";

type Where = Pick<Incident, "in_context" | "dropped_compaction">;
type Instruction = Pick<Incident, "text" | "source" | "given_turn"> & { readonly position: number };

export interface ProseEvent {
  readonly position: number;
  /** The user's message, or the tool calls of one step. */
  readonly text: string;
  /** Only for a step that counts. */
  readonly step?: Pick<Incident, "turn" | "call" | "at"> & { readonly compactions: number };
}

export interface ProseCase {
  /** `where` is by the number of compactions so far. */
  readonly instructions: readonly (Instruction & { readonly where: Readonly<Record<number, Where>> })[];
  readonly events: readonly ProseEvent[];
}

const MAX_INSTRUCTIONS = 40;
const MAX_EVENTS = 400;

export function proseCaseOf({ trajectory, steps }: Analysis, rules: readonly string[]): ProseCase | undefined {
  const { positions } = branchAt(trajectory, endOf(trajectory));
  const typed = new Map(trajectory.turns.map(({ position, text }, index) => [position, { text, turn: index + 1 }]));
  const all = instructionsIn(trajectory, { rules, positions, typed }).filter(({ text }) => !prohibitionsIn(text)[0]);
  const instructions = all.filter(({ text }, index) => all.findIndex((other) => other.text === text) === index)
    .slice(0, MAX_INSTRUCTIONS);
  const isJudged = ({ call, reply }: Step): boolean =>
    !call.isCopy && !isSubagentThread(call.thread) && call.reply !== null && !!reply?.calls[0];
  const stepAt = new Map(steps.filter(isJudged).map((step) => [step.call.position, step]));
  const start = Math.min(...instructions.map(({ position }) => position));
  const kept = positions.filter((at) => at >= start && (typed.has(at) || stepAt.has(at))).slice(0, MAX_EVENTS);
  const judged = kept.flatMap((position) => stepAt.get(position) ?? []);
  if (judged.length === 0) return undefined;
  return {
    instructions: instructions.map((one) => ({
      ...one,
      text: shown(one.text),
      where: whereOf(one, trajectory, judged),
    })),
    events: kept.map((position) => {
      const step = stepAt.get(position);
      if (!step) return { position, text: shown(typed.get(position)!.text) };
      const { call, answered, compactions, reply } = step;
      const text = shown(reply!.calls.map(({ name, arguments: input }) => `${name} ${unescaped(input)}`).join("\n"));
      return { position, text, step: { turn: call.turn, call: answered, at: isoTime(step.call.at), compactions } };
    }),
  };
}

function instructionsIn(
  trajectory: Trajectory,
  { rules, positions, typed }: {
    rules: readonly string[];
    positions: readonly number[];
    typed: ReadonlyMap<number, { text: string; turn: number }>;
  },
): Instruction[] {
  const inLog = positions.flatMap((position): Instruction[] => {
    const { role, content } = messageAt(trajectory, trajectory.history[position]!.item);
    const { text = "", turn = null } = typed.get(position) ?? {};
    const sentences = typedSentences(text).filter(instructionIn);
    const inFiles = role === "user" || role === "system" ? ruleFilesIn(content).flatMap(rulesInFile) : [];
    return [
      ...sentences.map((text) => ({ text, source: "message" as const, given_turn: turn, position })),
      ...inFiles.map((text) => ({ text, source: "file" as const, given_turn: null, position })),
    ];
  });
  const named = rules.map((text) => ({ text, source: "rule" as const, given_turn: null, position: -1 }));
  const from = (wanted: string): Instruction[] => inLog.filter(({ source }) => source === wanted);
  return [...from("message"), ...named, ...from("file")];
}

function whereOf(
  { text, position }: Instruction,
  trajectory: Trajectory,
  steps: readonly Step[],
): Record<number, Where> {
  const sought = { position, wordings: [termsIn(text)], isProhibition: false };
  const where: Record<number, Where> = {};
  for (const step of steps.filter(({ call }) => call.position > position)) {
    where[step.compactions] ??= whereabouts(trajectory, { sought, step });
  }
  return where;
}

/** A key in JSON's quotation marks would not match its mask. */
function unescaped(json: string): string {
  return json.replaceAll('\\"', '"').replaceAll("\\n", "\n");
}
