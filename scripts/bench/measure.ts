import { toTerminal } from "../../harness/report/blocks.ts";
import { ROOT } from "../../harness/testing/cli.ts";
import { fail } from "../programs.ts";

export interface Cost {
  /** User and system time of the command and its children. */
  readonly cpu: number;
  readonly seconds: number;
  /** The peak resident memory of its largest process. */
  readonly mib: number;
}

/** The command as a user in a checkout runs it. */
export function harnesslab(...args: readonly string[]): string[] {
  return [Deno.execPath(), "task", "-q", "--config", `${ROOT}deno.json`, "harnesslab", ...args];
}

/** Runs a command under GNU time, and throws if it fails. */
export async function measure(command: readonly string[], cwd: string): Promise<Cost> {
  const log = `${cwd}/.time`;
  const args = ["-o", log, "-f", "%U %S %M", ...command];
  const started = performance.now();
  const { success, stderr } = await new Deno.Command("time", { args, cwd, env: { INIT_CWD: cwd }, stdout: "null" })
    .output()
    .catch(() => fail("The benchmark needs GNU time on the PATH, as `time`"));
  const seconds = (performance.now() - started) / 1000;
  if (!success) throw new Error(`${command.join(" ")} failed:\n${new TextDecoder().decode(stderr).slice(-2000)}`);
  const [user, system, kib] = Deno.readTextFileSync(log).trim().split(" ").map(Number);
  return { cpu: user! + system!, seconds, mib: kib! / 1024 };
}

/** Each contestant's median. They take turns, so that a slow minute hits all alike. */
export async function medians(contestants: readonly (() => Promise<Cost>)[], rounds: number): Promise<Cost[]> {
  const costs = contestants.map((): Cost[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of contestants.entries()) costs[index]!.push(await run());
  }
  return costs.map((all) => {
    const medianOf = (field: keyof Cost): number => median(all.map((cost) => cost[field]));
    return { cpu: medianOf("cpu"), seconds: medianOf("seconds"), mib: medianOf("mib") };
  });
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** Prints a figure beside its target. A miss makes the benchmark exit with 1. */
export function target(name: string, value: number, most: number): void {
  console.log(`${name}: ${value.toPrecision(3)} (at most ${+most.toPrecision(3)})${value <= most ? "" : "  MISSED"}`);
  if (!(value <= most)) Deno.exitCode = 1;
}

export function show(title: string, costs: Readonly<Record<string, Cost | undefined>>): void {
  const rows = Object.entries(costs).flatMap(([name, cost]) =>
    cost ? [[name, cost.cpu.toFixed(2), cost.seconds.toFixed(3), cost.mib.toFixed(0)]] : []
  );
  console.log(`\n${toTerminal([{ table: [[title, "CPU s", "wall s", "MiB"], ...rows] }])}`);
}
