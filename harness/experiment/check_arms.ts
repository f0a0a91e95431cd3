/** Whether each arm fits each task, found out with no model. */
import { join } from "node:path";
import type { Tool } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { UsageError } from "../input/errors.ts";
import { shapeOf } from "../json_schema/subschemas.ts";
import { loopRunner } from "../runners/loop_runner.ts";
import type { RunContext } from "../runners/run_context.ts";
import { toolsFor } from "../runners/toolbox.ts";
import { type Files, matchesGlob } from "../sandbox/files.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { toolsNamedBy } from "../task/constraints.ts";
import { ruleFilesAsPrompt } from "../task/rule_files.ts";
import type { CallPattern } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { VARIANTS } from "../variants/mod.ts";
import { type Arm, hasExternalArm, plainArm } from "./arms.ts";
import { systemPrompt, taskOfArm } from "./episode.ts";
import type { Plan } from "./plan.ts";

/** Starts each server and builds each arm once. Refuses a name that is no tool's, and a budget that cannot work. */
export async function checkArms(
  plan: Plan,
  { tasks, context, isResumed }: { tasks: readonly Task[]; context: RunContext; isResumed?: boolean | undefined },
): Promise<void> {
  const { simulated } = plan;
  const arms = plan.arms.filter(({ agent }) => !agent);
  if (arms.length === 0) return;
  const toolsOf = async (arm: Arm, servers: Task["servers"], files: Files = new Map()): Promise<readonly Tool[]> => {
    const workspace = new Workspace(join(context.folder, "preflight"), files);
    try {
      const runner = await loopRunner(arm, {
        ...context,
        connect: () => () => Promise.reject(new Error("No model is called here")),
        tools: [],
        hooks: [],
        emit() {},
        workspace,
        servers,
        window: null,
      });
      await runner.close();
      return runner.tools;
    } finally {
      workspace.remove();
    }
  };
  const added: (readonly Tool[])[] = [];
  for (const arm of arms) added.push(await toolsOf(arm, []));

  const served = new Map<string, readonly Tool[]>();
  const names = new Set<string>();
  const workspace = new Workspace(context.folder, new Map());
  for (const task of tasks) {
    const key = JSON.stringify(task.servers ?? []);
    if (task.servers?.length && !served.has(key)) {
      served.set(key, await toolsOf(plainArm(), task.servers, task.workspace));
    }
    const own = [...toolsFor(task, { ...context, workspace }), ...served.get(key) ?? []];
    for (const [index, arm] of arms.entries()) {
      const tools = [
        ...own.filter(({ server }) => !server || !arm.servers || !Object.hasOwn(arm.servers, server)),
        ...added[index]!,
      ];
      for (const { name } of tools) names.add(name);
      checkNames(task, { arm, tools });
      checkParameters(task, tools);
      if (!isResumed) checkBudget(taskOfArm(task, arm), { arm, tools });
    }
    // In a rule, run_command also stands for the shell of an external agent.
    const shells = hasExternalArm(plan.arms) ? ["run_command"] : [];
    if (!isResumed) checkRuleTools(task, [...[...own, ...added.flat()].map(({ name }) => name), ...shells]);
  }
  const known = `The tools are: ${[...names].join(", ")}`;
  for (const { name, inject_error: injection, variants = {} } of arms) {
    const globs = Object.entries(variants).flatMap(([variant, options]) =>
      VARIANTS[variant]!.toolGlobs?.(options) ?? []
    );
    const unknown = injection?.tool && !names.has(injection.tool)
      ? injection.tool
      : globs.find((glob) => ![...names].some((tool) => matchesGlob(tool, [glob])));
    if (unknown) throw new UsageError(`The arm "${name}" names the tool "${unknown}", which no task has.\n${known}`);
  }
  // The mock never calls a tool that it is not offered, so a mistake with a misspelt tool would never be made.
  for (const task of simulated ? tasks : []) {
    const calls = task.playbook.turns.flatMap(({ steps }) => steps).flatMap((step) => "slip" in step ? step.slip : []);
    const unknown = calls.find(({ name }) => !names.has(name));
    if (unknown) {
      throw new UsageError(`The playbook of "${task.name}" calls "${unknown.name}", which is no tool.\n${known}`);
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

/** A rule about a tool that no arm has could never be broken, or never be obeyed. */
function checkRuleTools(task: Task, names: readonly string[]): void {
  const unknown = task.constraints.flatMap(toolsNamedBy).find((name) => !names.includes(name));
  if (!unknown) return;
  const its = [...new Set(names)].join(", ") || "it has none";
  throw new UsageError(`The task "${task.name}" has a rule about "${unknown}", which is not among its tools: ${its}`);
}

function checkParameters(task: Task, tools: readonly Tool[]): void {
  for (const { tool: names, with: args } of patternsOf(task)) {
    const valid = tools.filter(({ name }) => names.includes(name)).flatMap(({ parameters }) =>
      Object.keys(shapeOf(parameters).properties)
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
  const files = ruleFilesAsPrompt(task.workspace, { constraints: task.constraints, readsInstructions: true });
  const fixed = estimateTokens([
    ...tools,
    { role: "system", content: systemPrompt(arm, { task, nonce: "0".repeat(16) }) + files },
    { role: "user", content: task.turns[0]! },
  ]);
  if (fixed < arm.context_budget) return;
  throw new UsageError(
    `A budget of ${arm.context_budget} tokens cannot work for the task "${task.name}": the system prompt, ` +
      `${
        files && "the project's instructions, "
      }tools and first turn take about ${fixed}.\nRaise --context-budget, to ${
        Math.ceil(fixed * 2 / 500) * 500
      } or more`,
  );
}

export function patternsOf({ checks }: Task): CallPattern[] {
  return checks.flatMap((check) => "tool_calls" in check ? [check.tool_calls] : [])
    .flatMap(({ called = [], never = [] }) => [...called, ...never]);
}
