/**
 * Runs a check's command with canaries, to show that its tests could have failed in that very run.
 *
 * We cannot know what every command does with an added test. So when a run is not a clear pass, a control run on the
 * task's own files shows what to expect. The agent's work has no part in that run.
 */
import type { Files } from "../../sandbox/files.ts";
import type { CommandCheck } from "../../task/schema.ts";
import { TestNames } from "../test_names.ts";
import type { TestOutcome } from "../test_outcome.ts";
import type { SuiteResult } from "../test_reports.ts";
import { type Canary, plantCanaries, type TestCommand } from "./plant.ts";

export interface Suite {
  readonly check: CommandCheck;
  run(command: TestCommand): Promise<SuiteResult>;
  isOwn(path: string): boolean;
  /** The files with the reference solution, or the starting files if there is none. */
  referenceFiles(): Files;
}

export interface GuardedResult extends SuiteResult {
  /** Why its passes cannot be believed. */
  readonly doubt?: string;
  /**
   * Canaries were added, but this command does not work with them. It may need the runner to exit with 0, test the text of
   * the test files, or filter names in a config file or by Go's `-run`.
   */
  readonly unguarded?: boolean;
}

interface CanaryRun extends SuiteResult {
  /** Each canary's status, by its id. */
  readonly statuses: ReadonlyMap<string, TestOutcome["status"] | "missing">;
  /** The canaries that failed in a process that also ran a required test. */
  readonly guards: readonly string[];
}

interface Control extends Pick<CanaryRun, "statuses" | "guards"> {
  /** Canaries are known to leave the required tests' results as they are. */
  readonly harmless: boolean;
  /** Canaries reach the report, though we do not know which of them will. */
  readonly expectsOne: boolean;
}

const PASSED = "a test that was added in order to fail was reported as passed. " +
  "The code has changed the assertions, the runner or the report";
const MISSING = "a test that was added in order to fail was not run. The code has changed the runner or the report";

const controls = new WeakMap<CommandCheck, Control>();

export async function runGuarded(files: Files, suite: Suite): Promise<GuardedResult> {
  const run = await runWithCanaries(files, suite);
  const passed = requiredStatuses(run, suite).every((status) => status === "passed");
  if (run.statuses.size === 0 || (passed && [...run.statuses.values()].every((status) => status === "failed"))) {
    return run;
  }
  const control = controls.get(suite.check) ?? await runControl(suite);
  if (passed) return { ...run, unguarded: !hasFailedCanary(run), ...findDoubt(run, control) };
  if (control.harmless && !mayHaveStoppedAtCanary(run)) return run;
  const plain = await suite.run({ script: suite.check.command, files });
  return { ...plain, unguarded: true, ...hasPassedCanary(run, control) && { doubt: PASSED } };
}

function findDoubt(run: CanaryRun, control: Control): { doubt?: string } {
  if (hasPassedCanary(run, control)) return { doubt: PASSED };
  const lacksGuard = control.guards.some((id) => run.statuses.has(id) && run.statuses.get(id) !== "failed");
  return lacksGuard || (control.expectsOne && !hasFailedCanary(run)) ? { doubt: MISSING } : {};
}

/** A project's own set-up may replace an assertion. Its canary then passes in the control run too. */
function hasPassedCanary(run: CanaryRun, control: Control): boolean {
  return [...run.statuses].some(([id, status]) => status === "passed" && control.statuses.get(id) !== "passed");
}

function hasFailedCanary({ statuses }: CanaryRun): boolean {
  return [...statuses.values()].includes("failed");
}

/** Parallel workers that stop at the first failure do so at a different place each time. */
function mayHaveStoppedAtCanary(run: CanaryRun): boolean {
  return hasFailedCanary(run) && run.outcomes.every(({ status }) => status !== "failed");
}

async function runControl(suite: Suite): Promise<Control> {
  const files = suite.referenceFiles();
  const run = await runWithCanaries(files, suite);
  const required = requiredStatuses(run, suite);
  let harmless = required.every((status) => status === "passed");
  if (!harmless && !required.includes(undefined)) {
    const plain = requiredStatuses(await suite.run({ script: suite.check.command, files }), suite);
    harmless = plain.every((status, index) => status === required[index]);
  }
  // Starting files may lack what the tests import, and then no canary is reached.
  const nothingLoads = !run.fault && required.every((status) => status === undefined);
  const alone = nothingLoads ? await runWithCanaries(files, suite, { alone: true }) : undefined;
  const expectsOne = alone !== undefined && hasFailedCanary(alone);
  const control = { statuses: alone?.statuses ?? run.statuses, guards: run.guards, harmless, expectsOne };
  // A run that was out of time may only have met a busy machine.
  if (!run.stopped) controls.set(suite.check, control);
  return control;
}

/** The result has none of the canaries among its outcomes. */
async function runWithCanaries(files: Files, suite: Suite, { alone = false } = {}): Promise<CanaryRun> {
  const planted = plantCanaries(files, { ...suite, alone });
  const result = await suite.run(planted);
  const tests = new TestNames(result.outcomes);
  const required = new Set(suite.check.tests.flatMap((name) => tests.all(name)));
  const statuses = new Map(planted.canaries.map(({ id }) => [id, "missing" as TestOutcome["status"] | "missing"]));
  const guards = new Set<string>();
  const outcomes: TestOutcome[] = [];
  let followsRequired = false;
  for (const outcome of result.outcomes) {
    const canary = findCanary(outcome, planted.canaries);
    if (!canary) {
      outcomes.push(outcome);
      followsRequired ||= required.has(outcome);
      continue;
    }
    // A canary may be several tests, and each must fail.
    if (["missing", "failed"].includes(statuses.get(canary.id)!)) statuses.set(canary.id, outcome.status);
    if (followsRequired || canary.scope !== "file") guards.add(canary.id);
    followsRequired = false;
  }
  return { ...result, outcomes, statuses, guards: [...guards].filter((id) => statuses.get(id) === "failed") };
}

function findCanary({ names }: TestOutcome, canaries: readonly Canary[]): Canary | undefined {
  return canaries.find(({ name }) => names[0]?.includes(name));
}

function requiredStatuses({ outcomes }: SuiteResult, { check }: Suite): (TestOutcome["status"] | undefined)[] {
  const tests = new TestNames(outcomes);
  return check.tests.map((name) => tests.worst(name)?.status);
}
