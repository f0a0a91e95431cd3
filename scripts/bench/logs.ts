/** `analyze` beside ccusage, on made-up Claude Code logs with about as many bytes for each call as public ones have. */
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { statOf } from "../../harness/sandbox/files.ts";
import { ClaudeLog } from "../../harness/testing/logs.ts";
import { fail, run } from "../programs.ts";
import { type Cost, harnesslab, measure, medians, show, target } from "./measure.ts";

const CALLS = 150;
const CALLS_TO_COMPACT = 100;
const CCUSAGE = "ccusage@20.0.24";

export async function logs(cwd: string): Promise<void> {
  for (const megabytes of [30, 300]) writeLogs(join(cwd, `logs${megabytes}/projects/shop`), megabytes);
  const ours = (megabytes: number): string[] => harnesslab("analyze", `logs${megabytes}`, "--json");
  const theirs = await ccusage(join(cwd, "logs300"));
  const contestants = [ours(30), ours(300), theirs].map((command) => () => measure(command, cwd));
  const [small, large, peer] = await medians(contestants, 5) as [Cost, Cost, Cost];
  show("Logs", { "30 MB": small, "300 MB": large, [`300 MB, ${CCUSAGE}`]: peer });
  target("Time ÷ ccusage's", large.seconds / peer.seconds, 2);
  target("MiB", large.mib, 250);
  target("Time for 300 MB ÷ for 30", large.seconds / small.seconds, 11);

  const { total: { usage, cost_usd } } = await printedJson(ours(300), cwd);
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
  console.log("The tokens and dollars equal those of ccusage.");
}

/** Its command as npm installs it, in a sandbox with no network and an empty home. */
async function ccusage(folder: string): Promise<string[]> {
  const prefix = resolve("dist/tools", CCUSAGE);
  const program = join(prefix, "node_modules/.bin/ccusage");
  if (!statOf(program)) {
    const { ok, log } = await run("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", CCUSAGE]);
    if (!ok) fail(`npm could not install ${CCUSAGE}:\n${log}`);
  }
  const home = join(folder, "home");
  Deno.mkdirSync(home);
  const sandbox = ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "--setenv", "HOME", home];
  return [...sandbox, "--setenv", "CLAUDE_CONFIG_DIR", folder, program, "claude", "daily", "--offline", "--json"];
}

async function printedJson([program, ...args]: readonly string[], cwd: string): Promise<ReturnType<typeof JSON.parse>> {
  const { stdout } = await new Deno.Command(program!, { args, cwd, env: { INIT_CWD: cwd } }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

function writeLogs(folder: string, megabytes: number): void {
  Deno.mkdirSync(folder, { recursive: true });
  for (let files = 0, bytes = 0; bytes < megabytes * 1e6; files++) {
    const { text } = conversation(`log${files}-`);
    Deno.writeTextFileSync(join(folder, `${files}.jsonl`), text);
    bytes += text.length;
  }
}

export function conversation(id: string): ClaudeLog {
  const log = new ClaudeLog(id);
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
