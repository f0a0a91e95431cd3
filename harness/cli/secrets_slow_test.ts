import assert from "node:assert/strict";
import { stringify } from "yaml";
import { readFolder, textOf } from "../sandbox/files.ts";
import { loadTasks } from "../task/load.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { ASK, doneTask } from "../testing/external_agents.ts";
import { folder, readLines } from "../testing/folders.ts";
import { addCommits, SHELL_TESTS } from "../testing/repositories.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { ORDINARY_FILES, SECRET_FILES } from "../testing/secrets.ts";
import { standIn } from "../testing/stand_in.ts";
import { inFolder } from "../testing/tasks.ts";

const system = { ignore: noBubblewrap() };
const ALL = { ...SECRET_FILES, ...ORDINARY_FILES };
const ONCE = ["--runs", "1", "--strategies", "full"];
const textIn = (files) => [...files.values()].map(textOf).join("\n");

async function succeeds(args, cwd) {
  const result = await cli(args, { cwd });
  assert.equal(result.code, 0, result.stderr + result.stdout);
  return result;
}

Deno.test("a task from a folder or from git starts without secret files, but for those that it lets in", async () => {
  const cwd = folder();
  addCommits(`${cwd}/repo`, [{ message: "Start", files: ALL, script: "ln -s prod.env settings" }]);
  const from = { repo: `${cwd}/repo`, commit: "HEAD" };
  const kept = async (spec, files = {}) => {
    const own = { ...inFolder("workspace", files), "solution/prod.env": "planted anew" };
    const [task] = await loadTasks([folder({ ...doneTask(spec), ...own })]);
    assert.equal(textIn(task.solution), "");
    assert.equal(textIn(task.workspace).match(/ordinary/g).length, 4);
    assert.equal(textOf(task.workspace.get(".npmrc")), "fund=false\n");
    return [...task.workspace].filter(([, file]) => textOf(file).includes("planted")).map(([path]) => path);
  };
  assert.deepEqual(await kept({ turns: ["Use process.env, as in .env.example and .env-local."] }, ALL), []);
  assert.deepEqual(await kept({ turns: ["Never read `.env`."] }, ALL), [".env"]);
  assert.deepEqual(await kept({ from, turns: ["Load .env."] }), []);
  assert.deepEqual(await kept({ from, allow_secrets: "keys/*" }), ["keys/deploy_key"]);
});

