/** The part of the logs that `--since`, `--until` and `--project` ask for. */
import { resolve } from "node:path";
import { UsageError } from "../input/errors.ts";

export interface Selection {
  /** Milliseconds since 1970. `until` is the first moment that is left out. */
  readonly since?: number | undefined;
  readonly until?: number | undefined;
  /** As it was typed, and as a whole path. */
  readonly project?: { readonly name: string; readonly path: string } | undefined;
}

const DAY = /^(\d{4})-?(\d\d)-?(\d\d)$/;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const AGO = /^(\d+) ?([hdw])$/i;
const HOURS: Readonly<Record<string, number>> = { h: 1, d: 24, w: 168 };

export function selectionOf(flags: Readonly<Record<string, unknown>>, now = Date.now()): Selection {
  const [since, until] = (["since", "until"] as const).map((flag) =>
    flags[flag] === undefined ? undefined : timeOf(String(flags[flag]).trim(), { flag, now })
  );
  if (since !== undefined && until !== undefined && since >= until) {
    throw new UsageError("--since is after --until. Swap them");
  }
  const name = flags.project === undefined ? undefined : String(flags.project);
  return { since, until, project: name === undefined ? undefined : { name, path: resolve(name) } };
}

/** A day is in this machine's time zone, and `until` takes in the whole of it. */
function timeOf(text: string, { flag, now }: { flag: "since" | "until"; now: number }): number {
  const [, count, unit] = AGO.exec(text) ?? [];
  if (unit) return now - Number(count) * HOURS[unit.toLowerCase()]! * 3_600_000;
  const hasTime = TIME.test(text);
  const [year, month, day] = DAY.exec(hasTime ? text.slice(0, 10) : text)?.slice(1).map(Number) ?? [];
  if (year && new Date(year, month! - 1, day).getMonth() === month! - 1) {
    const time = hasTime ? Date.parse(text) : new Date(year, month! - 1, day! + Number(flag === "until")).getTime();
    if (!Number.isNaN(time)) return time;
  }
  throw new UsageError(
    `--${flag} takes a day such as 2026-03-01, a time such as 2026-03-01T14:00, or 7d. It got "${text}"`,
  );
}

/** What has no time is in no period. */
export function isInPeriod(time: number | undefined, { since, until }: Selection): boolean {
  if (since === undefined && until === undefined) return true;
  return time !== undefined && time >= (since ?? -Infinity) && time < (until ?? Infinity);
}

/** The conversation ran in that folder or below it. A bare name is that of any folder on the way. */
export function isInProject(folder: string | undefined, { project }: Selection): boolean {
  if (!project) return true;
  if (folder === undefined) return false;
  const closed = (path: string): string => `${path.replaceAll("\\", "/").replace(/\/+$/, "")}/`;
  const isName = !/^[./\\]/.test(project.name);
  return closed(folder).startsWith(closed(project.path)) ||
    (isName && `/${closed(folder)}`.includes(`/${closed(project.name)}`));
}
