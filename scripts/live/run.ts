/** Runs doctor, the cache experiment and short agent episodes on a real model. Give "doctor", "cache" or "agent" to run one part. */
import assert from "node:assert/strict";
import { readResults } from "../../harness/experiment/results.ts";
import { readTrace } from "../../harness/experiment/trace.ts";
import type { CacheSummary } from "../../harness/report/cache.ts";
import { llamaServer } from "./server.ts";

const wanted = (part: string): boolean => Deno.args.length === 0 || Deno.args.includes(part);
const out = `results/live-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
await using server = await llamaServer();

async function harnesslab(command: string, ...flags: string[]): Promise<void> {
  const backend = [
    "--backend",
    "llamacpp",
    "--model",
    server.model,
    "--base-url",
    `http://127.0.0.1:${server.port}/v1`,
  ];
  const args = ["task", "-q", command, ...backend, ...flags];
  const { code } = await new Deno.Command(Deno.execPath(), { args, env: { INIT_CWD: Deno.cwd() } }).spawn().status;
  assert.equal(code, 0, `${command} exited with ${code}`);
}

if (wanted("doctor")) await harnesslab("doctor", "--config", "scripts/live/agent.yaml");

if (wanted("cache")) {
  await harnesslab("cache", "--runs", "1", "--steps", "8", "--out", `${out}/cache`);
  const { arms }: CacheSummary = JSON.parse(Deno.readTextFileSync(`${out}/cache/cache.json`));
  for (const { name, hit_rate, predicted_hit_rate } of arms) {
    assert.ok(
      Math.abs(hit_rate! - predicted_hit_rate!) <= 0.05,
      `${name}: ${hit_rate} reported, ${predicted_hit_rate} predicted`,
    );
  }
}

if (wanted("agent")) {
  await harnesslab("experiment", "--config", "scripts/live/agent.yaml", "--out", `${out}/agent`);
  const { plan, records } = readResults(`${out}/agent`);
  for (const { name, context_budget } of plan.arms) {
    const own = records.filter(({ arm }) => arm === name);
    const events = own.flatMap(({ trace }) => readTrace(`${out}/agent/${trace}`));
    assert.ok(
      events.some((e) => e.type === "message" && e.message.role === "tool" && e.message.ok),
      `${name} ran no tool`,
    );
    assert.ok(events.some((e) => e.type === "call" && e.purpose === "probe"), `${name} was never probed`);
    assert.ok(
      !context_budget || own.some((r) => r.compactions > 0 || r.notices.compaction_failed),
      `${name} never tried to compact`,
    );
  }
  assert.ok(records.some(({ compactions }) => compactions > 0), "nothing was compacted");
}
console.log("The live test passed.");
