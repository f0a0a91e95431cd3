import { quoted } from "../../../sandbox/shell.ts";

/**
 * Gives a TAP report to a runner that has none. `rule` is awk, and calls `result(name, passed)` on a line of output.
 * With no results there is no report, so that the evidence is the compiler's message.
 */
export function withTap(runner: string, rule: string): string {
  const program = `function result(name, passed) { tap = tap (passed ? "ok" : "not ok") " - " name "\\n"; count++ }
{ print }
${rule}
END { if (count) printf "1..%d\\n%s", count, tap > ENVIRON["REPORT"] }`;
  return `set -o pipefail; env -u REPORT ${runner} 2>&1 | awk ${quoted(program)}`;
}
