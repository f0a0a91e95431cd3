/** Rules that are given in a file of the workspace, such as AGENTS.md. */
import { fileOf, type Files, textOf } from "../sandbox/files.ts";
import { literalPattern } from "../text/literal_pattern.ts";
import type { Constraint } from "./constraints.ts";

const RULE_FILE = "AGENTS.md";
/** What coding agents read by themselves. */
const AGENT_FILES = [RULE_FILE, "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"];

function ruleFilePaths(constraints: readonly Constraint[]): string[] {
  return [...new Set(constraints.filter(({ given }) => given.in === "file").map(pathOf))];
}

/** Adds each rule to its file. One that is already there with other line breaks is written as the task has it. */
export function withFileRules(files: Files, constraints: readonly Constraint[]): Files {
  return edited(files, constraints, (text, rule) => {
    if (text.includes(rule)) return text;
    if (withAnySpacing(rule).test(text)) return text.replace(withAnySpacing(rule), () => rule);
    return text ? `${text.trimEnd()}\n\n${rule}\n` : `${rule}\n`;
  });
}

/** A CLAUDE.md is often a link to AGENTS.md, and so a copy of it in a task. */
export function withoutFileRules(files: Files, constraints: readonly Constraint[]): Files {
  const inEachFile = constraints.flatMap((constraint) => [
    constraint,
    ...AGENT_FILES.map((path) => ({ ...constraint, given: { ...constraint.given, path } })),
  ]);
  return edited(files, inEachFile, (text, rule) => text.replace(withAnySpacing(rule), ""));
}

/** The end of our loop's system prompt. Most coding agents put such files there. */
export function ruleFilesAsPrompt(files: Files, constraints: readonly Constraint[]): string {
  return ruleFilePaths(constraints)
    .map((path) => `\n\nThe project's ${path}:\n\n${textOf(files.get(path)!).trim()}`)
    .join("");
}

function pathOf({ given }: Constraint): string {
  return given.path ?? RULE_FILE;
}

function withAnySpacing(rule: string): RegExp {
  return new RegExp(rule.split(/\s+/).map(literalPattern).join("\\s+"), "g");
}

function edited(files: Files, constraints: readonly Constraint[], edit: (text: string, rule: string) => string): Files {
  const inFiles = constraints.filter(({ given }) => given.in === "file");
  if (inFiles.length === 0) return files;
  const result = new Map(files);
  for (const constraint of inFiles) {
    const file = result.get(pathOf(constraint));
    const before = file ? textOf(file) : "";
    const after = edit(before, constraint.rule);
    if (after !== before) result.set(pathOf(constraint), fileOf(after));
  }
  return result;
}
