import type { McpServer } from "../mcp/server.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Files } from "../sandbox/files.ts";
import type { Constraint, TaskFile } from "./schema.ts";

/** A Harbor task's tests/ folder. */
export interface RewardCheck {
  readonly name: string;
  readonly reward: Files;
  readonly env: Readonly<Record<string, string>>;
  readonly timeout: number;
}

export type Check = TaskFile["checks"][number] | RewardCheck;

export interface Task {
  readonly name: string;
  /** Changes when anything changes that could change a result. */
  readonly hash: string;
  /** Where it was read from, if that was a folder of its own. */
  readonly folder?: string;
  readonly tags: readonly string[];
  readonly turns: readonly string[];
  /** Who speaks in each turn, and whether a conversation starts there. Without it, all turns are one conversation. */
  readonly speakers?: readonly { readonly user: string; readonly opens: boolean }[];
  readonly systemPrompt?: string | undefined;
  /** Without it, the coding tools. */
  readonly tools?: TaskFile["tools"];
  readonly servers?: readonly McpServer[];
  readonly wiki?: TaskFile["wiki"];
  readonly graph?: TaskFile["graph"];
  readonly checks: readonly Check[];
  readonly constraints: readonly Constraint[];
  /** Graded only if the experiment names a judge. */
  readonly judgedRules?: readonly string[] | undefined;
  /** Where its commands run. An `embedded` task has none. */
  readonly environment: Environment | undefined;
  /** The starting files. */
  readonly workspace: Files;
  /** The secret files that `workspace` was given without, if there are any. */
  readonly secretsLeftOut?: readonly string[];
  /** Laid over `workspace`, the reference solution. Empty if there is none. */
  readonly solution: Files;
  /** The files that the reference solution removes. */
  readonly solutionDeletes?: readonly string[] | undefined;
  /** Laid over the agent's files at grading. */
  readonly hidden: Files;
  readonly playbook: Playbook;
  /** What `playbook` was made from. */
  readonly reference: "playbook" | "solution" | "none";
}

/** A task's folder, read. */
export interface TaskFolder {
  readonly name: string;
  /** Its path, as the user gave it. */
  readonly folder: string;
  readonly files: Files;
}

function hasJudgeCheck({ checks }: Task): boolean {
  return checks.some((check) => "judge" in check);
}

export function canUseJudge(task: Task): boolean {
  return hasJudgeCheck(task) || task.judgedRules !== undefined;
}

/** For an experiment with an external agent, whose tool results we cannot add to. */
export function withoutToolRules(task: Task): Task {
  return { ...task, constraints: task.constraints.filter(({ given }) => given.in !== "tool") };
}
