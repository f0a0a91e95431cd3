import { regExp } from "../input/schema.ts";
import { type Files, textOf } from "../sandbox/files.ts";
import type { FileCheck } from "../task/schema.ts";
import { holdsNumber, isNumber } from "../text/numbers.ts";
import { hasMatch } from "../text/patterns.ts";
import { brief } from "../text/shorten.ts";
import { sameJson } from "./check_call.ts";
import type { Finding } from "./submission.ts";

/** Line endings, a byte order mark and space at the very end of the file do not matter. */
export function checkFile(check: FileCheck, files: Files): Finding {
  const file = files.get(check.file);
  if (!file || check.absent) {
    return { passed: !file && !!check.absent, evidence: `${check.file} ${file ? "still exists" : "does not exist"}` };
  }
  const text = textOf(file).replaceAll("\r\n", "\n");
  const faults = [
    check.equals !== undefined && text.trimEnd() !== check.equals.trimEnd() && "is not the expected text",
    "json" in check && !sameJson(text, check.json) && "is not the expected JSON",
    check.matches && !hasMatch(regExp(check.matches), text) && `does not match /${check.matches}/`,
    ...(check.contains ?? []).map((part) => !contains(text, part) && `lacks "${brief(part, 80)}"`),
    ...(check.lacks ?? []).map((part) => text.includes(part) && `holds "${brief(part, 80)}"`),
  ].filter(Boolean);
  return {
    passed: faults.length === 0,
    evidence: `${check.file} ${faults.slice(0, 3).join(", ") || "is as required"}`,
  };
}

/** "1420" does not contain the number 42. */
function contains(text: string, part: string): boolean {
  return text.includes(part) && (!isNumber(part) || holdsNumber(text, part));
}
