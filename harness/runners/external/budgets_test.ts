import assert from "node:assert/strict";
import { agentOf, PRESET_NAMES } from "./agent.ts";
import { BUDGET_SETTINGS, budgetVariables, describeBudgetSettings } from "../../agent/budget_settings.ts";
import { foldersAsTyped } from "../../trajectory/sources/agent_folders.ts";

// `deno task test:live budgets` shows that the real agents compact at these values.
Deno.test("the advice for a budget names each agent's own setting, and a window only for one model", () => {
  const folders = foldersAsTyped(() => undefined);
  const advice = (agent) => describeBudgetSettings(agent, { budget: 64_000, folder: folders[agent].settings });
  assert.deepEqual(Object.keys(BUDGET_SETTINGS).map(advice), [
    "In the environment, set CLAUDE_CODE_AUTO_COMPACT_WINDOW=100000 and CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=80.",
    "In ~/.codex/config.toml, set model_auto_compact_token_limit to 64000.",
    "In ~/.pi/agent/models.json, set providers.PROVIDER.modelOverrides.MODEL.contextWindow to 80384, " +
    "for each model that has a larger window.",
    "In ~/.config/opencode/opencode.json, set provider.PROVIDER.models.MODEL.limit.input to 84000, " +
    "for each model that has a larger window, beside its own limit.context and limit.output. " +
    "If that output is under 20000, take off the difference.",
    "In ~/.qwen/settings.json, set generationConfig.contextWindowSize to 97000, " +
    "in the entry under modelProviders for each model that has a larger window.",
  ]);
});

Deno.test("a large budget gets a window that is large enough for it", () => {
  assert.deepEqual(budgetVariables("claude-code", 300_000), { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "333000" });
  assert.deepEqual(budgetVariables("qwen-code", 340_000), { HARNESSLAB_WINDOW: "400000" });
  assert.deepEqual(budgetVariables("codex", 360_000), { HARNESSLAB_WINDOW: "400000" });
  assert.deepEqual(budgetVariables("codex", 200_000), {});
});

Deno.test("every preset that compacts has settings for a budget", () => {
  const compacting = PRESET_NAMES.filter((preset) => agentOf({ preset }, { arm: preset }).compacts !== false);
  assert.deepEqual(compacting.toSorted(), Object.keys(BUDGET_SETTINGS).toSorted());
});
