/** The changes of a setting that would have saved money, ranked in dollars of the logged bill. */
import { mean } from "../math/totals.ts";
import { BUDGET_SETTINGS, describeBudgetSettings } from "../agent/budget_settings.ts";
import { isLoss } from "../rules/user_words.ts";
import { hostVariable } from "../sandbox/programs.ts";
import { foldersAsTyped } from "../trajectory/sources/agent_folders.ts";
import { FIVE_MINUTES, ONE_HOUR } from "./cache_lifetime.ts";
import type { LoggedConversation } from "./session.ts";
import type { WhatIf } from "./what_if_totals.ts";

export interface Advice {
  readonly format: string;
  /** One of the two is set: the size at which to compact, or the cache's lifetime in seconds. */
  readonly budget: number | null;
  readonly lifetime: number | null;
  /** A sentence that says what to set. */
  readonly setting: string;
  /** The share that the formula saves, of `logged_usd`. The savings of two changes do not add up. */
  readonly saving_usd: number;
  readonly logged_usd: number;
  readonly compactions: { readonly logged: number; readonly advised: number };
  /** Over all the advised compactions. The saving has paid for them. `null` for a lifetime, and with no measured rate. */
  readonly files_read_again: number | null;
  /** `null` for a lifetime, and if this agent's logs have no compaction. */
  readonly drops: Drops | null;
}

/** What an agent's logged compactions dropped. */
export interface Drops {
  readonly compactions: number;
  /** The user's messages that met a compaction, and those of them that one changed, or left no trace of. */
  readonly messages: number;
  readonly messages_lost: number;
  /** Means for one compaction: those that the context no longer names. `null` if no summary can be read. */
  readonly files: number | null;
  readonly commands: number | null;
}

/** A smaller saving, or one within the formula's own error, is not worth a change. */
export const MIN_SAVING = 0.05;
/** With a larger share of compactions that leave no room, the real agent would compact at nearly every step. */
const MAX_CRAMPED = 0.25;

/** Read at load, before a command gives up the environment. */
const FOLDERS = foldersAsTyped(hostVariable);

const LIFETIME_SETTINGS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  "claude-code": { [FIVE_MINUTES]: "FORCE_PROMPT_CACHING_5M=1", [ONE_HOUR]: "ENABLE_PROMPT_CACHING_1H=1" },
  pi: { [FIVE_MINUTES]: "PI_CACHE_RETENTION=short", [ONE_HOUR]: "PI_CACHE_RETENTION=long" },
};

/** At most one budget and one lifetime for each agent. What saves most comes first. */
export function rankedAdvice(agents: readonly WhatIf[], sessions: readonly LoggedConversation[]): Advice[] {
  const all = agents.filter(hasSettings).flatMap((agent) =>
    adviceFor(agent, sessions.filter(({ format }) => format === agent.format))
  );
  return all.sort((a, b) => b.saving_usd - a.saving_usd);
}

/** Whether we know how to set this agent. */
export function hasSettings({ format }: WhatIf): boolean {
  return Object.hasOwn(BUDGET_SETTINGS, format);
}

/** As a share of the logged bill. */
export function formulaError({ logged_usd, modelled_usd }: WhatIf): number {
  return Math.abs(modelled_usd / logged_usd - 1);
}

function adviceFor(agent: WhatIf, sessions: readonly LoggedConversation[]): Advice[] {
  const { format, logged_usd, baseline_usd, read_again } = agent;
  const least = Math.max(MIN_SAVING, formulaError(agent));
  const shareSaved = ({ cost_usd }: { cost_usd: number }): number => 1 - cost_usd / baseline_usd;
  const worthwhile = agent.scenarios.filter((item) => shareSaved(item) >= least)
    .sort((a, b) => a.cost_usd - b.cost_usd);
  const lifetimes = LIFETIME_SETTINGS[format] ?? {};
  const budgets = worthwhile.filter(({ budget, compactions, cramped }) =>
    budget && cramped <= MAX_CRAMPED * compactions
  );
  // More compactions must earn their losses too.
  const nearlyBest = budgets.filter((item) => shareSaved(budgets[0]!) - shareSaved(item) < MIN_SAVING);
  const best = [
    nearlyBest.sort((a, b) => a.compactions - b.compactions)[0],
    worthwhile.find(({ lifetime }) => lifetime && lifetimes[lifetime]),
  ];
  return best.filter((item) => item !== undefined).map(({ budget = null, lifetime = null, ...outcome }) => ({
    format,
    budget,
    lifetime,
    setting: budget
      ? describeBudgetSettings(format, { budget, folder: FOLDERS[format]!.settings })
      : `In the environment, set ${lifetimes[lifetime!]}.`,
    saving_usd: shareSaved(outcome) * logged_usd,
    logged_usd,
    compactions: { logged: agent.compactions, advised: outcome.compactions },
    files_read_again: budget && read_again ? Math.round(read_again.files * outcome.compactions) : null,
    drops: budget ? dropsIn(sessions) : null,
  }));
}

function dropsIn(sessions: readonly LoggedConversation[]): Drops | null {
  const compactions = sessions.flatMap(({ compactions }) => compactions);
  if (compactions.length === 0) return null;
  const messages = sessions.flatMap(({ followed }) => followed)
    .filter(({ kind, fates }) => kind === "message" && fates.some(({ fate }) => fate !== "unknown"));
  return {
    compactions: compactions.length,
    messages: messages.length,
    messages_lost: messages.filter(({ fates }) => fates.some(isLoss)).length,
    files: mean(compactions.flatMap(({ files_gone }) => files_gone?.length ?? [])),
    commands: mean(compactions.flatMap(({ commands_gone }) => commands_gone?.length ?? [])),
  };
}
