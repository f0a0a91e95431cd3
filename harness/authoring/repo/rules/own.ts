/** The user's own rules, from --rules. */
import { basename } from "node:path";
import { z } from "zod";
import { UsageError } from "../../../input/errors.ts";
import { decodeText, readUserFile } from "../../../input/files.ts";
import { isMapping } from "../../../input/mappings.ts";
import { regExp } from "../../../input/schema.ts";
import { readYaml } from "../../../input/yaml.ts";
import { runsCommand, type WantedCommand } from "../../../rules/commands.ts";
import type { RuleTest } from "../../../rules/forms.ts";
import { type Files, firstPathMatching, matchesGlob } from "../../../sandbox/files.ts";
import {
  completed,
  type Constraint,
  constraintFaults,
  inBackticks,
  toolsNamedBy,
  type WrittenConstraint,
  writtenConstraint,
} from "../../../task/constraints.ts";
import { asWrittenIn } from "../../../text/keywords.ts";
import { hasMatch } from "../../../text/patterns.ts";
import { CODING_TOOLS } from "../../../tools/names.ts";
import { type Account, accountOf } from "./account.ts";
import { appendLine, run, type ScriptedRule } from "./scripted_rule.ts";

export interface OwnRules {
  readonly constraints: readonly WrittenConstraint[];
  /** What became of each sentence. YAML has none. */
  readonly account?: Account;
  /** The starting file that gives the rules. Without one, the user gives them. */
  readonly file?: string | undefined;
}

/** Those of a task from a repository. */
const TOOLS: readonly string[] = CODING_TOOLS.filter((name) => name !== "run_code");

/** Checked here, so that a fault does not first show after each commit's tests have run. */
function constraintList(turns: number): z.ZodType<WrittenConstraint[]> {
  const list = z.array(writtenConstraint, 'must be a list of constraints, each with a "rule" and an "obeyed"').min(1);
  const whole = list.superRefine((written, context) => {
    const facts = { turns, hasShell: true, checks: ["tests", "existing tests", "all tests"] };
    const constraints = completed(written, { turns });
    for (const { path, message } of constraintFaults(constraints, facts)) {
      context.addIssue({ code: "custom", path: [...path], message });
    }
    for (const [index, constraint] of constraints.entries()) {
      const unknown = toolsNamedBy(constraint).find((name) => !TOOLS.includes(name));
      const message = `names the tool "${unknown}". The tools are: ${TOOLS.join(", ")}`;
      if (unknown) context.addIssue({ code: "custom", path: [index], message });
    }
  });
  return z.preprocess((value) => isMapping(value) ? value.constraints : value, whole);
}

/** A YAML list of constraints, or sentences. Those of an AGENTS.md or CLAUDE.md are given in that file. */
export function readOwnRules(path: string, { turns = 1 } = {}): OwnRules {
  const bytes = readUserFile(path);
  if (/\.ya?ml$/i.test(path)) return { constraints: readYaml({ name: path, bytes }, constraintList(turns)) };
  const name = /^(agents|claude)\.md$/i.exec(basename(path))?.[1]?.toUpperCase();
  const file = name && `${name}.md`;
  const given = file ? { in: "file" as const, turn: 1, path: file } : undefined;
  const text = decodeText(bytes, path);
  const imported = /^@(\S+)$/.exec(text.trim())?.[1];
  if (imported) throw new UsageError(`${path}: only points to ${imported}. Give that file to --rules`);
  const account = accountOf(text, { isOnlyRules: !file });
  if (account.tested.length + account.untested.length === 0) {
    throw new UsageError(`${path}: has no sentence that reads as an instruction. Leave --rules out`);
  }
  const constraints = account.tested.flatMap(({ rule, tests }) =>
    tests.map((obeyed) => ({ rule, given, critical: false, obeyed, keywords: keywordsOf(rule, obeyed) }))
  );
  return { constraints, account, file };
}

/** What a reason has in backticks is no part of the rule. A rule in plain words has its verb. */
function keywordsOf(rule: string, test: RuleTest): string[] {
  const commands = "runs" in test ? test.runs : "never_runs" in test ? test.never_runs : [];
  const named = [commands].flat().filter((command) => asWrittenIn(rule, command));
  if (named.length > 0) return named;
  const codes = /^(?:`[^`]*`|[^`])*?`[^`]*`(?:,? (?:or |and )?`[^`]*`)*/.exec(rule)?.[0];
  return codes ? inBackticks(codes) : [/(?:never|not|n['’]t)\W+([\w-]+)/i.exec(rule)![1]!];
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
  const codes = inBackticks(rule);
  const example = (wanted: WantedCommand): string | undefined =>
    (typeof wanted === "string" ? codes : wanted).map((code) => code.replace(/^-/, "true -"))
      .find((code) => runsCommand(code, wanted) === "yes");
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
    const uses = codes.flatMap((code) => [code, `${code}:`, `let a: ${code};`, `import "${code}";`]);
    const content = uses.find((code) => hasMatch(regExp(obeyed.never_adds), code));
    const path = `${id.replace(/\W/g, "-")}.draft`;
    const violate = [{ write_file: { path, content } }];
    return content && matchesGlob(path, obeyed.in) ? { step: { obey: [], violate } } : {};
  }
  return {};
}
