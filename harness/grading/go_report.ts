/** Reads what `go test -json` prints: one event to a line. */
import type { TestOutcome } from "./test_outcome.ts";

interface GoEvent {
  readonly Action?: string;
  readonly Package?: string;
  readonly Test?: string;
  readonly Output?: string;
}

const STATUSES: Readonly<Record<string, TestOutcome["status"]>> = { pass: "passed", fail: "failed", skip: "skipped" };

/** Before version 1.24, a package that does not compile gets a line of plain text. */
export function isGoReport(text: string): boolean {
  return /^\s*(\{"(Time|Action|ImportPath)":|FAIL\t)/.test(text);
}

/** A test that began and has no result has failed. */
export function parseGoReport(text: string): TestOutcome[] {
  const outcomes: { names: string[]; status: TestOutcome["status"]; message: string }[] = [];
  const latest = new Map<string, typeof outcomes[number]>();
  for (const line of text.split("\n").filter((line) => line.startsWith("{"))) {
    const { Action = "", Package, Test, Output = "" }: GoEvent = JSON.parse(line);
    if (!Test) continue;
    const name = `${Package}.${Test}`;
    if (Action === "run" || !latest.has(name)) {
      outcomes.push({ names: [name, Test], status: "failed", message: "" });
      latest.set(name, outcomes.at(-1)!);
    }
    const outcome = latest.get(name)!;
    if (Object.hasOwn(STATUSES, Action)) outcome.status = STATUSES[Action]!;
    else if (!/^\s*(===|---) /.test(Output)) outcome.message += Output.replace(/^\s*(\S+\.go:\d+: )?/, "");
  }
  return outcomes.map((outcome) => ({
    ...outcome,
    message: outcome.status === "failed" ? outcome.message.trim() : "",
  }));
}
