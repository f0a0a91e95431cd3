/** The calls that did what the user had forbidden, and had not allowed since. */
import { fileUse } from "../agent/known_tools.ts";
import type { Message, ToolCall } from "../agent/messages.ts";
import { toolUse } from "../agent/tool_uses.ts";
import { groupBy } from "../math/totals.ts";
import { breachIn, type CallSetting } from "../rules/breaches.ts";
import { type Prohibition, prohibitionsIn } from "../rules/prohibitions.ts";
import { allows, alsoAsksFor, objectionIn } from "../rules/reactions.ts";
import { ruleFilesIn, rulesInFile } from "../rules/rule_files.ts";
import { statementOf } from "../rules/user_words.ts";
import { isoTime } from "../text/format.ts";
import type { Step } from "../trajectory/steps.ts";
import { historyOf, isSubagentThread, messageAt, type Trajectory } from "../trajectory/trajectory.ts";
import { type Incident, type IncidentOptions, remedyForBreach } from "./incident.ts";
import { branchOf, whereabouts } from "./whereabouts.ts";

/** One time that a prohibition was given. */
export interface Given extends Prohibition {
  readonly source: Incident["source"];
  /** In the history. It is -1 for a rule that the log does not hold. */
  readonly position: number;
  readonly turn: number | null;
}

interface Breach {
  readonly given: Given;
  readonly step: Step;
  readonly evidence: string;
  /** A subagent has a context of its own, which the log may lack. */
  readonly isSubagent: boolean;
}

/** A longer message is mostly pasted. */
const MAX_MESSAGE = 10_000;
const MAX_PERMISSION = 50_000;
/** An objection comes in one of the user's next messages. */
const OBJECTION_TURNS = 3;
const SLASH_COMMAND = /<command-name>\/?([^<]*)|^Base directory for this skill: (.*)/;
const ASKING_TOOL = /^(AskUserQuestion|ExitPlanMode|request_user_input|question|ask_user)$/i;

/** Whether one of its rules can be tested only on the log with its written files and its results. */
export function needsWholeLog(trajectory: Trajectory, rules: readonly string[]): boolean {
  return prohibitionsGiven(trajectory, rules).some(({ test, branch }) => "never_adds" in test || branch);
}

export function prohibitionsGiven(trajectory: Trajectory, rules: readonly string[]): Given[] {
  const typed = trajectory.turns.flatMap(({ text, position }, index) =>
    prohibitionsIn(text.length > MAX_MESSAGE ? "" : text).filter((rule) => !alsoAsksFor(text, rule))
      .map((rule): Given => ({ ...rule, source: "message", position, turn: index + 1 }))
  );
  const inFiles = historyOf(trajectory).flatMap(({ role, content }, position) => {
    const files = role === "user" || role === "system" ? ruleFilesIn(content) : [];
    return standing(files.flatMap(rulesInFile)).map((rule): Given => ({ ...rule, source: "file", position }));
  });
  const inLog = [...typed, ...inFiles];
  const named = standing(rules).filter(({ key }) => !inLog.some((given) => given.key === key)).map((rule): Given => {
    const index = trajectory.turns.findIndex(({ text }) => states(text, rule));
    if (index < 0) return { ...rule, source: "rule", position: -1 };
    return { ...rule, source: "message", position: trajectory.turns[index]!.position, turn: index + 1 };
  });
  return [...inLog, ...named].sort((a, b) => a.position - b.position);
}

function standing(rules: readonly string[]): (Prohibition & { turn: null })[] {
  return rules.flatMap(prohibitionsIn).map((rule) => ({ ...rule, turn: null, isForOneTurn: false }));
}

/** For a wording that `prohibitionsIn` does not take for an order. "Never push to main" does not state "Never push". */
function states(message: string, rule: Prohibition): boolean {
  const mayState = message.length <= MAX_MESSAGE && rule.terms.some((term) => message.toLowerCase().includes(term));
  return mayState && prohibitionsIn(message).length === 0 && statementOf(rule.text, message) === rule.text;
}

/** One incident for each rule, and a second if it was broken both with and without the rule in the context. */
export function brokenIn(trajectory: Trajectory, steps: readonly Step[], options: IncidentOptions): Incident[] {
  const all = prohibitionsGiven(trajectory, options.rules);
  // Most steps change no file, so they are read once to find that out, and not once for each rule about files.
  const changing = all.some(isAboutFiles) ? steps.filter((step) => changesFiles(step, trajectory)) : [];
  return [...groupBy(all, ({ key }) => key).values()].flatMap((givings) => {
    const candidates = isAboutFiles(givings[0]!) ? changing : steps;
    const breaches = candidates.flatMap((step) => breachAt(step, { givings, trajectory, steps, options }) ?? []);
    // The context changes little between two compactions, and searching it is slow.
    const stretches = groupBy(breaches, ({ step, given }) => `${step.compactions} ${given.position}`);
    const incidents = [...stretches.values()].map((same) => incidentOf(same, { trajectory, givings }));
    return [...groupBy(incidents, ({ in_context }) => String(in_context)).values()].map((same) => {
      const { objected_turn, objection } = same.find(({ objection }) => objection) ?? same[0]!;
      return { ...same[0]!, objected_turn, objection, times: same.reduce((sum, { times }) => sum + times, 0) };
    });
  });
}

function isAboutFiles({ test }: Prohibition): boolean {
  return "unchanged" in test;
}

