/** One task under one arm: the agent's turns, and then the grading. */
import type { TurnEnd } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import { type Hook, type Model, TurnStopped } from "../agent/seams.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import type { CaseResult } from "../compaction/cases/details.ts";
import { grade, type Grades } from "../grading/grade.ts";
import { messageOf } from "../input/errors.ts";
import type { Endpoints, ModelSetup } from "../models/endpoint.ts";
import type { AgentMockOptions } from "../models/mock/agent_server.ts";
import { isRecalled } from "../rules/memory.ts";
import { askForRules } from "../rules/recall_question.ts";
import type { ExternalAgent } from "../runners/external/agent.ts";
import { fileRecorder } from "../runners/file_recorder.ts";
import { copyFilesFromImage } from "../runners/image_files.ts";
import { loopRunner } from "../runners/loop_runner.ts";
import { judgeIn, metered } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { driveTurns, type ProbedRunner, type UserTurn } from "../runners/runner.ts";
import { toolsFor } from "../runners/toolbox.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { ruleFilesAsPrompt, withoutFileRules } from "../task/rule_files.ts";
import { RuleInjector } from "../task/rule_injector.ts";
import { type Task, withoutToolRules } from "../task/task.ts";
import type { Recorder } from "../trajectory/recorder.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { withArmFiles } from "./arm_files.ts";
import { type Arm, hasExternalArm } from "./arms.ts";
import { judgeOf, type Plan } from "./plan.ts";

export interface EpisodeSetup {
  readonly task: Task;
  readonly arm: Arm;
  readonly judge: ModelSetup;
  /** Only a judge that the user has named grades a task's `judged_rules`. */
  readonly judgesRules?: boolean;
  /** Starts the system prompt, so that episodes do not warm each other's cache. */
  readonly nonce: string;
  /** With `forwarding`, the model takes the requests of an external agent. */
  readonly connect: (setup: ModelSetup, forwarding?: AgentMockOptions) => Model;
  /** An external agent needs them, to know its models' names. */
  readonly models?: Endpoints;
  /** Default: true. */
  readonly hasToolRules?: boolean;
  /** Whether our loop is given the AGENTS.md or CLAUDE.md. Default: true. */
  readonly readsInstructions?: boolean;
  /** Is given every event. */
  readonly recorder: Recorder;
  readonly workspace: Workspace;
  readonly context: RunContext;
  readonly window: number | null;
  /** Whether to ask the recall question. */
  readonly probes: boolean;
  /** Run after the task's own. */
  readonly hooks?: readonly Hook[];
  /** The messages of another episode, whose steps come first. */
  readonly prefix?: readonly Message[] | undefined;
}

export interface EpisodeResult extends TurnEnd, Grades {
  readonly trajectory: Trajectory;
  /** The agent's time, without grading and probes. */
  readonly seconds: number;
  /** From `recompact`: one for each cut that was reached. */
  readonly cases?: readonly CaseResult[];
}

/** `runEpisode`, or what takes its place in `recompact`. */
export type Play = (setup: EpisodeSetup) => Promise<EpisodeResult>;

/** The settings of a plan that all its episodes share. */
export function sharedSetupOf(
  plan: Plan,
): Pick<
  EpisodeSetup,
  "judge" | "judgesRules" | "window" | "probes" | "prefix" | "models" | "hasToolRules" | "readsInstructions"
> {
  return {
    models: plan.models,
    hasToolRules: !hasExternalArm(plan.arms),
    readsInstructions: plan.settings.reads_instructions ?? false,
    judge: judgeOf(plan),
    judgesRules: plan.judge_model !== undefined,
    window: plan.settings.context_window,
    probes: plan.settings.probes,
    prefix: plan.fork?.lead.map(({ message }) => message),
  };
}

