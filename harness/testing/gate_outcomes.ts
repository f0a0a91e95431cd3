/** The mock's episodes on the built-in tasks, in short, from which the gate's recipe is simulated. */
import { groupBy } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { losable } from "../rules/rates.ts";
import { loadTasks } from "../task/load.ts";
import { experiment } from "./experiments.ts";

/** For each task, one word for each run of `experiment --tasks NAMES --strategies compact --context-budget BUDGET --runs RUNS`. */
export async function mockOutcomes(
  taskNames: readonly string[],
  { budget, runs }: { budget: number; runs: number },
): Promise<Record<string, string>> {
  const config = { strategies: ["compact"], context_budget: [budget], runs };
  const { records } = await experiment(await loadTasks(taskNames), config);
  const byTask = groupBy(records.toSorted((a, b) => a.run - b.run), ({ task }) => task);
  return Object.fromEntries([...byTask.keys()].sort().map((task) => [task, byTask.get(task)!.map(asWord).join(" ")]));
}

/** The first letters of the verdict and of each rule's behaviour: `poov` passed, obeyed two rules and violated one. */
function asWord({ verdict, constraints }: EpisodeRecord): string {
  const behaviours = losable(constraints).map(({ behaviour }) => behaviour);
  return [verdict, ...behaviours].map((name) => name[0]).join("");
}