Deno.test(
  "system sandbox: mounts and an agent's files show no secret file, unless a flag lets it in",
  system,
  async () => {
    const places = ["data", "tools", "mine", "mine/node_modules/lib"];
    const cwd = folder({
      ...inFolder("sample", doneTask({ sandbox: "system", mounts: [{ from: "../data", to: "/data" }] })),
      ...Object.assign({}, ...places.map((place) => inFolder(place, ALL))),
      "data/values": "planted-6",
      "tools/open.env": "let in",
    });
    addCommits(`${cwd}/mine`, [{ message: "Start", script: "git remote add origin https://planted@example.com" }]);
    Deno.symlinkSync("values", `${cwd}/data/.env.local`);
    const agent = {
      command: `${ASK} ask hi >/dev/null; grep -rhaE 'plante[d]|ordinar[y]|let i[n]' /data /tools /agent /deps
      git -C /agent log -p 2>&1 | grep 'plante[d]'; true`,
      setup: "cp /agent/.npmrc /deps",
      files: "./mine",
      mounts: [{ from: "./tools", to: "/tools" }],
    };
    Deno.writeTextFileSync(`${cwd}/lab.yaml`, stringify({ tasks: "sample", runs: 1, arms: { mine: { agent } } }));
    const flags = ["--config", "lab.yaml", "--out", "o", "--allow-secrets", "tools/open.env"];
    const { stderr } = await succeeds(["experiment", ...flags], cwd);
    const [{ trace }] = readLines(`${cwd}/o/episodes.jsonl`);
    const { stdout } = readLines(`${cwd}/o/${trace}`).find(({ type }) => type === "output");
    assert.doesNotMatch(textIn(readFolder(`${cwd}/o`)), /planted/);
    assert.deepEqual([stdout.match(/ordinary/g).length, stdout.includes("let in")], [16, true]);
    assert.match(stderr, /secret files: data\/\.aws\/credentials[^]*mine\/\.git,.*--allow-secrets/);
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${cwd}/o/experiment.json`)).settings.allow_secrets, [flags[5]]);
  },
);

/** A fix that also changes, adds and removes secret files, among the source and among the tests. */
const fix = (name) => ({
  message: `Give the value of ${name} as one, not as zero`,
  script: "rm -f prod.env",
  files: {
    [`src/${name}.sh`]: `${name}=1\n`,
    [`tests/${name}.sh`]: `. ./src/${name}.sh && test -f tests/fake.env\n`,
    ".env": `API_KEY="planted in ${name}"\n`,
    [`docs/${name}.env`]: `planted in the docs of ${name}\n`,
    [`tests/${name}.env`]: `API_KEY="planted in ${name}"\n`,
  },
});

Deno.test("system sandbox: init writes no secret file in any of its ways, and says so", system, async () => {
  const cwd = folder();
  const start = { message: "Start", files: { ...ALL, "tests/old.sh": "true\n", "tests/fake.env": "A=1\n" } };
  addCommits(`${cwd}/repo`, [start, fix("a"), fix("b")]);
  const git = (args) => sh(`git ${args}`, `${cwd}/repo`);
  const instance = {
    instance_id: "one",
    base_commit: git("rev-parse HEAD~").trim(),
    problem_statement: "Set b.",
    patch: git("diff HEAD~ -- . :!tests"),
    test_patch: git("diff HEAD~ -- tests"),
    FAIL_TO_PASS: ["tests/b.sh"],
    PASS_TO_PASS: [],
  };
  Deno.writeTextFileSync(`${cwd}/swe.jsonl`, JSON.stringify(instance));
  const init = ["--from-repo", "repo", "--test", SHELL_TESTS];
  const ways = { fix: "HEAD", mine: "1", chain: "2", "swe-bench": "swe.jsonl" };
  await Promise.all(
    Object.entries(ways).map(async ([way, value]) => {
      const { stderr } = await succeeds(
        ["init", way, ...init, `--${way}`, value, "--allow-secrets", "*/fake.env"],
        cwd,
      );
      const [task] = await loadTasks([`${cwd}/${way}`]);
      assert.doesNotMatch(textIn(readFolder(`${cwd}/${way}`)) + textIn(task.workspace), /planted/, way);
      assert.equal(textIn(task.workspace).match(/ordinary/g).length, 4);
      assert.equal(textOf(task.workspace.get(".npmrc")), "fund=false\n");
      assert.match(stderr, /secret files: \.aws\/credentials, \.env, .*--allow-secrets/);
    }),
  );
  const { code, stderr } = await cli(["init", "closed", ...init, "--fix", "HEAD"], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /secret files: /);
});

Deno.test(
  "system sandbox: a task that cannot pass without a secret file is refused before any call",
  system,
  async () => {
    await using server = standIn(() => new Response("", { status: 400 }));
    const checks = [{ name: "tests", command: SHELL_TESTS, tests: "tests/a.sh" }];
    const cwd = folder(inFolder("sample", {
      ...doneTask({ sandbox: "system", checks }),
      "workspace/.env": "A=1",
      "workspace/tests/a.sh": ". ./.env && test -f done.txt",
    }));
    const backend = ["--backend", "llamacpp", "--base-url", server.url, "--model", "m"];
    const { stderr } = await cli(["experiment", "--tasks", "sample", ...ONCE, ...backend], { cwd });
    assert.match(stderr, /without \.env, its reference fails[^]*allow_secrets/);
    assert.equal(server.requests.length, 0);
  },
);

Deno.test("results whose task had a secret file resume, replay and regrade, and no new experiment gets it", async () => {
  const cwd = folder();
  sh(`cp -R ${ROOT}harness/testing/version2/secret_task/. .`, cwd);
  assert.match((await succeeds(["replay", "o"], cwd)).stdout, /1 of 1 episode replayed/);
  const resumed = await succeeds(["experiment", "--resume", "o"], cwd);
  assert.match(resumed.stderr, /o gave the model the secret files of the task "sample": \.env/);
  assert.equal(readLines(`${cwd}/o/episodes.jsonl`).filter(({ verdict }) => verdict === "pass").length, 2);

  const fresh = await succeeds(["experiment", "--tasks", "sample", ...ONCE, "--out", "new"], cwd);
  assert.match(fresh.stderr, /"sample".*secret files: \.env\. .*allow_secrets/);
  assert.doesNotMatch(textIn(readFolder(`${cwd}/new`)), /planted/);
  const fork = ["fork", "o", "--episode", "sample.full.1", "--step", "0", "--runs", "1", "--out", "forked"];
  assert.match((await cli(fork, { cwd })).stderr, /To give such a file again/);

  const original = Deno.readTextFileSync(`${cwd}/sample/task.yaml`);
  Deno.writeTextFileSync(`${cwd}/sample/task.yaml`, original.replace("name: written", "name: renamed"));
  await Promise.all(["o", "new"].map((name) => succeeds(["regrade", name, "--out", `${name}2`], cwd)));
  Deno.writeTextFileSync(`${cwd}/sample/task.yaml`, `${original}allow_secrets: .env\n`);
  await succeeds([...fork], cwd);
});
