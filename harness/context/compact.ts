import { split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";
import { summariser } from "./summarise.ts";

/** Past the budget, has the model summarise the older history, earlier user turns included. */
export const compact: StrategyFactory = (context) => {
  const summarise = summariser(context);
  return ({ view }, signal) =>
    context.size(view) > context.budget ? summarise(split(view, context), signal) : undefined;
};
