/** --gate, for every command that has it. */
import { oneLine } from "../report/blocks.ts";
import { gateInWords } from "../report/gate_text.ts";
import type { Results } from "../results/read.ts";
import { gateCode } from "../statistics/decision.ts";
import type { Summary } from "../statistics/summary.ts";
import type { Invocation } from "./arguments.ts";
import { write } from "./output.ts";

/** The command's exit code. With --gate, a last line says why. `fault` is what keeps the results from being whole. */
export function exitCodeFor(
  { gate, json }: Invocation["values"],
  { results, summary, fault }: { results: Results; summary: Summary; fault?: string | undefined },
): number {
  if (!gate) return fault ? 1 : 0;
  const line = fault ? `Gate not applied: ${fault}.` : gateInWords(results, summary);
  write(json ? Deno.stderr : Deno.stdout, `\n${oneLine(line)}\n`);
  return fault ? 1 : gateCode(results.plan, summary);
}
