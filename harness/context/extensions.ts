/** What can be added to harnesslab by name, from a plugin or from the library. */
import type { Hook, Tool } from "../agent/seams.ts";
import { UsageError } from "../input/errors.ts";
import { CODING_TOOLS } from "../tools/names.ts";
import { STRATEGIES } from "./mod.ts";
import type { ExtensionContext, StrategyFactory } from "./strategy.ts";

/** Each factory is called once for each episode. */
export interface Extensions {
  readonly strategies: Readonly<Record<string, StrategyFactory>>;
  readonly tools: Readonly<Record<string, (context: ExtensionContext) => Tool>>;
  readonly hooks: Readonly<Record<string, (context: ExtensionContext) => Hook>>;
  /** Where they came from, for experiment.json. */
  readonly plugins: readonly { readonly name: string; readonly version: string; readonly hash: string }[];
  /** Whether one of them is a command in the system sandbox. */
  readonly needsSystem?: boolean;
}

export const BUILT_IN: Extensions = { strategies: STRATEGIES, tools: {}, hooks: {}, plugins: [] };

/** The tools that every task may have. A task that chooses others is checked against its arms when it is planned. */
const OWN_TOOLS = [...CODING_TOOLS, "open_context"];

/** `base` and `more` together. `source` names `more` in the refusal of a name that is taken. */
export function extended(base: Extensions, more: Partial<Extensions>, source: string): Extensions {
  for (const [kind, noun] of [["strategies", "strategy"], ["tools", "tool"], ["hooks", "hook"]] as const) {
    const taken = [...Object.keys(base[kind]), ...kind === "tools" ? OWN_TOOLS : []].map((name) => name.toLowerCase());
    const clash = Object.keys(more[kind] ?? {}).find((name) => taken.includes(name.toLowerCase()));
    if (clash) throw new UsageError(`${source}: there is already a ${noun} named "${clash}". Rename it`);
  }
  return {
    strategies: { ...base.strategies, ...more.strategies },
    tools: { ...base.tools, ...more.tools },
    hooks: { ...base.hooks, ...more.hooks },
    plugins: [...base.plugins, ...more.plugins ?? []],
    needsSystem: base.needsSystem || more.needsSystem || false,
  };
}
