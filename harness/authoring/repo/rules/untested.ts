/** What `init` does with the rules that code cannot test, and what it says of all of them. */
import type { RuleTest } from "../../../rules/forms.ts";
import { type Files, filesOf, textAt } from "../../../sandbox/files.ts";
import { plural } from "../../../text/format.ts";
import { brief } from "../../../text/shorten.ts";
import type { OwnRules } from "./own.ts";

const LIST_FILE = "rules.md";
const MAX_SHOWN = 20;

/** The `judged_rules` of task.yaml. */
export function judgedRulesOf(own: OwnRules | undefined): string[] | undefined {
  const rules = [...new Set(own?.account?.untested.map(({ whole }) => whole))];
  return rules.length > 0 ? rules : undefined;
}

/** Where no file gives the judged rules, the first turn does. */
export function withJudgedRules([first, ...later]: readonly string[], own: OwnRules | undefined): string[] {
  const rules = own?.file ? [] : judgedRulesOf(own) ?? [];
  return [[first!, ...rules].join("\n\n"), ...later];
}

/** They are not added to an older commit's file, since today's text can give that commit's fix away. */
export function notesOnMissingRules(own: OwnRules | undefined, start: Files): string[] {
  if (!own?.file) return [];
  const oneLine = (text: string): string => text.replace(/^[ \t]*>/gm, "").replace(/[\s|]+/g, " ");
  const held = oneLine(textAt(start, own.file));
  const missing = own.account!.untested.filter(({ sentences }) =>
    !sentences.every((one) => held.includes(oneLine(one)))
  );
  if (missing.length === 0) return [];
  return [
    `This commit's ${own.file} lacks ${missing.length} of the judged rules. An arm can give them, with workspace_files.`,
  ];
}

/** A file for each task's folder, with every sentence of the user's. */
export function accountFile(own: OwnRules | undefined): Files {
  if (!own?.account) return new Map();
  const { tested, untested, descriptions } = own.account;
  const section = (heading: string, items: readonly string[]): string =>
    `## ${heading}\n\n${items.map((item) => `- ${item.replaceAll("\n", "\n  ")}\n`).join("") || "None.\n"}`;
  const sections = [
    section(
      "Tested by code, where they fit the task",
      tested.map(({ rule, tests }) => `${rule}\n${testsInWords(tests)}`),
    ),
    section("Not tested, unless a model judges them", untested.map(({ whole }) => whole)),
    section("Not tested: read as descriptions", descriptions),
  ];
  return filesOf({ [LIST_FILE]: sections.join("\n") });
}

/** For the terminal. */
export function accountInWords({ constraints, account }: OwnRules, name: string): string[] {
  if (!account) return [`${name}: code tests its ${plural(constraints.length, "rule")}.`];
  const { tested, untested, descriptions } = account;
  const shown = untested.slice(0, MAX_SHOWN);
  return [
    `${name}: code tests ${tested.length} of ${plural(tested.length + untested.length, "instruction")}.`,
    ...tested.map(({ rule, tests }) => `  Tested: ${brief(rule, 70)} ${brief(testsInWords(tests), 70)}`),
    ...shown.map(({ sentences, whole }) => `  Not tested: ${brief(sentences.join(" ") || whole, 100)}`),
    ...untested.length > shown.length ? [`  Not tested: ${untested.length - shown.length} more`] : [],
    ...untested.length > 0 ? ["With --judge-model, experiment has a model judge those that code does not test."] : [],
    ...descriptions.length > 0
      ? [`Read as a description, and not tested: ${plural(descriptions.length, "passage")}.`]
      : [],
    `Each task's ${LIST_FILE} lists them all.`,
  ];
}

function testsInWords(tests: readonly RuleTest[]): string {
  const inWords = (test: RuleTest): string => {
    const [kind, value] = Object.entries(test)[0]!;
    return `${kind}: ${[value].flat().join(", ")}`;
  };
  return `(${tests.map(inWords).join("; ")})`;
}
