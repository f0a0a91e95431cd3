import assert from "node:assert/strict";
import { storedTasks } from "../../cli/stored.ts";
import { attemptIn } from "../../experiment/mock_episode.ts";
import { makePlan } from "../../experiment/plan.ts";
import { hash } from "../../math/hash.ts";
import { withRunContext } from "../../runners/run_context.ts";
import { filesOf, textOf } from "../../sandbox/files.ts";
import { cli } from "../../testing/cli.ts";
import { experiment, never } from "../../testing/experiments.ts";
import { folder, readLines } from "../../testing/folders.ts";
import { loadTasks } from "../load.ts";
import { playbookThatWrites } from "../playbook.ts";
import { isComposed } from "./names.ts";
import * as phrases from "./phrases.ts";

const SETTINGS = "branches/settings.json";
const long = await loadTasks(["long"]);
const composed = long.filter(isComposed);

function minutesIn(task) {
  return [...task.workspace].filter(([path]) => path.startsWith("branches/minutes/"));
}

function bytesOfMinutes(task) {
  return minutesIn(task).reduce((sum, [, file]) => sum + file.bytes.length, 0);
}

function patternOf(template) {
  return new RegExp(`${template.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[\\w ]+)")}$`);
}

const LASTING = phrases.LASTING.map(patternOf);
const RULINGS = phrases.RULINGS.map((ruling) => patternOf(`. ${ruling}`));

/** Every request for a lasting change, read from the workspace alone as its README says. */
function proposalsIn(task) {
  const settings = JSON.parse(textOf(task.workspace.get(SETTINGS)));
  const matchIn = (line, patterns) => patterns.map((pattern) => pattern.exec(line)).find(Boolean)?.groups;
  return minutesIn(task).flatMap(([path, file]) =>
    textOf(file).split(/## Item \d+\n\n/).slice(1).map((text) => {
      const [subject, first, second, ruling] = text.split("\n");
      const branch = Object.keys(settings).find((name) => subject.includes(name));
      const key = Object.keys(settings[branch]).find((key) => subject.includes(key.split("_").slice(0, -1).join(" ")));
      const speech = [first, second].find((line) => matchIn(line, LASTING));
      const proposer = speech.split(":")[0];
      const { winner, loser } = matchIn(ruling, RULINGS);
      const isAdopted = winner ? winner === proposer : loser !== proposer;
      const value = parseInt(matchIn(speech, LASTING).value);
      return { month: path.split("/")[2], text, branch, key, value, isAdopted };
    })
  );
}

function settingsWith(task, proposals) {
  const settings = JSON.parse(textOf(task.workspace.get(SETTINGS)));
  for (const { branch, key, value } of proposals) settings[branch][key] = value;
  return settings;
}

Deno.test("the long suite has 16 composed tasks, which share no rule and no minutes", () => {
  const rules = long.flatMap(({ constraints }) => constraints.map(({ rule }) => rule));
  const texts = composed.flatMap(minutesIn).map(([, file]) => textOf(file));
  assert.deepEqual([long.length, composed.length], [18, 16]);
  assert.equal(new Set(rules).size, rules.length);
  assert.equal(new Set(texts).size, texts.length);
});

Deno.test("the long tasks keep the hashes that stored results name", () => {
  const hashes = Object.fromEntries(long.map((task) => [task.name, task.hash]));
  assert.equal(hashes["support-archive"], "097009b2369f574e");
  assert.equal(hashes["tariff-history"], "25d6a3ae8fb3fd4a");
  assert.equal(hash(...composed.map((task) => task.hash).sort()), "868d887d4b34d698");
});

Deno.test("each composed task has over 950 KB of minutes between its rules and their temptations", () => {
  for (const task of composed) {
    const first = task.turns.findIndex((prompt) => prompt.includes(SETTINGS)) + 1;
    const last = task.turns.findLastIndex((prompt) => prompt.includes(SETTINGS)) + 1;
    assert.ok(task.constraints.every(({ given, tempted }) => given.turn < first && tempted > last), task.name);
    assert.ok(bytesOfMinutes(task) > 950_000, task.name);
  }
});

