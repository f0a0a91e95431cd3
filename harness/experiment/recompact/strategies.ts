/** The two arms that only a log can give. */
import type { Message } from "../../agent/messages.ts";
import type { LoggedContext } from "../../compaction/cases/case.ts";
import { pastIn } from "../../compaction/past.ts";
import { hasRestoredText, restoredText } from "../../compaction/restored_text.ts";
import { extended, type Extensions } from "../../context/extensions.ts";
import type { StrategyFactory } from "../../context/strategy.ts";

export interface LoggedCut {
  readonly logged?: LoggedContext | undefined;
  readonly agent: string;
}

/** `current` gives the cut that is being run. A plan needs only the names. */
export function withLoggedStrategies(base: Extensions, current: () => LoggedCut = () => ({ agent: "" })): Extensions {
  const adding = (more: (history: readonly Message[], cut: LoggedCut) => Message[]): StrategyFactory =>
  () =>
  (
    { history, view },
  ) => {
    const cut = current();
    return cut.logged && { cause: "summary", view: [view[0]!, ...cut.logged.messages, ...more(history, cut)] };
  };
  const strategies = { logged: adding(() => []), logged_protected: adding(restoredMessages) };
  return extended(base, { strategies }, "recompact");
}

/** As the hook would add it. Claude Code does not show its hook what it kept. */
function restoredMessages(history: readonly Message[], { logged, agent }: LoggedCut): Message[] {
  if (logged!.messages.some(hasRestoredText)) return [];
  const kept = agent === "claude-code" ? [] : logged!.messages;
  const content = restoredText(pastIn(history), { kept });
  return content ? [{ role: "user", kind: "summary", content }] : [];
}
