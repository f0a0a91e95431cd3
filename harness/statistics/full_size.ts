/** Whether an experiment's budget is far below a real agent's, and the command that repeats it at full size. */
import { firstModel, type Plan } from "../experiment/plan.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { shellWord } from "../sandbox/shell.ts";
import { FULL_BUDGET } from "../task/composed/names.ts";

/** Claude Code's median in public logs is 156,000. Other agents compact later. */
const REAL_BUDGET = 160_000;
const SMALL_BELOW = 50_000;
/** The settings that the command sets anew, or that only fit the run that was made. */
const REPLACED = ["tasks", "tags", "skip", "runs", "shard", "context_budget", "context_window", "shrink_to"];

/** A sweep that reaches a real size needs no warning. */
export function smallBudget(_: readonly EpisodeRecord[], plan: Plan): string[] {
  const budgets = plan.arms.flatMap(({ context_budget }) => context_budget ?? []);
  const largest = Math.max(...budgets);
  if (budgets.length === 0 || largest >= SMALL_BELOW) return [];
  return [
    `The cost result may not carry over to real agents: they compact at about ${REAL_BUDGET} tokens, and the budget here ` +
    `is ${new Set(budgets).size > 1 ? "at most " : ""}${largest}. ${fullSizeAdvice(plan)}`,
  ];
}

function fullSizeAdvice(plan: Plan): string {
  const { config, settings, simulated } = plan;
  const { backend } = firstModel(plan);
  const size = [
    `--tasks long --context-budget ${FULL_BUDGET} --runs 1`,
    ...settings.network === "setup" ? ["--network setup"] : [],
    ...simulated ? [] : ["--dry-run"],
  ].join(" ");
  if (config.arms) {
    const hasOwnSize = config.arms.some((arm) => "context_budget" in arm || "shrink_to" in arm);
    const firstStep = hasOwnSize ? "raise the arms' own budgets and " : "";
    return `For the full size, ${firstStep}run: harnesslab experiment --config FILE ${size}`;
  }
  const carried = {
    strategies: config.strategies,
    plugins: config.plugins,
    backend: simulated ? undefined : backend,
    model: config.model,
    base_url: config.base_url,
  };
  const flags = Object.entries(carried).flatMap(([name, value]) =>
    value ? [`--${name.replaceAll("_", "-")}`, shellWord([value].flat().join())] : []
  );
  const hasOthers = Object.entries(config).some(([name, value]) =>
    value !== undefined && !(name in carried) && !REPLACED.includes(name)
  );
  const command = ["harnesslab experiment", ...flags, size].join(" ");
  return `For the full size, run${hasOthers ? " this with your other settings" : ""}: ${command}`;
}
