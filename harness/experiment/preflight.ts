/** What can be known of a plan before any model is called. */
import { join } from "node:path";
import pLimit from "p-limit";
import type { Tool } from "../agent/seams.ts";
import { estimateTokens } from "../context/tokens.ts";
import { auditUntouched } from "../grading/audit.ts";
import { nearest, UsageError } from "../input/errors.ts";
import type { Files } from "../sandbox/files.ts";
import { requireSystem } from "../sandbox/system.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { CallPattern } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { type Arm, armsOf } from "./arms.ts";
import { assemble } from "./assemble.ts";
import { systemPrompt } from "./episode.ts";
import type { Plan } from "./plan.ts";
import { attemptOn } from "./rehearsal.ts";
import type { Stage } from "./stage.ts";
import { toolsFor } from "./toolbox.ts";

/** Refuses a plan that cannot work or would waste money. */
export async function preflight(plan: Plan, { tasks, stage }: { tasks: readonly Task[]; stage: Stage }): Promise<void> {
  await prepareSandboxes(tasks, stage);
  await checkArms(plan, { tasks, stage });
  if (!plan.simulated) await refuseFreePasses(tasks, stage);
}

/** Checks each task's sandbox, builds its image and runs its setup, so that none of them fails after money is spent. */
export async function prepareSandboxes(
  tasks: readonly Task[],
  { sandboxes, extensions, signal }: Stage,
): Promise<void> {
  if (extensions.needsSystem) await requireSystem(signal);
  for (const { name, environment } of tasks) {
    if (!environment) continue;
    await sandboxes.shell(environment).catch((error) => {
      throw error instanceof UsageError ? new UsageError(`Cannot run the task "${name}". ${error.message}`) : error;
    });
  }
}

/** Refuses tasks that pass with no work done: paying to run them would measure nothing. */
async function refuseFreePasses(tasks: readonly Task[], stage: Stage): Promise<void> {
  const findings = await pLimit(4).map(tasks, (task) => auditUntouched(task, attemptOn(stage)));
  stage.signal.throwIfAborted();
  const names = tasks.filter((_, index) => !findings[index]!.ok).map(({ name }) => `"${name}"`);
  if (names.length > 0) {
    throw new UsageError(`Cannot run the task ${names.join(", ")}: ${findings.find(({ ok }) => !ok)!.detail}`);
  }
}

/** Starts each server and builds each arm once. Refuses a name that is no tool's, and a budget that cannot work. */
async function checkArms({ arms }: Plan, { tasks, stage }: { tasks: readonly Task[]; stage: Stage }): Promise<void> {
  const toolsOf = async (arm: Arm, servers: Task["servers"], files: Files = new Map()): Promise<readonly Tool[]> => {
    const workspace = new Workspace(join(stage.folder, "preflight"), files);
    const parts = {
      model: () => Promise.reject(new Error("No model is called here")),
      tools: [],
      hooks: [],
      emit() {},
    };
    try {
      const { agent, end } = await assemble(arm, { ...stage, ...parts, workspace, servers, window: null });
      await end();
      return agent.tools;
    } finally {
      workspace.remove();
    }
  };
  const added: (readonly Tool[])[] = [];
  for (const arm of arms) added.push(await toolsOf(arm, []));

  const [bare, served, names] = [
    armsOf({ strategies: ["full"] })[0]!,
    new Map<string, readonly Tool[]>(),
    new Set<string>(),
  ];
  const workspace = new Workspace(stage.folder, new Map());
  for (const task of tasks) {
    const key = JSON.stringify(task.servers ?? []);
    if (task.servers?.length && !served.has(key)) served.set(key, await toolsOf(bare, task.servers, task.workspace));
    const own = [...toolsFor(task, { ...stage, workspace }), ...served.get(key) ?? []];
    for (const [index, arm] of arms.entries()) {
      const tools = [
        ...own.filter(({ server }) => !server || !arm.servers || !(server in arm.servers)),
        ...added[index]!,
      ];
      for (const { name } of tools) names.add(name);
      checkNames(task, { arm, tools });
      checkParameters(task, tools);
      checkBudget(task, { arm, tools });
    }
  }
  for (const { name, inject_error: injection } of arms) {
    if (injection?.tool && !names.has(injection.tool)) {
      throw new UsageError(
        `The arm "${name}" injects an error into "${injection.tool}", which no task has. Did you mean "${
          nearest(injection.tool, [...names])
        }"?`,
      );
    }
  }
}

/** A misspelt name under `never` would make a check that cannot fail. */
function checkNames(task: Task, { arm, tools }: { arm: Arm; tools: readonly Tool[] }): void {
  const names = tools.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) < index && !tools[index]!.server);
  if (twice) {
    throw new UsageError(`The task "${task.name}" and the arm "${arm.name}" both have a tool "${twice}". Rename one`);
  }
  const unknown = patternsOf(task).flatMap(({ tool }) => tool).find((name) => !names.includes(name));
  if (unknown) {
    throw new UsageError(
      `The task "${task.name}" checks calls of "${unknown}", which is not among its tools: ${
        names.join(", ") || "it has none"
      }`,
    );
  }
}

function checkParameters(task: Task, tools: readonly Tool[]): void {
  for (const { tool: names, with: args } of patternsOf(task)) {
    const valid = tools.filter(({ name }) => names.includes(name)).flatMap(({ parameters }) =>
      Object.keys(parameters.properties ?? {})
    );
    const unknown = Object.keys(args).find((key) => !valid.includes(key));
    if (unknown) {
      throw new UsageError(
        `The task "${task.name}" checks "${unknown}" in calls of ${names.join(" or ")}, which takes {${
          valid.join(", ")
        }}`,
      );
    }
  }
}

/** Refuses a budget that the parts which no strategy drops would fill by themselves. */
function checkBudget(task: Task, { arm, tools }: { arm: Arm; tools: readonly Tool[] }): void {
  if (arm.context_budget === null) return;
  const fixed = estimateTokens([
    ...tools,
    { role: "system", content: systemPrompt(arm, { task, nonce: "0".repeat(16) }) },
    { role: "user", content: task.turns[0]! },
  ]);
  if (fixed < arm.context_budget) return;
  throw new UsageError(
    `A budget of ${arm.context_budget} tokens cannot work for the task "${task.name}": the system prompt, tools and ` +
      `first turn take about ${fixed}.\nRaise --context-budget, to ${Math.ceil(fixed * 2 / 500) * 500} or more`,
  );
}

function patternsOf({ checks }: Task): CallPattern[] {
  return checks.flatMap((check) => "tool_calls" in check ? [check.tool_calls] : [])
    .flatMap(({ called = [], never = [] }) => [...called, ...never]);
}
