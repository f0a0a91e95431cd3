import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { finish, ROOT, start } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { noPodman, PODMAN_ENV, sh, testImage } from "../testing/sandboxes.ts";
import { isLauncher, withoutEchoes } from "./stop_signals.ts";

/** Writes the gateway's address, its own id and harnesslab's, and goes on until the file `go` is there. */
const PROGRAM = [
  "sh",
  "-c",
  "echo $OPENAI_BASE_URL > url; echo $$ $PPID > ids; " +
  "for n in $(seq 600); do [ -e go ] && exit 7; sleep 0.1; done; touch late",
];

async function until(look) {
  for (const end = Date.now() + 60_000; Date.now() < end;) {
    const found = look();
    if (found) return found;
    await sleep(50);
  }
  assert.fail(`Waited in vain for ${look}`);
}

const idsIn = async (cwd) => (await until(() => sh("cat ids", cwd))).split(" ").map(Number);

Deno.test("when the outer `deno task` is killed, the command stops as if interrupted, and saves its results", async () => {
  const cwd = folder();
  const child = start(["record", "--out", "o", "--", ...PROGRAM], { cwd });
  await idsIn(cwd);
  child.kill("SIGKILL");
  await finish(child);
  assert.equal(JSON.parse(Deno.readTextFileSync(`${cwd}/o/record.json`)).exit_code, 143);
});

for (const signal of ["SIGKILL", "SIGTERM"]) {
  Deno.test(`${signal} to the launcher between \`deno task\` and the command stops the command`, async () => {
    const cwd = folder();
    const child = start(["record", "--out", "o", "--", ...PROGRAM], { cwd });
    const [, harnesslab] = await idsIn(cwd);
    const launcher = Number(sh(`ps -o ppid= -p ${harnesslab}`));
    assert.equal(Number(sh(`ps -o ppid= -p ${launcher}`)), child.pid);
    Deno.kill(launcher, signal);
    await finish(child);
    assert.equal(JSON.parse(Deno.readTextFileSync(`${cwd}/o/record.json`)).exit_code, 143);
  });
}

Deno.test("the launcher's echo of a Ctrl-C is dropped, and a later Ctrl-C is not", async () => {
  let heard = 0;
  const interrupt = withoutEchoes(() => heard++);
  interrupt();
  interrupt();
  assert.equal(heard, 1);
  await sleep(250);
  interrupt();
  assert.equal(heard, 2);
});

Deno.test("when harnesslab itself is killed, the program that it records is stopped", async () => {
  const cwd = folder();
  const child = start(["record", "--", ...PROGRAM], { cwd });
  const [, harnesslab] = await idsIn(cwd);
  // The program can get this far before harnesslab has passed its id on. Once harnesslab answers, it has.
  await (await fetch(`${sh("cat url", cwd)}/models`)).arrayBuffer();
  Deno.kill(harnesslab, "SIGKILL");
  // The program has the same stdout, so this waits for it too.
  await finish(child);
  assert.equal(sh("test -e late", cwd), undefined);
});

Deno.test("when harnesslab itself is killed, its container is removed", { ignore: noPodman() }, async () => {
  const cwd = folder();
  const script = `
    import { containerShell } from "${ROOT}harness/sandbox/container.ts";
    import { startProcessWatch } from "${ROOT}harness/sandbox/process_watch.ts";
    startProcessWatch();
    const shell = containerShell({ engine: "podman", name: "${testImage()}" }, { workdir: "/work", memoryMiB: 256 });
    await shell({ script: "sleep 200 # " + Deno.cwd(), seconds: 200 }, new AbortController().signal);`;
  const args = ["eval", "--config", `${ROOT}deno.json`, script];
  const child = new Deno.Command(Deno.execPath(), { args, cwd, env: PODMAN_ENV }).spawn();
  const isRunning = () => sh("podman ps --no-trunc --format '{{.Command}}'").includes(cwd);
  await until(isRunning);
  child.kill("SIGKILL");
  await child.status;
  await until(() => !isRunning());
});

Deno.test("a run under nohup outlives the shell that started it, and a hang-up", async () => {
  const cwd = folder();
  const task = [
    Deno.execPath(),
    "task",
    "-q",
    "--config",
    `${ROOT}deno.json`,
    "record",
    "--out",
    "o",
    "--",
    ...PROGRAM,
  ];
  const script = 'unset INIT_CWD; nohup "$@" > log 2>&1 & until [ -s ids ]; do sleep 0.1; done';
  await new Deno.Command("sh", { args: ["-c", script, "sh", ...task], cwd }).output();
  const [, harnesslab] = await idsIn(cwd);
  await sleep(600);
  Deno.kill(harnesslab, "SIGHUP");
  await sleep(200);
  Deno.writeTextFileSync(`${cwd}/go`, "");
  await until(() => sh("grep Results log", cwd));
  assert.equal(JSON.parse(Deno.readTextFileSync(`${cwd}/o/record.json`)).exit_code, 7);
});

Deno.test("only a program that waits for harnesslab counts as its launcher", () => {
  const launchers = [
    ["/my tools/deno", "task", "-q", "experiment"],
    ["deno", "run", "-q", "--allow-read", "scripts/launch.ts", "analyze", "logs"],
    ["deno", "run", "--allow-read", "/my tools/bin/.harnesslab/bundle/launch.js"],
    ["npm exec deno@2.9.6 task experiment"],
    ["node", "/home/a/node_modules/.bin/deno", "task", "experiment"],
    ["node", "/usr/bin/harnesslab"],
    ["sh", "-c", '"harnesslab" experiment > log 2>&1 && echo ok'],
  ];
  const others = [
    [],
    ["-bash"],
    ["bash", "-c", "nohup /usr/bin/deno task experiment &"],
    ["sh", "-c", "harnesslab experiment > log 2>&1 &"],
    ["node", "start_runs.js"],
    ["deno", "run", "-A", "start_runs.ts"],
  ];
  assert.deepEqual([...launchers, ...others].filter(isLauncher), launchers);
});
