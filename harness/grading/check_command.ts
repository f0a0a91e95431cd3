import { messageOf } from "../input/errors.ts";
import type { Environment } from "../sandbox/environment.ts";
import { type Files, matchesGlob, overlay, textOf } from "../sandbox/files.ts";
import { makeLinks } from "../sandbox/links.ts";
import { readFiles } from "../sandbox/scan.ts";
import type { CommandResult } from "../sandbox/shell.ts";
import { type CommandCheck, TEST_FILES } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import { JEST_HOOK_FILES, jestHookVariables } from "./jest_junit.ts";
import type { Finding, Submission } from "./submission.ts";
import { TestNames } from "./test_names.ts";
import { parseReport, type TestOutcome } from "./test_reports.ts";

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
  const { outcomes, fault, output } = await runSuite(check, task, submission);
  const tests = new TestNames(outcomes);
  const faults = check.tests.flatMap((name) => {
    const found = tests.worst(name);
    if (!found) return [`${name} is not in the report`];
    if (found.status === "passed") return [];
    const reason = found.message && `: ${brief(found.message, 160)}`;
    return [`${name} ${found.status === "skipped" ? "was skipped" : "failed"}${reason}`];
  });
  if (!fault && faults.length === 0) {
    return { passed: true, evidence: `${check.tests.length} of ${check.tests.length} tests` };
  }
  const tally = `${check.tests.length - faults.length} of ${check.tests.length} tests`;
  return { passed: false, evidence: fault ?? [tally, ...faults.slice(0, 3)].join("; "), output };
}

/** Runs the command on a fresh copy of the files, and reads its report. */
export async function runSuite(
  check: Omit<CommandCheck, "tests">,
  task: Pick<Task, "workspace" | "environment">,
  { files, sandboxes, signal }: Submission,
): Promise<{ outcomes: TestOutcome[]; fault?: string; output: string }> {
  const shell = await sandboxes.shell(task.environment as Environment);
  const graded = restored(files, { check, original: task.workspace });
  const [result, reports] = await sandboxes.withFolder(
    graded,
    (workspace) =>
      sandboxes.withFolder(JEST_HOOK_FILES, async (folder): Promise<[CommandResult, Files]> => {
        await makeLinks(graded, { workspace, shell, sandboxes, signal });
        const mounts = [{ source: folder, target: "/report", writable: true }];
        const result = await shell({
          script: check.command,
          workspace,
          mounts,
          env: { REPORT: "/report/report", ...jestHookVariables("/report") },
          seconds: check.timeout,
        }, signal);
        const isReport = (path: string): boolean => matchesGlob(path, check.report ?? ["report"]);
        return [result, readFiles(check.report ? workspace : folder, isReport)];
      }),
  );
  const output = result.output.slice(-3000);
  const failed = (fault: string): { outcomes: []; fault: string; output: string } => ({ outcomes: [], fault, output });
  if (result.stopped) return failed(result.stopped);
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
function restored(files: Files, { check, original }: { check: Omit<CommandCheck, "tests">; original: Files }): Files {
  const guarded = (path: string): boolean =>
    !path.startsWith("hidden/") && matchesGlob(path, [...RESTORED, ...check.restore]) && !matchesGlob(path, check.keep);
  const merged = overlay(
    new Map([...files].filter(([path]) => !guarded(path))),
    new Map([...original].filter(([path]) => guarded(path))),
  );
  return new Map([...merged].filter(([path]) => !matchesGlob(path, check.report ?? [])));
}
