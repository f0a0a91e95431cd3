import { compact } from "./compact.ts";
import { compactClear } from "./compact_clear.ts";
import { full } from "./full.ts";
import { pinned } from "./pinned.ts";
import type { StrategyFactory } from "./strategy.ts";

export const STRATEGIES: Readonly<Record<string, StrategyFactory>> = {
  full,
  compact,
  compact_clear: compactClear,
  pinned,
};
