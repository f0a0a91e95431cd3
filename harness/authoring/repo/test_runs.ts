/** Runs a draft's tests before and after its change, exactly as grading will, to learn which of them can grade it. */
import { runSuite } from "../../grading/check_command.ts";
import { TestNames } from "../../grading/test_names.ts";
import { UsageError } from "../../input/errors.ts";
import type { RunContext } from "../../runners/run_context.ts";
import { type Files, into } from "../../sandbox/files.ts";
import type { CommandCheck } from "../../task/schema.ts";
import type { Task } from "../../task/task.ts";
import { brief } from "../../text/shorten.ts";
import { withoutColours } from "../../text/terminal_output.ts";
import { pathsOf, withEdits } from "./change.ts";
import { type Draft, folderOf, suitesOf, taskIn } from "./draft.ts";
import { spoiltCodeSnapshots } from "./snapshots.ts";
import { symptomsOf } from "./symptoms.ts";
import {
  generatedNames,
  isDated,
  isInSource,
  isOverLimit,
  type Reason,
  REASONS,
  timedOutTests,
} from "./unfair_tests.ts";
import type { UnreliableTests } from "./unreliable_tests.ts";

interface TestRun {
  readonly report: TestNames;
  /** Why there is no report, if there is none. */
  readonly fault: string | undefined;
  readonly output: string;
}

interface RunOptions {
  readonly solved: boolean;
  readonly suite?: "existing" | "hidden";
  /** Test files to use in place of the real ones. */
  readonly replaced?: Files;
}

/** What two runs before the change and two after it show. */
export interface TestLists {
  /** They pass after the change. */
  readonly passing: readonly string[];
  /** Those of them that fail before it. */
  readonly goals: readonly string[];
  /** A right fix could fail these, so they are in neither list. */
  readonly leftOut: ReadonlyMap<string, Reason>;
  /** They pass after the change in the form that they have before it, so the agent may run them. */
  readonly existing: readonly string[];
  readonly hints: Hints;
}

/** What the runs show that a prompt should say. */
export interface Hints {
  /** How a few of the hidden tests fail before the change. */
  readonly symptoms: readonly string[];
  /** The existing tests that expect the old behaviour. */
  readonly outdated: readonly string[];
}

const MISSING = /ModuleNotFoundError|No module named|Cannot find (module|package)|: (command )?not found/;
const ERROR_LINE =
  /^.*(\b\w*(Error|Exception|Warning)( \[\w+\])?:|\berror:|: (command )?not found|No module named).*$/m;

/** Throws if the change has no test to grade it by. */
export function testListsOf(draft: Draft, context: RunContext, unreliable?: UnreliableTests): Promise<TestLists> {
  return new TestRuns(draft, context, unreliable).lists();
}

class TestRuns {
  readonly #task: Task;
  readonly #leftOut = new Map<string, Reason>();

  constructor(readonly draft: Draft, readonly context: RunContext, readonly unreliable: UnreliableTests | undefined) {
    const { existing, hidden = existing } = suitesOf(draft);
    const checks = [{ ...existing, name: "existing" }, { ...hidden, name: "hidden" }];
    const spec = { prompt: "None yet.", checks: checks.map((check) => ({ ...check, tests: ["unknown"] })) };
    this.#task = taskIn(folderOf(draft, spec), draft);
  }

