/** Makes a task from a git repository, by running its tests in the sandbox to learn their names. */
import { relative, resolve } from "node:path";
import { stringify } from "yaml";
import { runSuite } from "../grading/check_command.ts";
import { TestNames } from "../grading/test_names.ts";
import { UsageError } from "../input/errors.ts";
import { prepareSandboxes, type RunContext } from "../runners/run_context.ts";
import { fileOf, type Files, filesOf, into, matchesGlob, overlay, sameBytes } from "../sandbox/files.ts";
import { commitId, filesAt, git } from "../task/git.ts";
import { nativeTask } from "../task/native.ts";
import { type CommandCheck, TEST_FILES } from "../task/schema.ts";
import { brief } from "../text/shorten.ts";

export interface RepoChoice {
  readonly repo: string;
  /** Where the task will be written. */
  readonly folder: string;
  readonly commit?: string | undefined;
  readonly fix?: string | undefined;
  readonly prompt?: string | undefined;
  readonly setup?: string | undefined;
  readonly test?: string | undefined;
  readonly image?: string | undefined;
}

const PYTEST = "python -m pytest -q -p no:cacheprovider --continue-on-collection-errors --junitxml=$REPORT";

/** The task's files, and what was found out, for the user to read. */
export async function taskFromRepo(
  choice: RepoChoice,
  context: RunContext,
): Promise<{ files: Files; notes: string[] }> {
  const { repo, fix } = choice;
  const commit = fix && !choice.commit ? await parentOf(repo, fix) : await commitId(repo, choice.commit ?? "HEAD");
  const base = await filesAt(repo, commit);
  const changed = [...fix ? await filesAt(repo, fix) : []].filter(([path, file]) => !sameBytes(file, base.get(path)));
  const hidden: Files = new Map(changed.filter(([path]) => matchesGlob(path, TEST_FILES)));
  const solution: Files = new Map(changed.filter(([path]) => !hidden.has(path)));
  const message = fix &&
    new TextDecoder().decode(
      await git(repo, ["log", "-1", "--no-show-signature", "--format=%B", await commitId(repo, fix)]),
    ).trim();

  const command = choice.test ?? PYTEST;
  const spec = {
    sandbox: choice.image ? "container" : "system",
    image: choice.image,
    from: { repo: relative(resolve(choice.folder), resolve(repo)) || ".", commit },
    setup: choice.setup ?? (choice.test ? undefined : pythonSetup(base)),
    prompt: choice.prompt ?? (message || "Some of the tests fail. Fix the code so that they all pass."),
  };
  const draft = { ...spec, checks: [{ name: "tests", command, tests: ["unknown"] }] };
  const task = nativeTask({ name: repo, folder: ".", files: filesOf({ "task.yaml": stringify(draft) }) }, { base });
  await prepareSandboxes([task], context);

  let output = "";
  const outcomesWith = async (...layers: Files[]): Promise<TestNames> => {
    const files = layers.reduce(overlay, base);
    const run = await runSuite(task.checks[0] as CommandCheck, { ...task, workspace: files }, {
      ...context,
      files,
      folder: () => "",
      answers: [],
    });
    if (run.outcomes.length === 0) {
      throw new UsageError(
        `Found no tests: ${run.fault ?? brief(run.output.slice(-300), 300)}\nCheck --test and --setup`,
      );
    }
    output = run.output;
    return new TestNames(run.outcomes);
  };
  const named = (report: TestNames, ...wanted: string[]): string[] =>
    report.distinct().filter((name) => wanted.includes(report.worst(name)!.status));
  const before = await outcomesWith(hidden);
  const tests = fix ? named(await outcomesWith(hidden, solution), "passed") : named(before, "passed", "failed");
  const goals = tests.filter((name) => before.worst(name)?.status !== "passed");
  if (goals.length === 0 && fix && before.outcomes.some(({ status }) => status === "failed")) {
    const cause = /^E +\w*Error.*/m.exec(output)?.[0] ?? output.slice(-200);
    throw new UsageError(
      `The tests that fail before ${fix} also fail after it: ${
        brief(cause)
      }\nIf a package is missing, give a --setup that installs it`,
    );
  }
  if (goals.length === 0) {
    throw new UsageError(
      fix
        ? `No test fails before ${fix} and passes after it, so the task would pass untouched.\nChoose a commit that brings a test, and check that --setup does not install a copy of the project`
        : `All ${tests.length} tests already pass, so the task would pass untouched.\nName a commit that fixed something with --fix, or commit a failing test`,
    );
  }

  const withOldTests = hidden.size > 0 ? await outcomesWith(solution) : undefined;
  const old = tests.filter((name) => withOldTests?.worst(name)?.status === "passed");
  const checks = hidden.size === 0 ? [{ name: "tests", visible: true, command, tests }] : [
    ...old.length > 0 ? [{ name: "existing tests", visible: true, command, tests: old }] : [],
    { name: "all tests", command: `cp -R hidden/. . && rm -r hidden && ${command}`, tests },
  ];
  const yaml = `# yaml-language-server: $schema=task.schema.json\n${stringify({ ...spec, checks }, { lineWidth: 0 })}`;
  return {
    files: new Map([["task.yaml", fileOf(yaml)], ...into(hidden, "hidden"), ...into(solution, "solution")]),
    notes: [
      `${tests.length} tests must pass, and ${goals.length} of them fail at the start: ${brief(goals.join(", "))}.`,
      ...choice.prompt ? [] : ["Read the prompt in task.yaml: it must tell the agent all that the tests require."],
    ],
  };
}

async function parentOf(repo: string, fix: string): Promise<string> {
  return await commitId(repo, `${await commitId(repo, fix)}^`).catch(() => {
    throw new UsageError(
      `${repo}: there is no commit before ${fix} to start from. Name a later --fix, or fetch more history`,
    );
  });
}

/** An editable install points at /workspace, so each test run imports the code that is being graded. */
function pythonSetup(files: Files): string[] {
  const lists = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"].filter((path) => files.has(path));
  const packaged = files.has("pyproject.toml") || files.has("setup.py");
  const wanted = ["pytest", ...lists.map((path) => `-r ${path}`), ...packaged ? ["-e '.[test,tests]'"] : []];
  return ["python3 -m venv /deps", `/deps/bin/pip install -q ${wanted.join(" ")}`];
}