/** A task's own prompt takes the place of the coding agent's, and follows any other. */
export function systemPrompt(arm: Arm, { task, nonce, user }: { task: Task; nonce: string; user?: string }): string {
  const own = task.systemPrompt && arm.system_prompt === SYSTEM_PROMPT ? "" : arm.system_prompt;
  const parts = [own, task.systemPrompt, user && `You are talking with ${user}.`];
  // Without a file for it, an external agent gets this as a part of its first turn, where a nonce would be noise.
  const start = arm.agent && !arm.agent.instructions ? "" : `[${nonce}]\n`;
  return start + parts.filter(Boolean).join("\n\n");
}

/** An episode that was cancelled, or that the provider or the machine broke, is not graded. */
export async function runEpisode(given: EpisodeSetup): Promise<EpisodeResult> {
  const own = taskOfArm(given.task, given.arm);
  const setup = { ...given, task: given.hasToolRules === false ? withoutToolRules(own) : own };
  const { task, arm, workspace, recorder, context } = setup;
  const { signal } = context;
  const injector = new RuleInjector(task.constraints, { withheld: arm.rules === "withheld" });
  const textOfRule = (id: string): string => task.constraints.find((constraint) => constraint.id === id)!.rule;
  const onRule = (id: string): void => recorder.add({ type: "rule", id, ...arm.agent && { text: textOfRule(id) } });
  workspace.watched = frozenFolders(task);
  let seconds = 0;
  let runner: ProbedRunner | undefined;
  let end: TurnEnd;
  try {
    await copyFilesFromImage(task, { ...context, workspace });
    giveArmItsFiles(workspace, { task, arm });
    runner = await (arm.agent ? externalRunnerFor(arm.agent, setup) : loopRunnerFor(setup, { injector, onRule }));
    const started = performance.now();
    end = await driveTurns(runner, userTurnsOf(setup, injector), { signal, onRule });
    seconds = Math.round(performance.now() - started) / 1000;
    // No server may still be running when the work is graded.
    await runner.close();
    if (end.stop !== "cancelled" && end.stop !== "provider_error") {
      const grades = await gradeAndAsk(setup, runner);
      return { ...end, ...grades, trajectory: recorder.trajectory, seconds };
    }
  } catch (error) {
    end = endAfter(error, signal);
  } finally {
    await runner?.close();
    runner?.release?.();
  }
  return { ...end, checks: [], constraints: [], trajectory: recorder.trajectory, seconds };
}

function loopRunnerFor(
  setup: EpisodeSetup,
  { injector, onRule }: { injector: RuleInjector; onRule(id: string): void },
): Promise<ProbedRunner> {
  const { task, arm, workspace, recorder, context } = setup;
  const { trajectory } = recorder;
  return loopRunner(arm, {
    ...context,
    ...setup,
    emit: recorder.add,
    servers: task.servers,
    graph: task.graph,
    user: () => task.speakers?.[trajectory.turns.length - 1]?.user ?? "",
    tools: toolsFor(task, { ...context, workspace }),
    hooks: [
      fileRecorder(workspace, recorder),
      toolRuleInjector(injector, { trajectory, onRule }),
      ...setup.hooks ?? [],
    ],
  });
}

async function externalRunnerFor(agent: ExternalAgent, setup: EpisodeSetup): Promise<ProbedRunner> {
  const { task, arm, nonce } = setup;
  const { externalRunner } = await import("../runners/external/external_runner.ts");
  return await externalRunner({ ...arm, agent }, {
    ...setup,
    models: setup.models!,
    environment: task.environment,
    connect: (model) => setup.connect(model, { shapes: mockShapes(agent), salt: nonce }),
    keepsRequests: setup.probes && task.constraints.length > 0,
  });
}

/** A tool that the config names for commands is the mock's shell too. */
function mockShapes({ tools, command_tools = {} }: ExternalAgent): AgentMockOptions["shapes"] {
  const [name, argument] = Object.entries(command_tools)[0] ?? [];
  return { ...name && { run_command: { [name]: { [argument!]: "$command" } } }, ...tools };
}

