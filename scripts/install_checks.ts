/** What the tests ask of every kind of install. */
import assert from "node:assert/strict";
import type { finish } from "../harness/testing/cli.ts";
import { folder } from "../harness/testing/folders.ts";
import { hookOutput } from "../harness/testing/hooks.ts";
import { ClaudeLog } from "../harness/testing/logs.ts";
import { statOf } from "../harness/sandbox/files.ts";

export type Run = (...args: string[]) => ReturnType<typeof finish>;

export const ONCE = ["--runs", "1", "--strategies", "full"];
/** A project of the user's, whose settings would stop any Deno that read them. */
export const PROJECT = { "deno.json": "{ broken", "package.json": "{ broken" };

/** A coding task needs the embedded worker, an assistant task the bundled MCP servers, and a composed one its generator. */
export async function assertRunsTasks(run: Run): Promise<void> {
  const { code, stdout, stderr } = await run("--tasks", "invoice,book-leave,invoice-long", ...ONCE);
  assert.match(stdout, /\nfull +3\/3 /, stderr);
  assert.equal(code, 0);
}

/** Only secretlint's rules know this key. `logs` is a folder that the command may read. */
export async function assertMasksKeys(run: Run, logs: string): Promise<void> {
  const key = ["lin", "api", "a1".repeat(20)].join("_");
  const log = new ClaudeLog().user("Go").reply({ written: 2000 }).compact(`Use ${key} here.`);
  Deno.writeTextFileSync(`${logs}/log.jsonl`, log.text);
  const { stdout, stderr } = await run("analyze", `${logs}/log.jsonl`, "--json");
  assert.match(stdout, /Use \[key\] here/, stderr);
}

/** Is refused a folder outside its own. `follow` takes the step that is printed, and gives the command to try again. */
export async function assertScoped(
  run: Run,
  step: RegExp,
  follow: (step: string) => Run | Promise<Run>,
): Promise<void> {
  const out = `${folder()}/out`;
  const args = ["--tasks", "tiny", ...ONCE, "--out", out];
  const { code, stderr } = await run(...args);
  assert.deepEqual([code, statOf(out)], [2, undefined], stderr);
  const printed = step.exec(stderr)?.[1];
  assert.ok(printed, stderr);
  const allowed = await (await follow(printed))(...args);
  assert.equal(allowed.code, 0, allowed.stderr);
  assert.ok(statOf(`${out}/episodes.jsonl`));
}

/** A launcher grants the config and its tasks, and --out. The config's own `out` needs the step that is printed. */
export async function assertGrantsTypedPaths(runWith: (variables: Record<string, string>) => Run): Promise<void> {
  const [other, out] = [`${folder()}/my setups`, `${folder()}/out`];
  const made = await runWith({})("init", `${other}/task`);
  assert.equal(made.code, 0, made.stderr);
  Deno.writeTextFileSync(`${other}/arms.yaml`, `{ tasks: task, out: ${out} }`);
  const args = ["--config", `${other}/arms.yaml`, ...ONCE];
  const typed = await runWith({})(...args, "--out", `${other}/results`);
  assert.ok(statOf(`${other}/results/episodes.jsonl`), typed.stderr);

  const { code, stderr } = await runWith({})(...args);
  assert.deepEqual([code, statOf(out)], [2, undefined], stderr);
  const HARNESSLAB_ALLOW = /put HARNESSLAB_ALLOW='(.*)' before the command/.exec(stderr)![1]!;
  const allowed = await runWith({ HARNESSLAB_ALLOW })(...args);
  assert.ok(statOf(`${out}/episodes.jsonl`), allowed.stderr);
}

/** The hook runs from another folder, on a log that is outside the project. */
export async function assertProtects(run: Run, project: string): Promise<void> {
  const { code, stderr } = await run("protect", "claude-code", "pi", "--yes");
  assert.equal(code, 0, stderr);
  const transcript_path = `${folder({ "s.jsonl": new ClaudeLog().user("Never push").text })}/s.jsonl`;
  const text = await hookOutput(`${project}/.claude/settings.local.json`, { transcript_path, source: "compact" });
  assert.match(text, /\[1\] "Never push"/);
  assert.ok(statOf(`${project}/.pi/extensions/harnesslab/compaction/hook/pi.mjs`));
  assert.match((await run("protect", "claude-code", "--check")).stdout, /installed in this project/);
  await run("protect", "--remove", "--yes");
  assert.deepEqual([statOf(`${project}/.claude`), statOf(`${project}/.pi`)], [undefined, undefined]);
}
