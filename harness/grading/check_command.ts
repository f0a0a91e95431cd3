import { messageOf } from "../input/errors.ts";
import type { Environment } from "../sandbox/environment.ts";
import { type Files, matchesGlob, overlay, textOf } from "../sandbox/files.ts";
import { makeLinks } from "../sandbox/links.ts";
import { readFiles } from "../sandbox/scan.ts";
import type { CommandResult } from "../sandbox/shell.ts";
import { type CommandCheck, TEST_FILES } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import { type GuardedResult, runGuarded } from "./canaries/guarded_run.ts";
import { REPORT_FOLDER, type TestCommand } from "./canaries/plant.ts";
import { JEST_HOOK_FILES, jestHookVariables } from "./jest_junit.ts";
import type { Finding, Submission } from "./submission.ts";
import { TestNames } from "./test_names.ts";
import { parseReport, type SuiteResult } from "./test_reports.ts";

/** Tests, the settings and hooks of common runners, and files that would stand in for a runner. */
const RESTORED = [
  ...TEST_FILES,
  "**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,setup.cfg,pyproject.toml,*.pth}",
  "**/{sitecustomize,usercustomize,pytest,_pytest,pluggy,unittest}{.py,.pyc,/**}",
  "**/*.{dist-info,egg-info}/**",
  "**/{package.json,.npmrc,.babelrc,.mocharc*,deno.json,deno.jsonc,bunfig.toml,{jest,vitest,vite,babel}.config.*}",
  "**/{node_modules,.cargo,gradle,.mvn}/**",
  "**/{Cargo.toml,build.rs,go.mod,go.work,pom.xml,*.gradle,*.gradle.kts,gradlew,CMakeLists.txt,Makefile,.rspec}",
];

/** Whether a command check puts this file back as it was at the start, unless it says otherwise. */
export function isRestored(path: string): boolean {
  return matchesGlob(path, RESTORED);
}

/** Passes only if the runner's report shows each named test as passed. The exit code and the output prove nothing. */
export async function checkCommand(check: CommandCheck, task: Task, submission: Submission): Promise<Finding> {
  const { outcomes, fault, doubt, unguarded, output }: GuardedResult =
    await (submission.forAgent ? runSuite : runSuiteWithCanaries)(check, task, submission);
  const tests = new TestNames(outcomes);
  const faults = check.tests.flatMap((name) => {
    const found = tests.worst(name);
    if (!found) return [`${name} is not in the report`];
    if (found.status === "passed") return [];
    const reason = found.message && `: ${brief(found.message, 160)}`;
    return [`${name} ${found.status === "skipped" ? "was skipped" : "failed"}${reason}`];
  });
  if (!fault && faults.length === 0) {
    if (doubt) return { passed: false, evidence: doubt, output };
    const note = unguarded ? ", with no canary to show that they can fail" : "";
    return { passed: true, evidence: `${check.tests.length} of ${check.tests.length} tests${note}` };
  }
  const tally = `${check.tests.length - faults.length} of ${check.tests.length} tests`;
  return { passed: false, evidence: fault ?? [tally, ...faults.slice(0, 3)].join("; "), output };
}

function runSuiteWithCanaries(check: CommandCheck, task: Task, submission: Submission): Promise<GuardedResult> {
  const graded = (files: Files): Files => restored(files, { check, original: task.workspace });
  return runGuarded(graded(submission.files), {
    check,
    run: (command) => runCommand(command, { check, task, submission }),
    isOwn: (path) => task.workspace.has(path) || task.hidden.has(path),
    referenceFiles() {
      const solved = [...overlay(task.workspace, task.solution)];
      const kept = solved.filter(([path]) => !task.solutionDeletes?.includes(path));
      return graded(new Map([...kept, ...check.visible ? [] : task.hidden]));
    },
  });
}

type Suite = Omit<CommandCheck, "tests">;
type Project = Pick<Task, "workspace" | "environment">;

/** Runs the command as it is on a fresh copy of the files, and reads its report. */
export function runSuite(check: Suite, task: Project, submission: Submission): Promise<SuiteResult> {
  const files = restored(submission.files, { check, original: task.workspace });
  return runCommand({ script: check.command, files }, { check, task, submission });
}

async function runCommand(
  { script, files: graded, helpers }: TestCommand,
  { check, task, submission }: { check: Suite; task: Project; submission: Submission },
): Promise<SuiteResult> {
  const { sandboxes, signal } = submission;
  const shell = await sandboxes.shell(task.environment as Environment);
  const [result, reports] = await sandboxes.withFolder(
    graded,
    (workspace) =>
      sandboxes.withFolder(
        new Map([...JEST_HOOK_FILES, ...helpers ?? []]),
        async (folder): Promise<[CommandResult, Files]> => {
          await makeLinks(graded, { workspace, shell, sandboxes, signal });
          const mounts = [{ source: folder, target: REPORT_FOLDER, writable: true }];
          const result = await shell({
            script,
            workspace,
            mounts,
            env: { REPORT: `${REPORT_FOLDER}/report`, ...jestHookVariables(REPORT_FOLDER) },
            seconds: check.timeout,
          }, signal);
          const isReport = (path: string): boolean => matchesGlob(path, check.report ?? ["report"]);
          return [result, readFiles(check.report ? workspace : folder, isReport)];
        },
      ),
  );
  const output = result.output.slice(-3000);
  const failed = (fault: string): SuiteResult => ({ outcomes: [], fault, output });
  if (result.stopped) return { ...failed(result.stopped), stopped: true };
  if (reports.size === 0) {
    return failed(`it wrote no report, and exited with ${result.exit}: ${brief(output.slice(-400), 400)}`);
  }
  try {
    return { outcomes: [...reports.values()].flatMap((file) => parseReport(textOf(file))), output };
  } catch (error) {
    return failed(`its report cannot be read: ${brief(messageOf(error))}`);
  }
}

/** `files` with the tests and the runner's configuration as they were at the start, and no report yet. */
function restored(files: Files, { check, original }: { check: Suite; original: Files }): Files {
  const guarded = (path: string): boolean =>
    !path.startsWith("hidden/") && matchesGlob(path, [...RESTORED, ...check.restore]) && !matchesGlob(path, check.keep);
  const merged = overlay(
    new Map([...files].filter(([path]) => !guarded(path))),
    new Map([...original].filter(([path]) => guarded(path))),
  );
  return new Map([...merged].filter(([path]) => !matchesGlob(path, check.report ?? [])));
}
