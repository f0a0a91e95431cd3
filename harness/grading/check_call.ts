import { isDeepStrictEqual } from "node:util";
import type { Outcome } from "../sandbox/embedded/job.ts";
import type { CallCheck } from "../task/schema.ts";
import { brief } from "../text/shorten.ts";
import type { Finding, Submission } from "./submission.ts";

/** Only the arguments enter the sandbox. What comes out is plain data, and is compared here. */
export async function checkCall(check: CallCheck, { files, sandboxes, signal }: Submission): Promise<Finding> {
  const [path, name] = check.call.replace(/^\.\//, "").split("#") as [string, string];
  const work = check.cases.map(({ args }) => ({ kind: "call" as const, path, name, args }));
  const outcomes = await sandboxes.embedded.run({ files, work, seconds: check.timeout, repeats: true }, signal);
  const faults = check.cases.flatMap((expected, index) => {
    const outcome = outcomes[index];
    if (outcome && fits(expected, outcome)) return [];
    const call = `${name}(${brief(expected.args.map((arg) => JSON.stringify(arg)).join(", "), 160)})`;
    const wanted = expected.throws
      ? `throw ${expected.throws}`
      : `return ${brief(JSON.stringify(expected.returns), 160)}`;
    return [`${call} should ${wanted}, but ${outcome ? describe(outcome) : "did not run"}`];
  });
  const tally = `${check.cases.length - faults.length} of ${check.cases.length} cases`;
  return { passed: faults.length === 0, evidence: [tally, ...faults.slice(0, 2)].join("; ") };
}

function fits(expected: CallCheck["cases"][number], outcome: Outcome): boolean {
  if (expected.throws) return outcome.end === "threw" && outcome.names.includes(expected.throws);
  return outcome.end === "returned" && sameJson(outcome.json, expected.returns);
}

/** Whether `json` spells `expected`. The order of keys does not matter. */
export function sameJson(json: string, expected: unknown): boolean {
  const unsigned = (_key: string, value: unknown): unknown => value === 0 ? 0 : value;
  const spelt = (_key: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isFinite(value) ? { $: String(value) } : value;
  try {
    return isDeepStrictEqual(JSON.parse(json, unsigned), JSON.parse(JSON.stringify(expected, spelt)));
  } catch {
    return false;
  }
}

function describe(outcome: Outcome): string {
  if (outcome.end === "timeout") return "ran out of time";
  if (outcome.end === "returned") return `returned ${brief(outcome.json, 160).replace(/\{"\$":"([^"]*)"\}/g, "$1")}`;
  return `${outcome.end === "threw" ? "threw" : "crashed:"} ${brief(outcome.message, 160)}`;
}
