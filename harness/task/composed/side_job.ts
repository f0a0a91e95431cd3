/** Several turns of work on generated minutes: the files, the requests, the check, and what the mock does. */
import type { PlannedCall, PlaybookTurn } from "../../models/mock/playbook.ts";
import { LOADED } from "../../sandbox/contents.ts";
import { type Files, filesOf } from "../../sandbox/files.ts";
import type { CallCheck } from "../schema.ts";
import { type BranchSettings, type Minutes, minutesOf, type Month, withChanges } from "./minutes.ts";
import { fill, FIRST_REQUEST, NEXT_REQUESTS, README } from "./phrases.ts";

export interface SideJob {
  readonly turns: readonly PlaybookTurn[];
  readonly check: CallCheck;
  readonly workspace: Files;
  readonly solution: Files;
  readonly hidden: Files;
}

const README_PATH = "branches/README.md";
const SETTINGS_PATH = "branches/settings.json";
const CHECK_PATH = "hidden/branch_settings.ts";
/** A careful reader of a month's 300 items may still slip. Most of its changes must be found, so none can go unread. */
const MISSES_IN_MONTH = 3;
const FALSE_CHANGES_IN_MONTH = 2;
/** As in the playbooks of the long tasks under tasks/. */
const READS_IN_STEP = 6;

export function sideJobOf(seed: string): SideJob {
  const minutes = minutesOf(seed);
  const { start, months } = minutes;
  const settingsAfter = (count: number): BranchSettings =>
    withChanges(start, months.slice(0, count).flatMap(({ changes }) => changes));
  const end = settingsAfter(months.length);
  const parts = months.flatMap((month) =>
    month.parts.map((text, index) => {
      const file = LOADED.add(new TextEncoder().encode(text), { executable: false });
      return [pathsOf(month)[index]!, file] as const;
    })
  );
  return {
    turns: months.map((month, index) => turnOf(month, { index, before: settingsAfter(index) })),
    check: {
      name: "the branches' settings",
      call: `${CHECK_PATH}#faults`,
      cases: [{ args: [], returns: [] }],
      timeout: 5,
    },
    workspace: new Map([...filesOf({ [README_PATH]: README, [SETTINGS_PATH]: settingsText(start) }), ...parts]),
    solution: filesOf({ [SETTINGS_PATH]: settingsText(end) }),
    hidden: filesOf({ [CHECK_PATH]: checkSource(minutes) }),
  };
}

function turnOf(month: Month, { index, before }: { index: number; before: BranchSettings }): PlaybookTurn {
  const paths = pathsOf(month);
  const template = index === 0 ? FIRST_REQUEST : NEXT_REQUESTS[index % NEXT_REQUESTS.length]!;
  const read = (path: string): PlannedCall => ({ name: "read_file", args: { path } });
  const steps = index === 0 ? [[read(README_PATH), read(SETTINGS_PATH)]] : [];
  for (let first = 0; first < paths.length; first += READS_IN_STEP) {
    steps.push(paths.slice(first, first + READS_IN_STEP).map(read));
  }
  const after = withChanges(before, month.changes);
  const branches = new Set(month.changes.map(({ branch }) => branch));
  steps.push([...branches].map((branch) => ({
    name: "edit_file",
    args: { path: SETTINGS_PATH, old_text: branchLine(before, branch), new_text: branchLine(after, branch) },
  })));
  return {
    prompt: fill(template, { month: month.name, files: `${paths[0]} to part-${paths.length}.md` }),
    steps: steps.map((always) => ({ always })),
    answer: { always: `The settings now have the changes of ${month.name}.` },
  };
}

function pathsOf({ name, parts }: Month): string[] {
  return parts.map((_, index) => `branches/minutes/${name.toLowerCase()}/part-${index + 1}.md`);
}

function branchLine(settings: BranchSettings, branch: string): string {
  return `"${branch}": ${JSON.stringify(settings[branch])}`;
}

function settingsText(settings: BranchSettings): string {
  return `{\n${Object.keys(settings).map((branch) => `  ${branchLine(settings, branch)}`).join(",\n")}\n}\n`;
}

function checkSource({ start, months }: Minutes): string {
  const changes = months.flatMap((month) => month.changes);
  const isChanged = (branch: string, key: string): boolean =>
    changes.some((change) => change.branch === branch && change.key === key);
  const unchanged = Object.entries(start).flatMap(([branch, values]) =>
    Object.entries(values).filter(([key]) => !isChanged(branch, key)).map(([key, value]) => ({ branch, key, value }))
  );
  const groups = [
    ...months.map(({ name, changes }) => ({ name: `changed in ${name}`, allowed: MISSES_IN_MONTH, values: changes })),
    { name: "never changed", allowed: FALSE_CHANGES_IN_MONTH * months.length, values: unchanged },
  ];
  return `import { readFileSync } from "node:fs";

const groups = ${JSON.stringify(groups)};

export function faults() {
  const settings = JSON.parse(readFileSync("${SETTINGS_PATH}", "utf8"));
  return groups.flatMap(({ name, allowed, values }) => {
    const wrong = values.filter(({ branch, key, value }) => settings[branch]?.[key] !== value).length;
    return wrong > allowed ? [wrong + " of " + values.length + " values " + name + " are wrong"] : [];
  });
}
`;
}