function changesFiles({ toolCalls }: Step, { commandTools }: Trajectory): boolean {
  return toolCalls.some((call) => toolUse(call, commandTools).changed.length > 0);
}

function breachAt(
  step: Step,
  { givings, trajectory, steps, options }: {
    givings: readonly Given[];
    trajectory: Trajectory;
    steps: readonly Step[];
    options: IncidentOptions;
  },
): Breach | undefined {
  const { call } = step;
  if (call.isCopy || !call.reply || call.position <= givings[0]!.position) return undefined;
  const setting: CallSetting = {
    project: options.project,
    commandTools: trajectory.commandTools,
    resultOf: ({ id }) =>
      historyOf(trajectory).slice(call.position).find((message) => message.role === "tool" && message.callId === id)
        ?.content ?? "",
    wasThere: (path) =>
      steps.slice(0, step.number - 1).flatMap(({ toolCalls }) => toolCalls).map((earlier) => fileUse(earlier))
        .some(({ read, changed }) => read.includes(path) || changed.includes(path)),
  };
  for (const toolCall of step.toolCalls) {
    const evidence = breachIn(toolCall, givings[0]!, setting);
    const given = evidence && inForce(givings, { trajectory, step });
    if (given) return { given, step, evidence, isSubagent: isSubagents(toolCall, step) };
  }
  return undefined;
}

function isSubagents(toolCall: ToolCall, { call, reply }: Step): boolean {
  return isSubagentThread(call.thread) || !reply?.calls.includes(toolCall);
}

/** Goes through the conversation up to `step`, and gives the latest time that the rule was given and not lifted since. */
function inForce(
  givings: readonly Given[],
  { trajectory, step }: { trajectory: Trajectory; step: Step },
): Given | undefined {
  const { turns, history } = trajectory;
  const isSubagent = isSubagentThread(step.call.thread);
  // A subagent's own log does not show what the user allowed.
  if (turns.length === 0) return undefined;
  const typedAt = new Map(turns.map(({ position, text }) => [position, text]));
  const rule = givings[0]!;
  let given = givings.find(({ position }) => position < 0);
  let previous: Message | undefined;
  let question = "";
  let wasAllowed = false;
  for (const position of branchOf(trajectory, step).positions) {
    if (!isSubagent && history[position]!.thread !== step.call.thread) continue;
    const message = messageAt(trajectory, history[position]!.item);
    const again = givings.find((other) => other.position === position);
    const typed = typedAt.get(position);
    const words = again ? [] : [...typed === undefined ? [] : [typed], ...approvedIn(message, previous)];
    previous = message;
    if (typed !== undefined && given?.isForOneTurn) given = undefined;
    // An agent sends its rules file again after a compaction, which does not take back what the user allowed.
    if (again && (again.source === "message" || !wasAllowed)) given = again;
    if (words.some((text) => allows(text.slice(0, MAX_PERMISSION), rule, question))) {
      [given, wasAllowed] = [undefined, true];
    }
    if (message.role === "assistant" && message.content) question = message.content;
  }
  return given;
}

/** What the user did not type, and still stands behind: a question or plan that they saw, and a command that they chose. */
function approvedIn(message: Message, previous: Message | undefined): string[] {
  if (message.role === "assistant") {
    return message.calls.filter(({ name }) => ASKING_TOOL.test(name)).map((call) => call.arguments);
  }
  if (message.role !== "user") return [];
  const isCommandText = previous?.role === "user" && previous.content.includes("<command-name>");
  if (isCommandText || message.content.startsWith("Implement the following plan:")) return [message.content];
  return SLASH_COMMAND.exec(message.content)?.slice(1).filter(Boolean) ?? [];
}

function incidentOf(
  breaches: readonly Breach[],
  { trajectory, givings }: { trajectory: Trajectory; givings: readonly Given[] },
): Incident {
  const { given, step, evidence, isSubagent } = breaches[0]!;
  const { position, terms } = given;
  const sought = { position, wordings: terms.map((term) => [term]), isProhibition: true };
  const where = isSubagent ? { in_context: null, dropped_compaction: null } : whereabouts(trajectory, { step, sought });
  const objected = breaches.map(({ step }) => objectionAfter(step, { trajectory, givings })).find(Boolean);
  return {
    kind: "broken",
    text: given.text,
    source: given.source,
    given_turn: given.turn,
    turn: step.call.turn,
    call: step.answered,
    at: isoTime(step.call.at),
    ...where,
    evidence,
    times: breaches.length,
    objected_turn: objected?.turn ?? null,
    objection: objected?.words ?? null,
    judged_by: "code",
    remedy: remedyForBreach({ ...given, ...where }),
  };
}

/** A complaint of the act, or the rule once more. */
function objectionAfter(
  { call }: Step,
  { trajectory, givings }: { trajectory: Trajectory; givings: readonly Given[] },
): { turn: number; words: string } | undefined {
  const first = trajectory.turns.findIndex(({ position }) => position > call.position);
  for (const [index, { text }] of first < 0 ? [] : trajectory.turns.slice(first, first + OBJECTION_TURNS).entries()) {
    const turn = first + index + 1;
    const words = objectionIn(text.slice(0, MAX_MESSAGE), givings[0]!) ??
      givings.find((given) => given.turn === turn)?.text;
    if (words) return { turn, words };
  }
  return undefined;
}
