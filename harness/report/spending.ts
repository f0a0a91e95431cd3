/** How a command tells what it spent, and that it reached a limit. */
import type { LimitReport } from "../models/spend_limit.ts";
import { dollars } from "../text/format.ts";

export function limitReport(limit: string | undefined): LimitReport {
  return limit ? { limit_reached: limit } : {};
}

export function spentInWords(cost: number | null, { isEstimated }: { isEstimated: boolean | undefined }): string {
  if (cost === null) return "an unknown amount";
  return `${dollars(cost)}${isEstimated ? ", in part by our estimate" : ""}`;
}

/** For a command that did all its work. */
export function lateLimitNotice(limit: string): string {
  return `Everything finished, but ${limit}.`;
}