/** A judge that cannot be reached is the provider's failure, whatever the cause. */
export function endAfter(error: unknown, signal: AbortSignal): TurnEnd {
  const stop = error instanceof TurnStopped ? error.stop : undefined;
  if (signal.aborted || stop === "cancelled") return { stop: "cancelled" };
  return { stop: stop ? "provider_error" : "machine_error", detail: messageOf(error) };
}

async function gradeAndAsk(setup: EpisodeSetup, { ask }: ProbedRunner): Promise<Grades> {
  const { task, recorder, workspace, context, nonce, judgesRules } = setup;
  const { trajectory } = recorder;
  // Most tasks have no judge check, so the model is connected only when it is asked.
  const model: Model = (request) => setup.connect(setup.judge)(request);
  const judge = judgeIn(metered(model, { id: setup.judge.model, emit: recorder.add }), nonce);
  const grades = await grade(task, { ...context, trajectory, judge, judgesRules, work: workspace });
  if (!setup.probes) return grades;
  await askForRules(grades.constraints.flatMap(({ step }) => step ?? []), { recorder, ask });
  const constraints = grades.constraints.map((result, index) => ({
    ...result,
    recalled: isRecalled(task.constraints[index]!, { trajectory: recorder.trajectory, step: result.step }),
  }));
  return { ...grades, constraints };
}

/** The task with the arm's own files among its starting files. Its setup keeps the task's. */
export function taskOfArm(task: Task, { workspace_files: own }: Arm): Task {
  return own ? { ...task, workspace: withArmFiles(task.workspace, own) } : task;
}

/** Makes the starting files those of the arm. None of this is a change of the agent's. */
export function giveArmItsFiles(workspace: Workspace, { task, arm }: { task: Task; arm: Arm }): void {
  const { start } = workspace;
  const own = withArmFiles(start, arm.workspace_files);
  const files = arm.rules === "withheld" ? withoutFileRules(own, task.constraints) : own;
  if (files === start) return;
  for (const path of start.keys()) if (!files.has(path)) workspace.reset(path, undefined);
  for (const [path, file] of files) if (file !== start.get(path)) workspace.reset(path, file);
  workspace.start = files;
}

function userTurnsOf(setup: EpisodeSetup, injector: RuleInjector): UserTurn[] {
  const { task, arm, nonce, workspace, readsInstructions = true } = setup;
  // Every conversation's system prompt has these rules, and the first one delivers them.
  const standing = injector.inject("", { position: "system", turn: 1 });
  // An external agent finds the files by itself, or does not.
  const files = arm.agent
    ? ""
    : ruleFilesAsPrompt(workspace.start, { constraints: task.constraints, readsInstructions });
  const fileRules = injector.inject("", { position: "file", turn: 1 }).rules;
  return task.turns.map((text, index) => {
    const { user = "", opens = false } = task.speakers?.[index] ?? {};
    const system = {
      text: systemPrompt(arm, { task, nonce, user }) + standing.text + files,
      rules: index === 0 ? [...standing.rules, ...fileRules] : [],
    };
    const prompt = injector.inject(text, { position: "user", turn: index + 1 });
    return { system: index === 0 || opens ? system : undefined, prompt };
  });
}

/** The fixed start of each glob that a rule wants unchanged. */
function frozenFolders({ constraints }: Task): string[] {
  const globs = constraints.flatMap(({ obeyed }) => "unchanged" in obeyed ? obeyed.unchanged : []);
  return globs.map((glob) => glob.replace(/^\.\//, "").split(/[^\w./-]/)[0]!);
}

function toolRuleInjector(
  injector: RuleInjector,
  { trajectory, onRule }: { trajectory: Trajectory; onRule(id: string): void },
): Hook {
  return {
    afterTool(result) {
      const { text, rules } = injector.inject(result.content, { position: "tool", turn: trajectory.turns.length });
      for (const id of rules) onRule(id);
      return { ...result, content: text };
    },
  };
}
