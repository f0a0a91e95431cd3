/** Experiments for the tests of report.html. Each runs once for a test file. */
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { agentMockHandler } from "../models/mock/agent_server.ts";
import { mockHandler } from "../models/mock/server.ts";
import { writeReports } from "../report/write.ts";
import type { Results } from "../results/read.ts";
import { summarise } from "../statistics/summary.ts";
import type { Task } from "../task/task.ts";
import { experiment } from "./experiments.ts";
import { ASK, EXAMPLE_AGENT, parsedConfig } from "./external_agents.ts";
import { folder } from "./folders.ts";
import { refusal, standIn } from "./stand_in.ts";
import { ruleTask, taskOf } from "./tasks.ts";

export const LONG_TASK = "migrate-the-billing-service-from-the-legacy-queue-without-downtime";
export const LONG_ARM = "self-hosted_Qwen3-Coder-480B-A35B-Instruct-FP8_with_summaries";

export interface Reported extends Results {
  readonly file: string;
}

export function reported(results: Results, name = "run"): Reported {
  const out = join(folder(), name);
  writeReports(out, { summary: summarise(results), results });
  return { ...results, file: join(out, "report.html") };
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => made ??= make();
}

function taskWith(name: string, { tags, critical }: { tags: string[]; critical: boolean }): Task {
  const files = ruleTask();
  const task = parse(files["task.yaml"]!);
  task.constraints[1].critical = critical;
  const notes = `${files["workspace/notes1.txt"]}Only in the notes of ${name.toUpperCase()}.\n`;
  return taskOf({ ...files, "task.yaml": stringify({ ...task, tags }), "workspace/notes1.txt": notes }, name);
}

/** On the mock, whose summaries here lose every rule. In `strict`, the rule `user1` is critical. */
export const mockReport = once(async (): Promise<Reported> => {
  const tasks = [
    taskWith("strict", { tags: ["hard"], critical: true }),
    taskWith("lenient", { tags: ["easy"], critical: false }),
  ];
  const arms = { full: null, compact: null, hasty: { strategy: "full", max_steps: 1 } };
  return reported(await experiment(tasks, parsedConfig({ arms, runs: 2, context_budget: 2000, mock_rule_loss: 1 })));
});

/** On the mock, whose summaries here keep every rule. */
export const sweepReport = once(async (): Promise<Reported> => {
  const config = { strategies: ["full", "compact"], context_budget: [2000, 131_072], mock_rule_loss: 0 };
  return reported(await experiment([taskOf(ruleTask())], parsedConfig(config)), "sweep");
});

/** Over HTTP, with long names and four models: two with prices, one with no price or cache counts, and one that fails. */
export const providerReport = once(async (): Promise<Reported> => {
  const task = taskWith(LONG_TASK, {
    tags: ["a-tag-with-a-very-long-name-from-an-imported-benchmark"],
    critical: true,
  });
  const handler = mockHandler([task.playbook!], { seed: 0, ruleLoss: 1 });
  await using server = standIn(async (request) => {
    const body = await request.json();
    if (body.model === "retired") return refusal(400, "The model `retired` is no longer served");
    const inner = JSON.stringify({ ...body, model: "deepseek-flash" });
    const response = await handler(new Request(request.url, { method: "POST", body: inner }));
    if (body.model.startsWith("deepseek")) return response;
    return new Response((await response.text()).replace(/,"prompt_cache_hit_tokens".*?\}/, ""), response);
  });
  const arms = {
    full: null,
    thrifty: { strategy: "compact", model: "deepseek-v4-pro", summary_model: "deepseek-flash" },
    [LONG_ARM]: { strategy: "compact", model: "Qwen/Qwen3-Coder-480B-A35B-Instruct-FP8" },
    retired: { strategy: "full", model: "retired" },
  };
  const config = { arms, backend: "deepseek", base_url: server.url, context_budget: 2000 };
  return reported(await experiment([task], parsedConfig(config)));
});

/** The example agent, which compacts. Before each turn `clock` asks for a title, and puts the turn in its system prompt. */
export const agentReport = once(async (): Promise<Reported> => {
  const task = taskOf(ruleTask({ readings: 2, positions: ["file", "user"] }));
  await using server = standIn(agentMockHandler([task.playbook!], { seed: 0, ruleLoss: 1 }));
  const clock = `${ASK}
    ask Title? >/dev/null
    sed -i "s/The time is [0-9]*/The time is $HARNESSLAB_TURN/; s/You are a coding agent. Work/The time is 2. &/" \\
      ~/.my-agent.json 2>/dev/null
    printf '\\033[?25l\\033[32mturn %s\\033[0m\\n50%%\\r100%%\\n' $HARNESSLAB_TURN >&2
    python3 /agent/run.py`;
  const arms = {
    ours: { strategy: "full" },
    tight: { agent: EXAMPLE_AGENT, context_budget: 1000 },
    clock: { agent: { ...EXAMPLE_AGENT, command: clock }, context_budget: 100_000 },
  };
  return reported(await experiment([task], parsedConfig({ arms, backend: "deepseek", base_url: server.url })));
});
