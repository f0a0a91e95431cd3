import { compact } from "./compact.ts";
import { compactClear } from "./compact_clear.ts";
import { contextTree } from "./context_tree.ts";
import { full } from "./full.ts";
import { knowledgeIndex } from "./knowledge_index.ts";
import { latest } from "./latest.ts";
import { pinned } from "./pinned.ts";
import { protectedCompact } from "./protected.ts";
import type { StrategyFactory } from "./strategy.ts";

export const STRATEGIES: Readonly<Record<string, StrategyFactory>> = {
  full,
  compact,
  compact_clear: compactClear,
  pinned,
  protected: protectedCompact,
  latest,
  knowledge_index: knowledgeIndex,
  context_tree: contextTree,
};
