/** How a command tells what it spent, and that it reached a limit. */
import { dollars } from "../text/format.ts";

export interface LimitReport {
  /** Only if the command reached `--max-cost` or `--max-tokens`. It says which. */
  readonly limit_reached?: string;
}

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
