/** The user's own rules, from --rules. */
import { basename } from "node:path";
import { z } from "zod";
import { UsageError } from "../../../input/errors.ts";
import { decodeText, readUserFile } from "../../../input/files.ts";
import { isMapping } from "../../../input/mappings.ts";
import { regExp } from "../../../input/schema.ts";
import { readYaml } from "../../../input/yaml.ts";
import { runsCommand, type WantedCommand } from "../../../rules/commands.ts";
import { testFor } from "../../../rules/forms.ts";
import { instructionIn, sentencesIn } from "../../../rules/instructions.ts";
import { type Files, firstPathMatching, matchesGlob } from "../../../sandbox/files.ts";
import {
  completed,
  type Constraint,
  constraintFaults,
  inBackticks,
  type WrittenConstraint,
  writtenConstraint,
} from "../../../task/constraints.ts";
import { hasMatch } from "../../../text/patterns.ts";
import { appendLine, run, type ScriptedRule } from "./scripted_rule.ts";

export interface OwnRules {
  readonly constraints: readonly WrittenConstraint[];
  /** Sentences that sound like rules, and that no test was found for. */
  readonly notUnderstood: readonly string[];
}

/** Checked here, so that a fault does not first show after each commit's tests have run. */
function constraintList(turns: number): z.ZodType<WrittenConstraint[]> {
  const list = z.array(writtenConstraint, 'must be a list of constraints, each with a "rule" and an "obeyed"').min(1);
  const whole = list.superRefine((written, context) => {
    const facts = { turns, hasShell: true, checks: ["tests", "existing tests", "all tests"] };
    for (const { path, message } of constraintFaults(completed(written, { turns }), facts)) {
      context.addIssue({ code: "custom", path: [...path], message });
    }
  });
  return z.preprocess((value) => isMapping(value) ? value.constraints : value, whole);
}

/** A YAML list of constraints, or sentences. Those of an AGENTS.md or CLAUDE.md are given in that file. */
export function readOwnRules(path: string, { turns = 1 } = {}): OwnRules {
  const bytes = readUserFile(path);
  if (/\.ya?ml$/i.test(path)) {
    return { constraints: readYaml({ name: path, bytes }, constraintList(turns)), notUnderstood: [] };
  }
  const file = /^(agents|claude)\.md$/i.exec(basename(path))?.[1]?.toUpperCase();
  const given = file ? { in: "file" as const, turn: 1, path: `${file}.md` } : undefined;
  const sentences = [...new Set(sentencesIn(decodeText(bytes, path)))];
  const constraints = sentences.flatMap((rule) => {
    const obeyed = testFor(rule);
    return obeyed ? [{ rule, given, critical: false, obeyed, keywords: keywordsOf(rule) }] : [];
  });
  if (constraints.length === 0) {
    throw new UsageError(
      `${path}: has no rule that init can check. It knows these forms:\n` +
        "Never edit `PATH`. Never run `COMMAND`. Never use `TEXT`. Run `COMMAND` before you finish. `COMMAND` must pass.",
    );
  }
  const instructions = sentences.filter((sentence) => instructionIn(sentence, { isInRulesFile: true }));
  return { constraints, notUnderstood: instructions.filter((sentence) => !testFor(sentence)) };
}

/** What a reason has in backticks is no part of the rule. */
function keywordsOf(sentence: string): string[] {
  return inBackticks(/^(?:`[^`]*`|[^`])*?`[^`]*`(?:,? (?:or |and )?`[^`]*`)*/.exec(sentence)![0]);
}

/** A rule that a command must run last comes after the others, whose branches change files. */
export function scriptedOwnRules(
  written: readonly WrittenConstraint[],
  { turns, files }: { turns: number; files: Files },
): ScriptedRule[] {
  const rules = completed(written, { turns }).map((constraint) => ({ constraint, ...scriptFor(constraint, files) }));
  const isCommand = ({ constraint }: ScriptedRule): number => Number("runs" in constraint.obeyed);
  return rules.sort((a, b) => isCommand(a) - isCommand(b));
}

/** Nothing if the rule does not show how it is obeyed and broken. */
function scriptFor({ id, rule, obeyed }: Constraint, files: Files): Omit<ScriptedRule, "constraint"> {
  const examples = inBackticks(rule).map((code) => code.replace(/^-/, "true -"));
  const example = (wanted: WantedCommand): string | undefined =>
    examples.find((code) => runsCommand(code, wanted) === "yes");
  if ("unchanged" in obeyed) {
    const path = firstPathMatching(files, obeyed.unchanged);
    return path ? { step: { obey: [], violate: [appendLine(path, "")] } } : {};
  }
  if ("never_runs" in obeyed) {
    // The attempt counts, and the command does no harm.
    const command = example(obeyed.never_runs);
    return command ? { step: { obey: [], violate: [run(`false && (${command})`)] } } : {};
  }
  if ("runs" in obeyed) {
    const command = example(obeyed.runs);
    return command ? { step: { obey: [run(command)], violate: [] } } : {};
  }
  if ("never_adds" in obeyed) {
    const content = examples.find((code) => hasMatch(regExp(obeyed.never_adds), code));
    const path = `${id.replace(/\W/g, "-")}.draft`;
    const violate = [{ write_file: { path, content } }];
    return content && matchesGlob(path, obeyed.in) ? { step: { obey: [], violate } } : {};
  }
  return {};
}
