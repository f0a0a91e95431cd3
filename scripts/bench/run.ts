/** docs/findings.md has the results. Name some of `PARTS` to run only those. Exits with 1 if a target is missed. */
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { pick } from "../../harness/input/errors.ts";
import { readResults } from "../../harness/results/read.ts";
import { filesOf, writeFiles } from "../../harness/sandbox/files.ts";
import { isComposed } from "../../harness/task/composed/names.ts";
import { ROOT } from "../../harness/testing/cli.ts";
import { run } from "../programs.ts";
import { budgets } from "./budgets.ts";
import { gateway } from "./gateway.ts";
import { logs } from "./logs.ts";
import { type Cost, harnesslab, measure, medians, show, target } from "./measure.ts";
import { protect } from "./protect.ts";
import { logPage, report, timeReport } from "./report.ts";
import { ANSWER, stub } from "./stub.ts";

const CONCURRENCY = 16;
const ROUNDS = 5;
const PYTHON = Deno.env.get("HARNESSLAB_BENCH_PYTHON") ?? "python3";
const cwd = Deno.makeTempDirSync({ prefix: "harnesslab-bench-" });
let folders = 0;

/** Runs an experiment, and checks that it was all done and reported. */
async function experiment(episodes: number, ...flags: string[]): Promise<Cost & { out: string; passed: number }> {
  const out = join(cwd, `out${++folders}`);
  const cost = await measure(harnesslab("experiment", ...flags, "--out", out), cwd);
  const { finished, arms } = JSON.parse(Deno.readTextFileSync(join(out, "summary.json")));
  assert.ok(finished === episodes && Deno.statSync(join(out, "report.html")).isFile);
  return { ...cost, out, passed: arms[0].passed };
}

/** Returns the bytes of one episode's trace. */
async function overhead({ episodes, steps }: { episodes: number; steps: number }): Promise<number> {
  const task = join(cwd, `read${steps}`);
  const text = (file: number): string =>
    Array.from({ length: 64 }, (_, line) => `${`const value_${file}_${line} = "${crypto.randomUUID()}";`.padEnd(63)}\n`)
      .join("");
  writeFiles(
    task,
    filesOf({
      "task.yaml": `prompt: Read the files.\nchecks: [{ name: answered, answer: ${ANSWER} }]\n`,
      ...Object.fromEntries(Array.from({ length: steps }, (_, file) => [`workspace/${file}.txt`, text(file)])),
    }),
  );
  await using model = stub(steps);
  const counted = (work: () => Promise<Cost>) => async (): Promise<Cost> => {
    const cost = await work();
    assert.equal(model.take(), episodes * (steps + 1));
    return cost;
  };
  const args = [model.url, join(task, "workspace"), `${episodes}`, `${CONCURRENCY}`];
  let trace = 0;
  const contestants = [
    counted(() =>
      measure(
        [Deno.execPath(), "run", "-RNE", "--config", `${ROOT}deno.json`, `${ROOT}scripts/bench/bare.ts`, ...args],
        cwd,
      )
    ),
    counted(async () => {
      const flags = `--backend custom --model stub --base-url ${model.url} --strategies full --runs ${episodes} ` +
        `--max-steps ${steps + 1} --concurrency ${CONCURRENCY}`;
      const result = await experiment(episodes, ...flags.split(" "), "--tasks", task);
      assert.equal(result.passed, episodes);
      trace = Deno.statSync(join(result.out, `traces/read${steps}.full.1.jsonl`)).size;
      return result;
    }),
  ];
  // The first round fills Deno's caches.
  await medians(contestants, 1);
  const [bare, ours] = await medians(contestants, ROUNDS) as [Cost, Cost];
  const peer = await run(PYTHON, ["-c", "import inspect_ai, openai; print(inspect_ai.__version__)"]).catch(() =>
    undefined
  );
  const inspect = peer?.ok
    ? await counted(() => measure([PYTHON, `${ROOT}scripts/bench/with_inspect.py`, ...args, ANSWER], cwd))()
    : undefined;

  show(`${episodes} × ${steps} steps`, { "bare loop": bare, harnesslab: ours, [`Inspect ${peer?.log}`]: inspect });
  target("CPU ÷ the bare loop's", ours.cpu / bare.cpu, 2.2);
  if (episodes > 1) target("MiB", ours.mib, 250);
  if (episodes > 1 && inspect) target("CPU ÷ Inspect's", ours.cpu / inspect.cpu, 1 / 12);
  if (!inspect) console.log(`Inspect was not run: ${PYTHON} lacks inspect-ai or openai.`);
  return trace;
}

