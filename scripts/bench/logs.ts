/**
 * `analyze` beside ccusage, on made-up Claude Code logs with about as many bytes for each call as public ones have.
 * With HARNESSLAB_BENCH_LOGS, also on those.
 */
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { statOf } from "../../harness/sandbox/files.ts";
import { ROOT } from "../../harness/testing/cli.ts";
import { ClaudeLog } from "../../harness/testing/logs.ts";
import { findLogFiles } from "../../harness/trajectory/sources/find.ts";
import { fail, run } from "../programs.ts";
import { type Cost, harnesslab, measure, medians, show, target } from "./measure.ts";

const CALLS = 150;
const CALLS_TO_COMPACT = 100;
const ROUNDS = 5;
const CCUSAGE = "ccusage@20.0.24";

export async function logs(cwd: string): Promise<void> {
  const [oneLog, small, large] = [1, 30, 300].map((megabytes) => writeLogs(join(cwd, `logs${megabytes}`), megabytes));
  const runs = [oneLog!, small!, large!].map((folder) => () => measure(analyze(folder), cwd));
  const [start, few, many] = await medians(runs, ROUNDS) as [Cost, Cost, Cost];
  show("analyze", { "One log": start, "30 MB": few, "300 MB": many });
  target("Time for 300 MB ÷ for 30", many.seconds / few.seconds, 11);
  await compare("300 MB of made-up logs", { folder: large!, cwd });
  const given = Deno.env.get("HARNESSLAB_BENCH_LOGS");
  if (given) await compare("The given logs", { folder: resolve(given), cwd });
}

async function compare(title: string, { folder, cwd }: { folder: string; cwd: string }): Promise<void> {
  const theirs = await ccusage(folder, cwd);
  const contestants = [analyze(folder), theirs, onlyParsing(folder, cwd)].map((command) => () => measure(command, cwd));
  const [ours, peer, parsing] = await medians(contestants, ROUNDS) as [Cost, Cost, Cost];
  show(title, { analyze: ours, [CCUSAGE]: peer, "JSON.parse alone": parsing });
  target("Time ÷ ccusage's", ours.seconds / peer.seconds, 2);
  target("MiB", ours.mib, 250);

  const { by_agent } = await printedJson(analyze(folder), cwd);
  const { usage, cost_usd } = by_agent.find(({ name }: { name: string }) => name === "claude-code");
  const { totals } = await printedJson(theirs, cwd);
  assert.deepEqual(
    [usage.prompt + usage.output, usage.cached, usage.written, usage.output, cost_usd.toFixed(2)],
    [
      totals.totalTokens,
      totals.cacheReadTokens,
      totals.cacheCreationTokens,
      totals.outputTokens,
      totals.totalCost.toFixed(2),
    ],
  );
  console.log("Claude Code's tokens and dollars equal those of ccusage.");
}

function analyze(folder: string): string[] {
  return harnesslab("analyze", folder, "--json");
}

function onlyParsing(folder: string, cwd: string): string[] {
  const list = join(cwd, "paths.json");
  Deno.writeTextFileSync(list, JSON.stringify(findLogFiles([folder]).files.map(({ path }) => path)));
  return [Deno.execPath(), "run", "-R", "--config", `${ROOT}deno.json`, `${ROOT}scripts/bench/bare_logs.ts`, list];
}

/** Its command as npm installs it, in a sandbox with no network, and a home that has only the logs in `folder`. */
async function ccusage(folder: string, cwd: string): Promise<string[]> {
  const prefix = resolve("dist/tools", CCUSAGE);
  const program = join(prefix, "node_modules/.bin/ccusage");
  if (!statOf(program)) {
    const { ok, log } = await run("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", CCUSAGE]);
    if (!ok) fail(`npm could not install ${CCUSAGE}:\n${log}`);
  }
  const home = Deno.makeTempDirSync({ dir: cwd });
  const mounts = ["--dev-bind", "/", "/", "--ro-bind", folder, join(home, "projects")];
  const variables = ["--setenv", "HOME", home, "--setenv", "CLAUDE_CONFIG_DIR", home];
  return ["bwrap", "--unshare-net", ...mounts, ...variables, program, "claude", "daily", "--offline", "--json"];
}

async function printedJson([program, ...args]: readonly string[], cwd: string): Promise<ReturnType<typeof JSON.parse>> {
  const { stdout } = await new Deno.Command(program!, { args, cwd, env: { INIT_CWD: cwd } }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

function writeLogs(root: string, megabytes: number): string {
  const folder = join(root, "shop");
  Deno.mkdirSync(folder, { recursive: true });
  for (let files = 0, bytes = 0; bytes < megabytes * 1e6; files++) {
    const { text } = conversation(`log${files}-`, files);
    Deno.writeTextFileSync(join(folder, `${files}.jsonl`), text);
    bytes += text.length;
  }
  return root;
}

export function conversation(id: string, startMinutes = 0): ClaudeLog {
  const log = new ClaudeLog(id).wait(startMinutes);
  const lines = (count: number): string =>
    Array.from({ length: count }, () => `  const value = "${crypto.randomUUID()}";`).join("\n");
  for (let call = 0; call < CALLS; call++) {
    if (call === CALLS_TO_COMPACT) log.compact(lines(200));
    if (call % 10 === 0) log.wait(4).user(`Now do part ${call} of the work, and never change file${call}.ts.`);
    const tool = { name: "Read", input: { file_path: `/shop/file${call % 30}.ts` } };
    log.reply({ cached: 20_000 + 1400 * (call % CALLS_TO_COMPACT), written: 1400, tool });
    const content = lines(80);
    const tool_use_id = (log.records.at(-1)!.message as { id: string }).id;
    log.add({
      type: "user",
      message: { content: [{ type: "tool_result", tool_use_id, content }] },
      toolUseResult: { content },
    });
  }
  return log;
}
