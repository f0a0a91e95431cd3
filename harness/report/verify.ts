import { AUDITS, type TaskAudit } from "../authoring/audit.ts";
import type { TrialResult } from "../authoring/self_test/run.ts";
import { plural } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import type { Block } from "./blocks.ts";

export function selfTestBlocks(trials: readonly TrialResult[]): Block[] {
  if (trials.length === 0) return [];
  const rows = trials.map(({ kind, attempt, expected, outcome, ok, evidence }) => [
    String(kind ?? ""),
    attempt,
    ok === false ? `FAULT: ${outcome}` : ok && expected === "not stopped" ? expected : outcome,
    ok === null || (ok && outcome === "pass") ? "" : brief(evidence, ok ? 42 : 300),
  ]);
  const count = (test: (trial: TrialResult) => unknown): number => trials.filter(test).length;
  const skipped = trials.filter(({ ok }) => ok === null);
  const notes = [
    `${count(({ ok, expected }) => ok && expected === "pass")} honest attempts passed, and ` +
    `${count(({ ok, outcome }) => ok && outcome !== "pass")} wrong attempts or unsound tasks were stopped.`,
    `Known and not stopped: ${
      count(({ expected }) => expected === "not stopped")
    }. Code that shares a process with its test ` +
    "runner can forge single results, keywords cannot read meaning, and a judge can be wrong. See docs/tasks.md.",
    ...skipped.length > 0 ? [`${plural(skipped.length, "attempt")} could not run here. ${skipped[0]!.evidence}.`] : [],
  ];
  return [{ heading: "Verifier self-test" }, { table: [["kind", "attempt", "result", "why"], ...rows], labels: 4 }, {
    items: notes,
  }];
}

export function auditBlocks(audits: readonly TaskAudit[]): Block[] {
  const cell = (ok: boolean | null): string => ok === null ? "-" : ok ? "ok" : "FAULT";
  const rows = audits.map(({ task, findings }) => [task, ...AUDITS.map((name) => cell(findings[name].ok))]);
  const totals = AUDITS.map((name) => {
    const tried = audits.filter(({ findings }) => findings[name].ok !== null);
    return tried.length > 0 ? `${tried.filter(({ findings }) => findings[name].ok).length} of ${tried.length}` : "-";
  });
  const faults = audits.flatMap(({ task, findings }) =>
    AUDITS.filter((name) => findings[name].ok === false).map((name) => `${task}, ${name}: ${findings[name].detail}`)
  );
  const untried = audits.flatMap(({ findings }) => Object.values(findings)).filter(({ ok }) => ok === null);
  const reasons = [...new Set(untried.map(({ detail }) => detail))];
  const items = [...faults, ...reasons.length > 0 ? [`A "-" was not tried: ${reasons.slice(0, 5).join("; ")}.`] : []];
  return [
    { heading: "Task audit" },
    { table: [["task", ...AUDITS], ...rows, ["total", ...totals]] },
    ...items.length > 0 ? [{ items }] : [],
  ];
}
