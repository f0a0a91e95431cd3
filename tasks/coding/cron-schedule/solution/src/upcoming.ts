import { nextRun } from "./next.ts";

export function upcoming(text: string, after: string, count: number): string[] {
  const runs: string[] = [];
  while (runs.length < Math.min(count, 183)) {
    const run = nextRun(text, runs.at(-1) ?? after);
    if (run === null) break;
    runs.push(run);
  }
  return runs;
}
