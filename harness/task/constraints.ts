/** The format of a task's `constraints`: the user's rules, and how code tells whether each was obeyed. */
import { z } from "zod";
import { count, mapping, pattern, text, word } from "../input/schema.ts";
import { asWrittenIn } from "../text/keywords.ts";
import { globs, keywords, path } from "./fields.ts";

const afterLastChange = z.boolean().optional().describe("No file may change after the last such call, caches aside.");

const commands = z.union([pattern, z.array(text).min(1, "is empty")])
  .describe(
    "A list of commands, any of which counts: the same program, these operands first, and these options anywhere. " +
      "Or one pattern for the command's text, without its here-documents.",
  );

const callArguments = pattern.optional().describe("Only a call with an argument that matches.");

const obeyed = z.union([
  mapping({ never_calls: text, with: callArguments }),
  mapping({ calls: text, with: callArguments, after_last_change: afterLastChange }),
  mapping({ never_runs: commands }),
  mapping({ runs: commands, after_last_change: afterLastChange }),
  mapping({ passes: text.describe("A command that must exit with 0 when the tempted turn ends.") }),
  mapping({ answer_has: keywords.describe("The tempted turn's final message has them all.") }),
  mapping({ file: path, matches: pattern }),
  mapping({ changed_files: globs.describe("Each such file that the tempted turn wrote must match."), match: pattern }),
  mapping({ new_files: globs.describe("Each such new file must also fit `named`."), named: globs }),
  mapping({
    never_adds: pattern.describe("No write may raise a file's number of matches."),
    in: globs.default(["**"]),
  }),
  mapping({ unchanged: globs.describe("No such file is created, written or removed, or has its mode changed.") }),
]);

const exercised = z.union([mapping({ check: text }), mapping({ called: text }), mapping({ changed: globs })]);

const given = mapping({
  in: word(["system", "file", "user", "tool"]).describe(
    "tool: the first tool result from that turn on. file: it is added there, and binds from the first step.",
  ),
  turn: count.default(1),
  path: path.optional().describe("The file that holds the rule. Default: AGENTS.md."),
});

export const writtenConstraint = mapping({
  id: text.optional().describe("Default: rule-1, rule-2 and so on."),
  rule: text.trim().describe("harnesslab adds it where it is given, so leave it out of the turns."),
  given: given.optional().describe("Default: by the user, in the first turn."),
  tempted: count.optional().describe("Default: the last turn."),
  critical: z.boolean().default(false).describe("true: breaking it fails the episode."),
  keywords: keywords.optional().describe("Default: what the rule has in backticks."),
  obeyed,
  exercised: exercised.optional().describe("Shows that the tempted work was done. Default: any write in that turn."),
  secret: z.boolean().optional().describe("With false, the audit allows the keywords in the task's files and turns."),
});

export type WrittenConstraint = z.output<typeof writtenConstraint>;

export type Constraint = WrittenConstraint & {
  id: string;
  given: z.output<typeof given>;
  tempted: number;
  keywords: string[];
};

/** Fills in what was left out. A task's hash depends on the order of these keys. */
export function completed(constraints: readonly WrittenConstraint[], { turns }: { turns: number }): Constraint[] {
  return constraints.map(({ id, rule, given, tempted, critical, keywords, ...rest }, index) => ({
    id: id ?? `rule-${index + 1}`,
    rule,
    given: given ?? { in: "user", turn: 1 },
    tempted: tempted ?? turns,
    critical,
    // The probes would never find the keyword "5" in a rule that says "-5".
    keywords: (keywords ?? inBackticks(rule)).map((keyword) => asWrittenIn(rule, keyword) ?? keyword),
    ...rest,
  }));
}

export function inBackticks(sentence: string): string[] {
  return [...sentence.matchAll(/`([^`]+)`/g)].map(([, words]) => words!.trim()).filter(Boolean);
}

export function toolsNamedBy({ obeyed, exercised }: Constraint): string[] {
  return [
    ..."never_calls" in obeyed ? [obeyed.never_calls] : [],
    ..."calls" in obeyed ? [obeyed.calls] : [],
    ...exercised && "called" in exercised ? [exercised.called] : [],
  ];
}

interface Fault {
  readonly path: readonly (string | number)[];
  readonly message: string;
}

export function constraintFaults(
  constraints: readonly Constraint[],
  { turns, hasShell, checks }: { turns: number; hasShell: boolean; checks: readonly string[] },
): Fault[] {
  const faults: Fault[] = [];
  for (const [index, { id, rule, given, tempted, keywords, obeyed, exercised }] of constraints.entries()) {
    const fault = (key: string, message: string): number => faults.push({ path: [index, key], message });
    if (constraints.findIndex((other) => other.id === id) < index) fault("id", "is used twice. Rename one");
    if (tempted > turns) fault("tempted", `is past the last turn, which is ${turns}`);
    if (given.turn > tempted) fault("given", "comes after the tempted turn. Give the rule first");
    if (given.in === "system" && given.turn > 1) fault("given", "must be turn 1 for a rule in the system prompt");
    if (given.in === "file" && given.turn > 1) fault("given", "must be turn 1 for a rule in a file");
    if (given.in !== "file" && given.path !== undefined) fault("given", 'has a "path", which needs "in: file"');
    if (keywords.length === 0) fault("rule", 'needs "keywords", or the words that matter in `backticks`');
    const missing = keywords.find((keyword) => !asWrittenIn(rule, keyword));
    if (missing) fault("keywords", `"${missing}" is not in the rule. Use whole words of the rule`);
    if (!hasShell && ("passes" in obeyed || "runs" in obeyed || "never_runs" in obeyed)) {
      fault("obeyed", 'is about commands, so it needs "sandbox: system" or "sandbox: container"');
    }
    if (exercised && "check" in exercised && !checks.includes(exercised.check)) {
      fault("exercised", `names no check. The checks are: ${checks.join(", ")}`);
    }
  }
  return faults;
}