  async lists(): Promise<TestLists> {
    const { change } = this.draft;
    const after = await this.#required({ solved: true });
    this.unreliable?.add(timedOutTests(after.report));
    const before = await this.#run({ solved: false });
    // A change that only has failing tests to show is graded by those.
    const hasSolution = pathsOf(change.solution).length > 0;
    const candidates = namesIn(after, hasSolution ? ["passed"] : ["passed", "failed"]);
    if (candidates.every((name) => passes(before, name))) throw new UsageError(whyNoGoal(after, { hasSolution }));

    this.#leaveOut(candidates.filter((name) => isInSource(name, change)), "inSource");
    this.#leaveOut(candidates.filter((name) => isDated(name)), "dated");
    this.#leaveOut(candidates.filter((name) => this.unreliable?.has(name)), "elsewhere");
    const fair = (): string[] => candidates.filter((name) => !this.#leftOut.has(name));
    const failing = (): string[] => fair().filter((name) => !passes(before, name));
    const requireGoal = (): void => {
      if (failing().length === 0) throw this.#noFairGoal(candidates.filter((name) => !passes(before, name)));
    };
    requireGoal();

    const spoilt = spoiltCodeSnapshots(change);
    if (spoilt.size > 0) {
      const run = await this.#run({ solved: true, replaced: spoilt });
      this.#leaveOut(candidates.filter((name) => passes(after, name) && !passes(run, name)), "codeSnapshot");
      requireGoal();
    }

    const afterAgain = await this.#required({ solved: true });
    const beforeAgain = await this.#run({ solved: false });
    const varies = (name: string): boolean =>
      passes(after, name) !== passes(afterAgain, name) || passes(before, name) !== passes(beforeAgain, name);
    const varying = [...new Set([...candidates, ...namesIn(afterAgain, ["passed"])])].filter(varies);
    // One run that broke down, as at the limit of time, says nothing about its tests at other commits.
    const isWhole = (run: TestRun): boolean => run.report.outcomes.length > 0;
    if (isWhole(before) === isWhole(beforeAgain)) this.unreliable?.add(varying);
    this.#leaveOut(varying, "varying");
    this.#leaveOut([...generatedNames(candidates, before.report)], "generated");
    requireGoal();

    const goals = failing();
    const leftOut = this.#leftOut;
    if (!suitesOf(this.draft).hidden) {
      return { passing: fair(), goals, leftOut, existing: fair(), hints: { symptoms: [], outdated: [] } };
    }
    const old = await this.#run({ solved: true, suite: "existing" });
    const outdated = namesIn(old, ["failed"]).filter((name) => after.report.worst(name)?.status !== "failed");
    // The new form of such a test asks for nothing new, and may leave room for the real fix only.
    const loosened = outdated.filter((name) => passes(before, name) && passes(after, name));
    this.#leaveOut(loosened, "loosened");
    this.unreliable?.add(loosened.filter((name) => isOverLimit(name, old.report)));
    const hints = { symptoms: symptomsOf(goals, before.report), outdated };
    return { passing: fair(), goals, leftOut, existing: fair().filter((name) => passes(old, name)), hints };
  }

  #leaveOut(names: readonly string[], reason: Reason): void {
    for (const name of names) if (!this.#leftOut.has(name)) this.#leftOut.set(name, reason);
  }

  #noFairGoal(goals: readonly string[]): UsageError {
    const reasons = new Set(goals.map((name) => REASONS[this.#leftOut.get(name)!]));
    return new UsageError(
      `No fair test grades it: ${[...reasons].join(", or ")}. They are: ${
        brief(goals.join(", "))
      }\nChoose another commit`,
    );
  }

  async #required(state: { solved: boolean }): Promise<TestRun> {
    const run = await this.#run(state);
    if (run.report.outcomes.length > 0) return run;
    const printed = errorIn(run.output) ?? brief(run.output.slice(-300), 300);
    const cause = run.fault?.replace(/(exited with \d+):.*/, "$1") ?? "its report names no test";
    const advice = MISSING.test(printed)
      ? "Give a --setup that installs what is missing"
      : "If that is wrong, give --test";
    throw new UsageError(
      `No test ran: ${cause}. ${printed ? `It printed: ${printed}` : "It printed nothing."}\n` +
        `The command was: ${this.draft.project.test}\n${advice}`,
    );
  }

  async #run({ solved, suite = "hidden", replaced = new Map() }: RunOptions): Promise<TestRun> {
    // Grading takes the tests from the task's starting files and from hidden/.
    const hiddenToo = [...into(replaced, "hidden")].filter(([path]) => this.#task.hidden.has(path));
    const task = {
      ...this.#task,
      workspace: new Map([...this.#task.workspace, ...replaced]),
      hidden: new Map([...this.#task.hidden, ...hiddenToo]),
    };
    const work = solved ? withEdits(task.workspace, this.draft.change.solution) : task.workspace;
    const files = suite === "hidden" ? new Map([...work, ...task.hidden]) : work;
    const check = task.checks.find(({ name }) => name === suite) as CommandCheck;
    const submission = { ...this.context, files, folder: () => "", answers: [] };
    const { outcomes, fault, output } = await runSuite(check, task, submission);
    this.context.signal.throwIfAborted();
    return { report: new TestNames(outcomes), fault, output };
  }
}

function passes({ report }: TestRun, name: string): boolean {
  return report.worst(name)?.status === "passed";
}

function namesIn({ report }: TestRun, statuses: readonly string[]): string[] {
  return report.distinct().filter((name) => statuses.includes(report.worst(name)!.status));
}

/** With its colon, so that it is the error and not pytest's heading above it. */
function errorIn(output: string): string | undefined {
  const line = ERROR_LINE.exec(withoutColours(output))?.[0];
  return line && brief(line.replace(/^E +/, ""));
}

function whyNoGoal(after: TestRun, { hasSolution }: { hasSolution: boolean }): string {
  const [passed, failed, skipped] = ["passed", "failed", "skipped"].map((status) => namesIn(after, [status]));
  if (!hasSolution) {
    return `All ${passed!.length} tests already pass, so the task would pass untouched.\n` +
      "Name a commit that fixed something with --fix, or commit a failing test";
  }
  const others = skipped!.length > 0 ? `, and ${skipped!.length} are skipped` : "";
  const none = `No test fails before it and passes after it: ${passed!.length} pass both times${others}.`;
  if (failed!.length === 0) return `${none}\nChoose a commit that brings a test for what it changes`;
  const { message } = after.report.worst(failed![0]!)!;
  const cause = ERROR_LINE.test(message) ? brief(message) : errorIn(after.output) ?? brief(message);
  const advice = MISSING.test(cause) ? "Give a --setup that installs what is missing" : "Choose another commit";
  return `${none} ${failed!.length} still fail after it, such as ${failed![0]}${cause && `: ${cause}`}\n${advice}`;
}
