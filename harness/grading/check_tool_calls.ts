import { isDeepStrictEqual } from "node:util";
import { argumentsOf } from "../agent/messages.ts";
import type { CallPattern, ToolCallsCheck } from "../task/schema.ts";
import { mentions } from "../text/keywords.ts";
import { withPlainNumbers } from "../text/numbers.ts";
import { brief } from "../text/shorten.ts";
import type { ToolRun } from "../trajectory/trajectory.ts";
import type { Finding } from "./submission.ts";

interface ParsedRun {
  readonly name: string;
  readonly args: Readonly<Record<string, unknown>>;
  readonly ok: boolean;
}

/** A wanted call must have succeeded. A forbidden one counts even if it failed, and however its arguments were typed. */
export function checkToolCalls({ tool_calls: test, turn }: ToolCallsCheck, all: readonly ToolRun[]): Finding {
  const runs = all.filter((run) => turn === undefined || run.turn === turn)
    .map(({ call, ok }): ParsedRun => ({ name: call.name, args: argumentsOf(call) ?? {}, ok }));
  const fail = (evidence: string): Finding => ({ passed: false, evidence });
  const forbidden = runs.find((run) => test.never?.some((pattern) => fits(run, pattern)));
  if (forbidden) return fail(`it called ${describe(forbidden.name, forbidden.args)}`);
  if (runs.length > (test.at_most ?? Infinity)) {
    return fail(`it made ${runs.length} calls, and ${test.at_most} are allowed`);
  }

  const wanted = test.called ?? [];
  const succeeded = runs.filter(({ ok }) => ok);
  const missing = test.in_order ? firstOutOfOrder(wanted, succeeded) : firstUnmatched(wanted, succeeded);
  if (missing) {
    const place = test.in_order ? " in its place" : "";
    const near = runs.findLast(({ name }) => missing.tool.includes(name));
    const instead = near ? `; the last was ${describe(near.name, near.args)}${near.ok ? "" : ", which failed"}` : "";
    return fail(`no call of ${describe(missing.tool.join(" or "), missing.with)} succeeded${place}${instead}`);
  }
  return { passed: true, evidence: `it called ${brief(runs.map(({ name }) => name).join(", ")) || "no tool"}` };
}

function firstOutOfOrder(wanted: readonly CallPattern[], runs: readonly ParsedRun[]): CallPattern | undefined {
  return wanted[runs.reduce((found, run) => found + Number(found < wanted.length && fits(run, wanted[found]!)), 0)];
}

/** Bipartite matching of expected calls to actual ones, by augmenting paths. */
function firstUnmatched(wanted: readonly CallPattern[], runs: readonly ParsedRun[]): CallPattern | undefined {
  const holders = new Map<ParsedRun, CallPattern>();
  const place = (pattern: CallPattern, tried: Set<ParsedRun>): boolean =>
    runs.some((run) =>
      !tried.has(run) && fits(run, pattern) && tried.add(run) &&
      (!holders.has(run) || place(holders.get(run)!, tried)) && holders.set(run, pattern)
    );
  return wanted.find((pattern) => !place(pattern, new Set()));
}

function fits({ name, args }: ParsedRun, pattern: CallPattern): boolean {
  const textOf = (value: unknown): string => typeof value === "string" ? value : JSON.stringify(value) ?? "";
  return pattern.tool.includes(name) &&
    Object.entries(pattern.with).every(([key, wanted]) => {
      const given = textOf(args[key]).trim();
      if (typeof wanted === "string") return mentions(given, wanted);
      if (typeof wanted === "number") return withPlainNumbers(given) === withPlainNumbers(String(wanted));
      return isDeepStrictEqual(args[key], wanted) || given === textOf(wanted);
    });
}

function describe(name: string, args: Readonly<Record<string, unknown>>): string {
  return Object.keys(args).length > 0 ? `${name} ${brief(JSON.stringify(args))}` : name;
}
