import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { statOf } from "../sandbox/files.ts";
import { loadTasks } from "../task/load.ts";
import { cli, finish, start } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { standIn } from "../testing/stand_in.ts";
import { COMMANDS } from "./flags.ts";
import { grantFlags } from "./grants.ts";

const ONCE = ["--runs", "1", "--strategies", "full"];

/** As "read /path", with `root` left out. The home folder is `root`/home. */
async function granted(root, ...args) {
  const variable = (name) => name === "HOME" ? `${root}/home` : undefined;
  const flags = await grantFlags(args, { cwd: `${root}/here`, variable });
  return flags.map((flag) => flag.replace(/^--allow-(\w+)=/, "$1 ").replace(root, "")).sort();
}

const USER_FILES = {
  "home/.ssh/id": "",
  "home/work/a/task.yaml": "",
  "home/work/diary/notes.txt": "",
  "suite/a/task.yaml": "",
  "suite/more/b/task.toml": "",
  "plugin/plugin.yaml": "",
  "other/agent/main.py": "",
  "other/AGENTS.md": "",
};

Deno.test("a launcher grants the typed paths and addresses, and no other flag's value", async () => {
  const all = (name) =>
    Object.entries(COMMANDS[name].flags).flatMap(([flag, { value }]) => [`--${flag}`, ...value ? [`/${flag}`] : []]);
  const root = folder({ "old/experiment.json": "{}" });
  const cases = [
    [["analyze", ...all("analyze"), "/logs"], ["read /logs", "read /out", "read /rules", "write /out"]],
    [["agent", ...all("agent"), "/etc"], ["read /config", "read /plugins"]],
    [["--tasks", "/a b/task.yaml, /c", "--pass-env", "TOKEN,*"], ["env TOKEN", "read /a b", "read /c"]],
    [["doctor", "--base-url=https://llm.example/v1"], ["net llm.example:443"]],
    [["doctor", "--base-url", "http://*.example"], []],
    [["record", "--", "program", "--out", "/x"], []],
    [["replay", "/r/traces/a.full.1.jsonl"], ["read /r"]],
    [["compare", "../old", "/s1,/s2"], ["read /old", "read /s1", "read /s2"]],
    [["report", "../old"], ["read /old", "write /old"]],
    [["report", "../old", "--csv", "../a.csv"], ["read /a.csv", "read /old", "write /a.csv"]],
    [["report", ".."], ["read "]],
    [["init", "/new", "--from-repo", "/repo"], ["read /new", "read /repo", "write /new"]],
    [["cache", "--text", "/a,/etc"], []],
  ];
  for (const [args, expected] of cases) assert.deepEqual(await granted(root, ...args), expected, args.join(" "));
});

Deno.test("a launcher grants protect no agent's credentials, and writes only with --global", async () => {
  const flags = (...args) => granted("/nowhere", "protect", ...args);
  assert.ok((await flags("--global")).includes("write /home/.codex/hooks.json"));
  assert.ok(!(await flags("--global")).some((flag) => / \/home(\/\.(codex|claude|qwen|pi\/agent))?$/.test(flag)));
  assert.ok(![...await flags(), ...await flags("--global", "--check")].some((flag) => flag.startsWith("write")));
});

Deno.test("a config gets its tasks and plugins, the files beside it, and addresses on the user's network", async () => {
  const config = `\ufeffTasks: ../suite\r
plugins: [../plugin/plugin.yaml]\r
out: ../other/results\r
arms:\r
  a: { Base-URL: "http://gpu.lan:8000/v1", workspace_files: { AGENTS.md: AGENTS.md } }\r
  b: { agent: { files: agent }, summary_model: { base_url: "https://192.168.1.4" } }\r
`;
  const root = folder({ ...USER_FILES, "other/arms.yaml": config });
  assert.deepEqual(await granted(root, "--config", "../other/arms.yaml"), [
    "net 192.168.1.4:443",
    "net gpu.lan:8000",
    "read /other/AGENTS.md",
    "read /other/agent",
    "read /other/arms.yaml",
    "read /other/results",
    "read /plugin",
    "read /suite",
    "write /other/results",
  ]);
});

