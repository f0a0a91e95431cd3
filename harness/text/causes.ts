/** Finds the line that says why a command failed, among its warnings, stack frames and advice. */
import { brief } from "./shorten.ts";
import { withoutColours } from "./terminal_output.ts";

/** The most telling kind first. A tool's own summary, such as pip's "subprocess-exited-with-error", says the least. */
const CAUSES = [
  /^\W*ERR_PNPM_\w+.*/gm,
  /^ERROR: (Could not find a version|Cannot install|Package .* requires a different Python).*/gm,
  /^.*\b(fatal error: |(command )?not found$).*/gm,
  /^\s*(npm (error|ERR!) )?[\w.]*(Error|Exception)( \[\w+\])?: .*/gm,
  /^npm (error|ERR!) (?!code |errno |syscall |path |A complete log)\S.*/gm,
  /^(go: (?!downloading )|\s*(ERROR|error|fatal|E)\b:? ).*/gm,
];
/** A longer line is minified code that Node shows above its error. */
const MAX_LINE = 1000;

export function causeIn(output: string): string | undefined {
  const lines = withoutColours(output).split(/\r?\n/);
  const plain = lines.filter((line) => line.length <= MAX_LINE && !/^\W*(npm )?warn/i.test(line)).join("\n");
  const found = CAUSES.map((cause) => plain.match(cause)).find(Boolean);
  if (!found) return undefined;
  // npm starts with the cause, and goes on with advice. Elsewhere the last failure is the one that ended the command.
  return brief(found[0].startsWith("npm ") ? found[0] : found.at(-1)!, 400);
}
