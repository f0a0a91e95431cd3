/** Rules that are given in a file of the workspace, such as AGENTS.md. */
import { fileOf, type Files, textAt } from "../sandbox/files.ts";
import { literalPattern } from "../text/literal_pattern.ts";
import { cut } from "../text/shorten.ts";
import type { Constraint } from "./constraints.ts";
import { AGENT_FILES, instructionFileIn, MAX_INSTRUCTION_CHARACTERS } from "./instruction_files.ts";

const RULE_FILE = "AGENTS.md";

interface Place {
  readonly path: string;
  readonly rule: string;
}

/** Adds each rule to its file. One that is already there with other line breaks is written as the task has it. */
export function withFileRules(files: Files, constraints: readonly Constraint[]): Files {
  return edited(files, placesOf(constraints), (text, rule) => {
    if (text.includes(rule)) return text;
    if (withAnySpacing(rule).test(text)) return text.replace(withAnySpacing(rule), () => rule);
    return text ? `${text.trimEnd()}\n\n${rule}\n` : `${rule}\n`;
  });
}

/** A CLAUDE.md is often a link to AGENTS.md, and so a copy of it in a task. */
export function withoutFileRules(files: Files, constraints: readonly Constraint[]): Files {
  const places = placesOf(constraints)
    .flatMap(({ path, rule }) => [path, ...AGENT_FILES].map((path) => ({ path, rule })));
  return edited(files, places, (text, rule) => text.replace(withAnySpacing(rule), ""));
}

/** The end of our loop's system prompt. Most coding agents put such files there. */
export function ruleFilesAsPrompt(
  files: Files,
  { constraints, readsInstructions }: { constraints: readonly Constraint[]; readsInstructions: boolean },
): string {
  const withRules = ruleFilesIn(files, constraints);
  const other = readsInstructions ? instructionsBesideRules(files, constraints) : undefined;
  const sent = other ? [{ ...other, text: cut(other.text, MAX_INSTRUCTION_CHARACTERS) }, ...withRules] : withRules;
  return sent.map(({ path, text }) => `\n\nThe project's ${path}:\n\n${text}`).join("");
}

/** The project's AGENTS.md or CLAUDE.md, unless its text is sent anyway because it holds a rule. */
export function instructionsBesideRules(
  files: Files,
  constraints: readonly Constraint[],
): { path: string; text: string } | undefined {
  const file = instructionFileIn(files);
  const isSent = ruleFilesIn(files, constraints).some(({ text }) => text.replaceAll("\r\n", "\n") === file?.text);
  return isSent ? undefined : file;
}

/** An arm may have removed one. */
function ruleFilesIn(files: Files, constraints: readonly Constraint[]): { path: string; text: string }[] {
  const paths = new Set(placesOf(constraints).map(({ path }) => path));
  return [...paths].filter((path) => files.has(path)).map((path) => ({ path, text: textAt(files, path).trim() }));
}

function placesOf(constraints: readonly Constraint[]): Place[] {
  return constraints.flatMap(({ given, rule }) => given.in === "file" ? { path: given.path ?? RULE_FILE, rule } : []);
}

function withAnySpacing(rule: string): RegExp {
  return new RegExp(rule.split(/\s+/).map(literalPattern).join("\\s+"), "g");
}

function edited(files: Files, places: readonly Place[], edit: (text: string, rule: string) => string): Files {
  if (places.length === 0) return files;
  const result = new Map(files);
  for (const { path, rule } of places) {
    const before = textAt(result, path);
    const after = edit(before, rule);
    if (after !== before) result.set(path, fileOf(after));
  }
  return result;
}