Deno.test("a config or a stored result gets none of the user's other files, and no address on the internet", async () => {
  const paths = ["/", "../home", "../home/.ssh", "../home/work", "../other/link", "../home/work/diary/notes.txt"];
  const urls = ["https://llm.example", "http://10.0.0.1.example", "http://169.254.0.1", "http://metadata"];
  const arms = urls.map((base_url) => ({ base_url, agent: { files: "../home/.ssh", mounts: [".", ...paths] } }));
  const settings = { tasks: paths, plugins: paths, arms, wiki: urls[0], out: "../home/.config/new" };
  const root = folder({
    ...USER_FILES,
    "other/arms.yaml": JSON.stringify(settings),
    "other/experiment.json": JSON.stringify({ started_in: ".", settings, config: settings, arms }),
    "other/used.yaml": "out: ../other/agent",
    "other/broken.yaml": "tasks: [",
    "home/arms.yaml": "{ tasks: .ssh, servers: { s: { mounts: [work] } } }",
  });
  Deno.symlinkSync(`${root}/home/.ssh`, `${root}/other/link`);
  for (const file of ["other/arms.yaml", "other/used.yaml", "other/broken.yaml", "home/arms.yaml"]) {
    assert.deepEqual(await granted(root, "--config", `../${file}`), [`read /${file}`]);
  }
  for (const name of ["replay", "regrade", "fork"]) {
    assert.deepEqual(await granted(root, name, "../other"), ["read /other"]);
  }
  assert.deepEqual(await granted(root, "--resume", "../other"), ["read /other", "write /other"]);
});

Deno.test("each command works on folders elsewhere, with spaces in their names", async () => {
  const [cwd, other] = [folder(), `${folder()}/my work`];
  const run = async (...args) => {
    const { code, stderr } = await cli(args, { cwd });
    assert.equal(code, 0, `${args.join(" ")}\n${stderr}`);
  };
  await Promise.all([run("init", `${other}/tasks/one`), run("init", "--plugin", `${other}/plugin`)]);
  Deno.writeTextFileSync(`${other}/arms.yaml`, "{ tasks: tasks, plugins: plugin }");
  const first = ["experiment", "--config", `${other}/arms.yaml`, ...ONCE, "--out", `${other}/first`];
  const { code, stderr } = await finish(start(first, { cwd }));
  assert.equal(code, 0, stderr);
  await Promise.all([
    run("experiment", "--resume", `${other}/first`),
    run("replay", `${other}/first`),
    run("regrade", `${other}/first`, "--out", `${other}/second`),
    run("fork", `${other}/first/traces/one.full.1.jsonl`, "--step", "1", "--out", `${other}/forked`),
    run("report", `${other}/first`, "--csv", `${other}/a.csv`, "--atif", `${other}/atif`),
  ]);
  await run("compare", `${other}/first`, `${other}/second`, "--out", `${other}/compared`);
  for (const path of ["a.csv", "forked/report.html", "compared/report.html"]) assert.ok(statOf(`${other}/${path}`));
});

Deno.test("a key goes to a typed address, and not to one that only a config or a stored result names", async () => {
  const playbooks = (await loadTasks(["tiny"])).map(({ playbook }) => playbook);
  await using server = standIn(mockHandler(playbooks, { seed: 0, ruleLoss: 0 }), "127.0.0.2");
  const cwd = folder({ "c.yaml": `base_url: ${server.url}` });
  const withKey = { cwd, env: { CUSTOM_API_KEY: "sk-test-key" } };
  const args = ["experiment", "--backend", "custom", "--model", "mock", "--tasks", "tiny", ...ONCE];
  const keyless = await cli([...args, "--config", "c.yaml", "--max-tokens", "1", "--out", "o"], { cwd });
  assert.match(keyless.stderr, /To go on/);
  const sent = server.requests.length;
  assert.ok(sent > 0);

  const resume = ["experiment", "--resume", "o", "--max-tokens", "900000"];
  for (const { stderr } of await Promise.all([cli([...args, "--config", "c.yaml"], withKey), cli(resume, withKey)])) {
    assert.match(stderr, /CUSTOM_API_KEY would be sent to 127.0.0.2/);
  }
  assert.equal(server.requests.length, sent);
  const typed = await cli([...resume, "--base-url", server.url], withKey);
  assert.equal(typed.code, 0, typed.stderr);
  assert.equal(server.requests.at(-1).headers.get("authorization"), "Bearer sk-test-key");
});
