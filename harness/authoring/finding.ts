export interface AuditFinding {
  /** `null` when the task gives the audit nothing to try it with. */
  readonly ok: boolean | null;
  readonly detail: string;
}

export function finding(faults: readonly (string | false | undefined)[]): AuditFinding {
  const found = faults.filter(Boolean);
  return { ok: found.length === 0, detail: found.join("; ") };
}
