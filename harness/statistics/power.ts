/** How large a difference a design can find, by simulating it. */
import type { Plan } from "../experiment/plan.ts";
import { seededRandom } from "../math/random.ts";
import { ALPHA, EXACT_TASKS, fewestTasks, normalQuantile, signFlip, sum } from "./tests.ts";

export interface Sensitivity {
  /** The tasks that count toward the primary metric. */
  readonly tasks: number;
  /** With fewer than this, no result can be significant across tasks. */
  readonly tasks_needed: number;
  /** The true difference that is found 80% of the time: in a rate, or as a share of the cost. `null` if there is none. */
  readonly detectable_difference: number | null;
}

const POWER = 0.8;
/** Our assumptions: the standard deviation of tasks in log-odds, and that of a run's log cost. */
const TASK_SPREAD = 1.5;
const COST_NOISE = 0.4;
/** Beyond these, a larger simulation gives nothing that scaling by the square root does not. */
const MOST_TASKS = 100;
const MOST_RUNS = 20;

export function sensitivityOf(plan: Plan, comparisons: number = plan.arms.length - 1): Sensitivity {
  const { settings, tasks: all } = plan;
  const { primary_metric: metric, runs, within_task: within } = settings;
  const tasks = all.filter(({ rules }) => metric !== "obeyed_rate" || rules > 0 || plan.cases).length;
  const alpha = ALPHA / Math.max(1, comparisons);
  const design = {
    tasks: Math.min(tasks, MOST_TASKS),
    runs: Math.min(runs, MOST_RUNS),
    alpha,
    cost: metric === "cost",
    within,
  };
  const about = { tasks, tasks_needed: fewestTasks(alpha) };
  let low = 0;
  let high = design.cost ? 3 : 8;
  // The simulation is of episodes that pass or fail, which says nothing about the shares of `recompact`.
  if (comparisons < 1 || plan.cases || simulate(design, high).power < POWER) {
    return { ...about, detectable_difference: null };
  }
  for (let round = 0; round < 8; round++) {
    const middle = (low + high) / 2;
    if (simulate(design, middle).power < POWER) low = middle;
    else high = middle;
  }
  const scale = Math.sqrt(design.tasks * design.runs / (tasks * runs));
  return { ...about, detectable_difference: Math.ceil(simulate(design, high).difference * scale * 100) / 100 };
}

/** The share of experiments that find a shift of `effect` in log-odds or log cost, and what that shift amounts to. */
function simulate(
  { tasks, runs, alpha, cost, within }: { tasks: number; runs: number; alpha: number; cost: boolean; within: boolean },
  effect: number,
): { power: number; difference: number } {
  const random = seededRandom("power");
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const passRate = (logit: number): number => {
    const chance = 1 / (1 + Math.exp(-logit));
    let passes = 0;
    for (let run = 0; run < runs; run++) if (random() < chance) passes++;
    return passes / runs;
  };
  const critical = normalQuantile(1 - alpha / 2);
  const experiments = 400;
  let found = 0;
  let difference = 0;
  for (let count = 0; count < experiments; count++) {
    // The variance of the sum if there were no difference, which is what relabelling the runs estimates.
    let variance = 0;
    const differences = Array.from({ length: tasks }, () => {
      if (cost) {
        variance += (2 * COST_NOISE ** 2 + effect ** 2 / 2) / runs;
        return effect + normal() * COST_NOISE * Math.sqrt(2 / runs);
      }
      const ease = normal() * TASK_SPREAD;
      const a = passRate(ease + effect / 2);
      const b = passRate(ease - effect / 2);
      variance += (a + b) * (2 - a - b) / (2 * runs - 1);
      return a - b;
    });
    // Where the real test draws at random, its normal approximation stands in for it.
    const far = (spread: number): boolean => sum(differences) - (cost ? 0 : 0.5 / runs) > critical * Math.sqrt(spread);
    const significant = within
      ? far(variance)
      : tasks > EXACT_TASKS
      ? far(sum(differences.map((d) => d * d)))
      : signFlip(differences) <= alpha;
    if (significant) found++;
    difference += sum(differences) / tasks / experiments;
  }
  return { power: found / experiments, difference: cost ? 1 - Math.exp(-effect) : difference };
}