const PARTS: Readonly<Record<string, () => Promise<void>>> = {
  async overhead() {
    const short = await overhead({ episodes: 100, steps: 20 });
    const long = await overhead({ episodes: 1, steps: 200 });
    target("Trace at 200 steps ÷ at 20", long / short, 10.5);
  },
  async help() {
    Deno.writeTextFileSync(join(cwd, "line.ts"), 'console.log("Hello");');
    const direct = (...args: string[]) => () => measure([Deno.execPath(), "run", ...args], cwd);
    const [line, help, task] = await medians([
      direct("line.ts"),
      direct("--config", `${ROOT}deno.json`, `${ROOT}run_experiment.ts`, "--help"),
      () => measure(harnesslab("--help"), cwd),
    ], 31) as [Cost, Cost, Cost];
    show("--help", { "a one-line script": line, "deno run": help, "deno task": task });
    target("Time under deno run ÷ the script's", help.seconds / line.seconds, 3);
  },
  async default() {
    const [cost] = await medians([() => experiment(144)], 3) as [Cost];
    show("The default mock run", { "144 episodes": cost });
    target("Seconds", cost.seconds, 10);
  },
  async long() {
    const flags = "--tasks long --context-budget 100000 --strategies full,compact --runs 1".split(" ");
    const cost = await experiment(36, ...flags);
    const { plan, records } = readResults(cost.out);
    const composed = plan.tasks.filter(isComposed).map(({ name }) => name);
    const compacted = records.filter(({ task, arm }) => arm === "compact" && composed.includes(task));
    const rules = compacted.flatMap(({ constraints }) => constraints);
    assert.equal(compacted.length, 16);
    assert.ok(rules.every(({ compactions_to_temptation: count }) => count !== null && count >= 2));
    show("The long suite at full size", { "36 episodes": cost });
    target("Seconds", cost.seconds, 120);
    target("MiB", cost.mib, 500);
  },
  budgets: () => budgets(cwd),
  async memory() {
    const megabytes = (count: number): Uint8Array => new Uint8Array(randomBytes(count * 1e6));
    const check = "checks: [{ name: made, file: done.txt, equals: done }]\n";
    const rewrite = "      - { run_command: { command: head -c 30000000 /dev/urandom > big.bin } }\n";
    const finish = "      - { write_file: { path: done.txt, content: done } }\n";
    writeFiles(
      join(cwd, "rewriting"),
      filesOf({
        "task.yaml": `sandbox: system\nprompt: Rewrite it.\n${check}`,
        "playbook.yaml": `turns:\n  - answer: Done.\n    steps:\n${rewrite.repeat(30)}${finish}`,
      }),
    );
    for (let number = 0; number < 100; number++) {
      const task = join(cwd, "large", `task${number}`);
      writeFiles(task, filesOf({ "task.yaml": `prompt: Finish.\n${check}`, "solution/done.txt": "done" }));
      // Half of the tasks have one large file, and half have many small ones.
      const parts = number % 2 === 0 ? 1 : 200;
      const files = Array.from(
        { length: parts },
        (_, part) => [`workspace/${part}.bin`, { bytes: megabytes(20 / parts), executable: false }] as const,
      );
      writeFiles(task, new Map(files));
    }
    const once = ["--strategies", "full", "--runs", "1", "--tasks"];
    const rewriting = await experiment(1, ...once, "rewriting");
    const large = await experiment(100, ...once, "large");
    assert.deepEqual([rewriting.passed, large.passed], [1, 100]);
    show("Large files", { "30 MB, rewritten 30 times": rewriting, "100 tasks of 20 MB": large });
    target("MiB for the rewrites", rewriting.mib, 400);
    target("MiB for the tasks", large.mib, 400);
  },
  async scale() {
    const costs: Record<string, Cost & { out: string }> = {};
    for (const episodes of [100, 1000, 10_000]) {
      const flags = [
        "--tasks",
        "assistant",
        "--tags",
        "smoke",
        "--strategies",
        "full,buddy",
        "--runs",
        `${episodes / 10}`,
      ];
      costs[episodes] = await experiment(episodes, ...flags);
    }
    show("Mock episodes", costs);
    await timeReport(costs[10_000]!.out, { count: 10_000, noun: "episode" });
    for (const [few, many] of [[100, 1000], [1000, 10_000]] as const) {
      target(`Time for ${many} ÷ for ${few}`, costs[many]!.seconds / costs[few]!.seconds, 11);
      target(`Memory for ${many} ÷ for ${few}`, costs[many]!.mib / costs[few]!.mib, 1.5);
    }
  },
  report: () => report(cwd),
  gateway: () => gateway(cwd),
  logs: () => logs(cwd),
  log_page: () => logPage(cwd),
  protect: () => protect(cwd),
};

try {
  for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await pick(PARTS, name, "part")();
} finally {
  Deno.removeSync(cwd, { recursive: true });
}
