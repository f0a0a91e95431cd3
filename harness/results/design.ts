/** What makes two plans the same experiment. */
import { isDeepStrictEqual } from "node:util";
import type { Arm } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";

/** The settings that can change no result, so that a resumed experiment may have others. */
export const ADJUSTABLE = [
  "max_cost",
  "max_tokens",
  "concurrency",
  "max_attempts",
  "retry_delay",
  "stall_timeout",
  "keep_workspaces",
  "margin",
] as const;

/** All that decides a plan's results, by the name of each part. A server's address is no part of it. */
export function fixedParts(
  { models, judge_model, plugins, arms, tasks, settings, config, fork, cases }: Plan,
): Record<string, unknown> {
  const free: readonly string[] = [...ADJUSTABLE, "tasks", "tags", "pass_env", "allow_secrets"];
  const endpoints = Object.values(models);
  const parts = {
    backend: [...new Set(endpoints.map(({ backend }) => backend))],
    model: endpoints.map(({ model }) => model),
    prices: endpoints.map(({ prices }) => prices),
    judge_model,
    plugins,
    arms: arms.map(withoutPaths),
    tasks: tasks.map(({ name, hash, tags }) => ({ name, hash, tags })),
    ...Object.fromEntries(Object.entries(settings).filter(([name]) => !free.includes(name))),
    image: config.image ?? null,
    fork: fork ?? null,
    cases,
  };
  // As stored, so without the fields that are undefined.
  return JSON.parse(JSON.stringify(parts));
}

/** The names of the fields whose values differ. */
export function differingParts(a: Readonly<Record<string, unknown>>, b: Readonly<Record<string, unknown>>): string[] {
  return Object.keys({ ...a, ...b }).filter((part) => !isDeepStrictEqual(a[part], b[part]));
}

/** An external agent's files are the same if their hash is, wherever they lie. */
export function withoutPaths(arm: Arm): Arm {
  return arm.agent ? { ...arm, agent: { ...arm.agent, files: undefined, mounts: undefined } } : arm;
}
