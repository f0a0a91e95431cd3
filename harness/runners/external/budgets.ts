/**
 * From a budget, the size at which an agent compacts, to that agent's own settings. The presets and the advice of
 * `analyze` both read this table, and `deno task test:live budgets` measures both on the real agents.
 */

/** What a user sets in their own setup. */
export interface BudgetAdvice {
  /** By name, or by their path in `file`. PROVIDER and MODEL stand for the user's own. */
  readonly values: Readonly<Record<string, number>>;
  /** In HOME. Without one, the values are environment variables. */
  readonly file?: string;
  readonly note?: string;
}

interface BudgetSettings {
  /** For its preset. */
  variables(budget: number): Record<string, number>;
  advice(budget: number): BudgetAdvice;
}

const CLAUDE_RESERVE = 33_000;
const CLAUDE_MIN_WINDOW = 100_000;
/** Its percentage is of the window less this. */
const CLAUDE_SUMMARY_ROOM = 20_000;
const PI_RESERVE = 16_384;
const OPENCODE_RESERVE = 20_000;
const QWEN_RESERVE = 33_000;
const QWEN_SHARE = 0.85;

/** It compacts at the window less a reserve. Below its smallest window, a percentage brings that forward. */
function claudeVariables(budget: number): Record<string, number> {
  const window = budget + CLAUDE_RESERVE;
  if (window >= CLAUDE_MIN_WINDOW) return { CLAUDE_CODE_AUTO_COMPACT_WINDOW: window };
  const percent = 100 * budget / (CLAUDE_MIN_WINDOW - CLAUDE_SUMMARY_ROOM);
  return { CLAUDE_CODE_AUTO_COMPACT_WINDOW: CLAUDE_MIN_WINDOW, CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: percent };
}

/** It compacts at a share of the window, or at the window less a reserve if that comes first. */
function qwenWindow(budget: number): number {
  return Math.max(Math.ceil(budget / QWEN_SHARE), budget + QWEN_RESERVE);
}

export const BUDGET_SETTINGS: Readonly<Record<string, BudgetSettings>> = {
  "claude-code": {
    variables: claudeVariables,
    advice: (budget) => ({ values: claudeVariables(budget) }),
  },
  codex: {
    variables: () => ({}),
    advice: (budget) => ({ file: ".codex/config.toml", values: { model_auto_compact_token_limit: budget } }),
  },
  // The window is set for one model. A larger reserve would hold for every model, and leave a small one no room.
  pi: {
    variables: (budget) => ({ HARNESSLAB_WINDOW: budget + PI_RESERVE }),
    advice: (budget) => ({
      file: ".pi/agent/models.json",
      values: { "providers.PROVIDER.modelOverrides.MODEL.contextWindow": budget + PI_RESERVE },
    }),
  },
  // It ignores limit.context if the model has a limit.input.
  opencode: {
    variables: (budget) => ({ HARNESSLAB_WINDOW: budget + OPENCODE_RESERVE, HARNESSLAB_RESERVE: OPENCODE_RESERVE }),
    advice: (budget) => ({
      file: ".config/opencode/opencode.json",
      values: {
        "compaction.reserved": OPENCODE_RESERVE,
        "provider.PROVIDER.models.MODEL.limit.input": budget + OPENCODE_RESERVE,
      },
      note: "beside the model's own limit.context and limit.output",
    }),
  },
  "qwen-code": {
    variables: (budget) => ({ HARNESSLAB_WINDOW: qwenWindow(budget) }),
    advice: (budget) => ({
      file: ".qwen/settings.json",
      values: { "model.generationConfig.contextWindowSize": qwenWindow(budget) },
      note: "for a model in modelProviders, in the generationConfig of its entry",
    }),
  },
};

/** Empty for an agent that has no preset, or no budget. */
export function budgetVariables(preset: string | undefined, budget: number | null): Record<string, string> {
  const settings = BUDGET_SETTINGS[preset ?? ""];
  if (!settings || budget === null) return {};
  return Object.fromEntries(Object.entries(settings.variables(budget)).map(([name, value]) => [name, String(value)]));
}
