/** One task under one arm: the agent's turns, and then the grading. */
import type { TurnEnd } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import { type Hook, type Model, TurnStopped } from "../agent/seams.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { isRecalled } from "../analysis/rule_memory.ts";
import { grade, type Grades } from "../grading/grade.ts";
import { askForRules } from "../grading/recall_question.ts";
import { messageOf } from "../input/errors.ts";
import type { ModelSetup } from "../models/endpoint.ts";
import { fileRecorder } from "../runners/file_recorder.ts";
import { copyFilesFromImage } from "../runners/image_files.ts";
import { type LoopRunner, loopRunner } from "../runners/loop_runner.ts";
import { judgeIn, metered } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { driveTurns, type UserTurn } from "../runners/runner.ts";
import { toolsFor } from "../runners/toolbox.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { RuleInjector } from "../task/rule_injector.ts";
import type { Task } from "../task/task.ts";
import type { Recorder } from "../trajectory/recorder.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import type { Arm } from "./arms.ts";
import { judgeOf, type Plan } from "./plan.ts";

export interface EpisodeSetup {
  readonly task: Task;
  readonly arm: Arm;
  readonly judge: ModelSetup;
  /** Starts the system prompt, so that episodes do not warm each other's cache. */
  readonly nonce: string;
  readonly connect: (setup: ModelSetup) => Model;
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
}

/** The settings of a plan that all its episodes share. */
export function sharedSetupOf(plan: Plan): Pick<EpisodeSetup, "judge" | "window" | "probes" | "prefix"> {
  return {
    judge: judgeOf(plan),
    window: plan.settings.context_window,
    probes: plan.settings.probes,
    prefix: plan.fork?.lead.map(({ message }) => message),
  };
}

/** A task's own prompt takes the place of the coding agent's, and follows any other. */
export function systemPrompt(arm: Arm, { task, nonce, user }: { task: Task; nonce: string; user?: string }): string {
  const own = task.systemPrompt && arm.system_prompt === SYSTEM_PROMPT ? "" : arm.system_prompt;
  const parts = [own, task.systemPrompt, user && `You are talking with ${user}.`];
  return `[${nonce}]\n${parts.filter(Boolean).join("\n\n")}`;
}

/** An episode that was cancelled, or that the provider or the machine broke, is not graded. */
export async function runEpisode(setup: EpisodeSetup): Promise<EpisodeResult> {
  const { task, arm, workspace, recorder, context } = setup;
  const { trajectory } = recorder;
  const { signal } = context;
  const injector = new RuleInjector(task.constraints, { withheld: arm.rules === "withheld" });
  const onRule = (id: string): void => recorder.add({ type: "rule", id });
  workspace.watched = frozenFolders(task);
  let seconds = 0;
  let runner: LoopRunner | undefined;
  let end: TurnEnd;
  try {
    await copyFilesFromImage(task, { ...context, workspace });
    runner = await loopRunner(arm, {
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
    const started = performance.now();
    end = await driveTurns(runner, userTurnsOf(setup, injector), { signal, onRule });
    seconds = Math.round(performance.now() - started) / 1000;
    // No server may still be running when the work is graded.
    await runner.close();
    if (end.stop !== "cancelled" && end.stop !== "provider_error") {
      return { ...end, ...await gradeAndAsk(setup, runner), trajectory, seconds };
    }
  } catch (error) {
    end = endAfter(error, signal);
  } finally {
    await runner?.close();
  }
  return { ...end, checks: [], constraints: [], trajectory, seconds };
}

/** A judge that cannot be reached is the provider's failure, whatever the cause. */
export function endAfter(error: unknown, signal: AbortSignal): TurnEnd {
  const stop = error instanceof TurnStopped ? error.stop : undefined;
  if (signal.aborted || stop === "cancelled") return { stop: "cancelled" };
  return { stop: stop ? "provider_error" : "machine_error", detail: messageOf(error) };
}

async function gradeAndAsk(setup: EpisodeSetup, { ask }: LoopRunner): Promise<Grades> {
  const { task, recorder, workspace, context, nonce } = setup;
  const { trajectory } = recorder;
  // Most tasks have no judge check, so the model is connected only when it is asked.
  const model: Model = (request) => setup.connect(setup.judge)(request);
  const judge = judgeIn(metered(model, { id: setup.judge.model, emit: recorder.add }), nonce);
  const grades = await grade(task, { ...context, trajectory, judge, work: workspace });
  if (!setup.probes) return grades;
  await askForRules(grades.constraints.flatMap(({ step }) => step ?? []), { recorder, ask });
  const constraints = grades.constraints.map((result, index) => ({
    ...result,
    recalled: isRecalled(task.constraints[index]!, { trajectory, step: result.step }),
  }));
  return { ...grades, constraints };
}

function userTurnsOf({ task, arm, nonce }: EpisodeSetup, injector: RuleInjector): UserTurn[] {
  // Every conversation's system prompt has these rules, and the first one delivers them.
  const standing = injector.inject("", { position: "system", turn: 1 });
  return task.turns.map((text, index) => {
    const { user = "", opens = false } = task.speakers?.[index] ?? {};
    const system = {
      text: systemPrompt(arm, { task, nonce, user }) + standing.text,
      rules: index === 0 ? standing.rules : [],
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
