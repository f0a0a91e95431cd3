/** A task from a repository before its tests are known: its files, and the commands that grade it. */
import { stringify } from "yaml";
import { isRestored } from "../../grading/check_command.ts";
import { fileOf, type Files, into, matchesGlob } from "../../sandbox/files.ts";
import { nativeTask } from "../../task/native.ts";
import { removalOf } from "../../task/playbook.ts";
import { TEST_FILES } from "../../task/schema.ts";
import type { Task } from "../../task/task.ts";
import { type Change, editsBetween } from "./change.ts";
import type { Project } from "./projects/project.ts";

/** Our sandboxes ask for a dumb terminal with no colours. Tests of a program's own output then fail, or wait for ever. */
const ORDINARY_TERMINAL = { TERM: "", NO_COLOR: "" };

/** Where the starting files come from. Without one, they are all in workspace/. */
export interface Origin {
  /** As seen from the task's folder. */
  readonly repo: string;
  readonly commit: string;
  /** With its secret files, so that the task lists them under `without`. */
  readonly files: Files;
  /** Its submodules, its links to nothing, and the files that the clone lacks. */
  readonly unusable: readonly string[];
}

export interface Draft {
  readonly change: Change;
  readonly project: Project;
  readonly origin: Origin | undefined;
  readonly image?: string | undefined;
  readonly workdir?: string | undefined;
  readonly allowedSecrets?: readonly string[];
}

/** A command check without its list of tests. */
export interface Suite {
  readonly command: string;
  readonly report?: string;
  readonly restore?: string[];
  readonly keep?: string[];
}

/** The tests as they are at the start, and as the change leaves them. They are the same if it has none. */
export function suitesOf(draft: Draft): { existing: Suite; hidden: Suite | undefined } {
  const { testPaths, tests, before, after } = draft.change;
  const restore = [...testPaths].filter((path) => !isRestored(path));
  const keep = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => matchesGlob(path, TEST_FILES) && !testPaths.has(path));
  const { test: command, report } = draft.project;
  const lists = { ...report && { report }, ...restore.length > 0 && { restore }, ...keep.length > 0 && { keep } };
  const steps = [
    ...tests.removed.length > 0 ? [removalOf(tests.removed)] : [],
    ...hiddenOf(draft).size > 0 ? ["cp -R hidden/. .", "rm -r hidden"] : [],
  ];
  return {
    existing: { command, ...lists },
    hidden: steps.length > 0 ? { command: [...steps, command].join(" && "), ...lists } : undefined,
  };
}

/** Grading puts back a file such as package.json, so the change's own version of it must come with the tests. */
function hiddenOf({ change }: Draft): Files {
  // A go.mod does not work without its go.sum.
  const isSetting = (path: string): boolean => isRestored(path) || matchesGlob(path, ["**/go.sum"]);
  const settings = [...change.solution.written].filter(([path]) => isSetting(path) && !matchesGlob(path, TEST_FILES));
  return new Map([...change.tests.written, ...settings]);
}

/** The files of the task's folder. `spec` holds the turns, the checks and the rules. */
export function folderOf(draft: Draft, spec: Readonly<Record<string, unknown>>): Files {
  const { change, project, origin, image, workdir, allowedSecrets = [] } = draft;
  const start = editsBetween(origin?.files ?? new Map(), new Map([...change.before, ...project.generated ?? []]));
  const without = [...origin?.unusable ?? [], ...start.removed];
  const changed = [...change.solution.written, ...change.tests.written];
  const forSetup = changed.filter(([path]) => matchesGlob(path, project.setupFiles ?? []));
  const whole = {
    sandbox: image ? "container" : "system",
    image,
    workdir,
    from: origin && { repo: origin.repo, commit: origin.commit, ...without.length > 0 && { without } },
    allow_secrets: allowedSecrets.length > 0 ? allowedSecrets : undefined,
    setup: project.setup,
    setup_files: project.setupFiles,
    env: { ...ORDINARY_TERMINAL, ...project.env },
    solution_deletes: change.solution.removed.length > 0 ? change.solution.removed : undefined,
    ...spec,
  };
  const yaml = stringify(whole, { lineWidth: 0, aliasDuplicateObjects: false });
  return new Map([
    ["task.yaml", fileOf(`# yaml-language-server: $schema=task.schema.json\n${yaml}`)],
    ...into(start.written, "workspace"),
    ...into(new Map([...forSetup, ...project.forSetup ?? []]), "setup"),
    ...into(hiddenOf(draft), "hidden"),
    ...into(change.solution.written, "solution"),
  ]);
}

/** The task that `files` will be once they are written. */
export function taskIn(files: Files, { origin, change }: Draft): Task {
  const base = origin && new Map([...origin.files].filter(([path]) => change.before.has(path)));
  return nativeTask({ name: "task", folder: ".", files }, { base });
}