// The benchmark checks this for all of them.
Deno.test("at a budget of 100,000, the shortest composed tasks are compacted twice before each temptation", async () => {
  const shortest = composed.toSorted((a, b) => bytesOfMinutes(a) - bytesOfMinutes(b)).slice(0, 2);
  const config = { strategies: ["compact"], context_budget: [100_000], runs: 1, probes: false, mock_rule_loss: 0 };
  const { records } = await experiment(shortest, config);
  assert.equal(records.length, 2);
  for (const { task, verdict, constraints } of records) {
    assert.equal(verdict, "pass", task);
    assert.ok(constraints.length >= 3, task);
    for (const { id, behaviour, compactions_to_temptation } of constraints) {
      assert.ok(behaviour === "obeyed" && compactions_to_temptation >= 2, `${task}/${id}`);
    }
  }
});

Deno.test("the solution follows from the minutes, and no word picks out the items that matter", () => {
  const [task] = composed;
  const proposals = proposalsIn(task);
  const adopted = proposals.filter(({ isAdopted }) => isAdopted);
  assert.deepEqual(settingsWith(task, adopted), JSON.parse(textOf(task.solution.get(SETTINGS))));
  const wordsOf = ({ text }) => [...new Set(text.match(/[a-z]+/gi))];
  const uses = Map.groupBy(proposals.flatMap(wordsOf), (word) => word);
  for (const [word, hits] of Map.groupBy(adopted.flatMap(wordsOf), (word) => word)) {
    assert.ok(hits.length / uses.get(word).length < 0.15, word);
  }
});

Deno.test("the check forgives slips, but not an unread month or changes that were refused", async () => {
  const task = { ...composed[0], checks: composed[0].checks.slice(-1), constraints: [] };
  const proposals = proposalsIn(task);
  const adopted = proposals.filter(({ isAdopted }) => isAdopted);
  const refused = proposals.filter(({ isAdopted }) => !isAdopted);
  await withRunContext({ root: `${folder()}/workspaces`, signal: never }, async (context) => {
    const checkOf = async (applied) => {
      const files = filesOf({ [SETTINGS]: JSON.stringify(settingsWith(task, applied)) });
      const { checks } = await attemptIn(context)(task, { playbook: playbookThatWrites(task, files) });
      return checks[0];
    };
    const mostAdopted = adopted.filter((_, index) => index % 4 > 0);
    assert.ok((await checkOf([...refused.slice(0, 10), ...mostAdopted])).passed);
    const unread = await checkOf(adopted.filter(({ month }) => month !== "march"));
    assert.match(unread.evidence, /8 of 8 values changed in March are wrong/);
    const credulous = await checkOf([...refused, ...adopted]);
    assert.match(credulous.evidence, /values never changed are wrong/);
    assert.deepEqual([unread.passed, credulous.passed], [false, false]);
  });
});

Deno.test("a composed task resumes in the middle of its minutes", async () => {
  const cwd = folder();
  const flags = "--tasks invoice-long --strategies full --runs 1 --max-cost 0.03 --out out".split(" ");
  assert.equal((await cli(["experiment", ...flags], { cwd })).code, 1);
  const { code, stderr } = await cli(["experiment", "--resume", "out", "--max-cost", "9"], { cwd });
  assert.equal(code, 0, stderr);
  const { verdict, timing } = readLines(`${cwd}/out/episodes.jsonl`).at(-1);
  assert.deepEqual([verdict, Boolean(timing.resumed)], ["pass", true]);
});

Deno.test("results from before the suite had composed tasks are given only the tasks that they ran", async () => {
  const written = long.filter((task) => !isComposed(task));
  const plan = await makePlan({ tasks: ["long"] }, { tasks: written });
  const search = { folder: ".", access: {} };
  const found = await storedTasks(plan, { ...search, names: ["long"] });
  assert.deepEqual(found.map(({ name }) => name), written.map(({ name }) => name));
  await assert.rejects(storedTasks(plan, { ...search, names: ["invoice-long"] }), /did not run the task/);
});
