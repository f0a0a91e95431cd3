/** What a program printed for a terminal, as text. */
import { stripVTControlCharacters } from "node:util";

/** Other codes stay, since they can hold text that a model was sent. */
export function withoutColours(output: string): string {
  // deno-lint-ignore no-control-regex
  return output.replace(/\x1b\[[\d;]*m/g, "");
}

/** With no codes, and only the last state of a line that was drawn several times, such as a progress bar. */
export function plainOutput(output: string): string {
  const lines = stripVTControlCharacters(output).split("\n");
  return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n").trimEnd();
}
