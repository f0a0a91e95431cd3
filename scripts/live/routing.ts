/**
 * What choosing tools saves, by a real server's own counts. The mock takes each scenario's reference steps, and every request
 * also goes to the server for one token of reply. A model small enough to run here cannot do the scenarios, and how it
 * fails would drown the difference.
 */
import assert from "node:assert/strict";
import { backendModel, type Model, runExperiment } from "../../harness/mod.ts";
import { connect } from "../../harness/models/connect.ts";
import { endpointOf } from "../../harness/models/endpoint.ts";
import { mockHandler } from "../../harness/models/mock/server.ts";
import { toTerminal } from "../../harness/report/blocks.ts";
import { loadTasks } from "../../harness/task/load.ts";
import { percent } from "../../harness/text/format.ts";
import { llamaServer } from "./server.ts";

export async function routing(out: string): Promise<void> {
  await using server = await llamaServer();
  const real = backendModel({ backend: server.backend, base_url: server.url });
  const playbooks = (await loadTasks(["assistant"], { tags: ["smoke"] })).map(({ playbook }) => playbook);
  const handler = mockHandler(playbooks, { seed: 0, ruleLoss: 0 });
  const mock = connect(endpointOf({}, () => undefined), { thinking: false }, { handler });
  const model: Model = async (request) => {
    const { usage, firstTokenMs } = await real({ ...request, maxOutput: 1 });
    return { ...await mock(request), usage, firstTokenMs };
  };

  // One nonce for each arm, as in production, so that episodes can share the cached tool list.
  const settings = { tasks: "assistant", tags: "smoke", runs: 1, cache_scope: "arm", out };
  const { summary } = await runExperiment({ ...settings, strategies: "baseline,route_tools,select_tools" }, { model });
  const rows = summary.arms.map((arm) => [
    arm.name,
    `${arm.passed}/${arm.episodes}`,
    ...[arm.mean_steps! * arm.episodes, arm.mean_request_tokens, arm.usage.prompt, arm.uncached_tokens].map((n) =>
      n!.toFixed()
    ),
    percent(arm.cache_hit_rate),
  ]);
  const header = [
    "arm",
    "could be done",
    "requests",
    "tokens in each",
    "in all",
    "uncached",
    "hit rate",
  ];
  console.log(toTerminal([{ table: [header, ...rows] }]));
  const [all, ...chosen] = summary.arms.map((arm) => arm.mean_request_tokens!);
  assert.ok(chosen.every((tokens) => tokens < all!), "choosing tools did not shorten the requests");
  Deno.removeSync(out, { recursive: true });
}
