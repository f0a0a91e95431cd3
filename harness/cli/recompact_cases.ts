/** What a new run of `recompact` and a resumed one share. */
import { resolve } from "node:path";
import { type CaseSource, findCases } from "../compaction/cases/find_cases.ts";
import type { Plan } from "../experiment/plan.ts";
import { type CaseEstimate, estimateCases } from "../experiment/recompact/estimate.ts";
import { asTask, casePlayer } from "../experiment/recompact/plan.ts";
import { UsageError } from "../input/errors.ts";
import { dollars, plural, some, tokens } from "../text/format.ts";
import type { Invocation } from "./arguments.ts";
import type { Launch } from "./launch.ts";
import { agrees, show, tell } from "./output.ts";
import { shareDisplay } from "./progress.ts";

export async function casesIn(
  paths: readonly string[],
  { budget, signal }: { budget: number; signal: AbortSignal },
): Promise<readonly CaseSource[]> {
  const progress = shareDisplay("Reading logs");
  const { sources, damage } = await findCases(paths, { budget, signal, onProgress: progress.update })
    .finally(progress.close);
  if (damage.length > 0) {
    tell(`warning: ${plural(damage.length, "file")} could not be read in full: ${some(damage, 3)}`);
  }
  if (sources.length > 0) return sources;
  throw new UsageError(
    `There is no case in ${some(paths)}: no conversation was compacted or reached ${budget} tokens.\n` +
      "Give a lower --context-budget, or other logs. A saved file's name must end in .case.yaml",
  );
}

/** Conversations that have begun since are no part of it. */
export async function storedCases(
  plan: Plan,
  { folder, signal }: { folder: string; signal: AbortSignal },
): Promise<CaseSource[]> {
  const paths = plan.settings.tasks.map((path) => resolve(folder, plan.started_in, path));
  const sources = await casesIn(paths, { budget: plan.cases!.budget, signal });
  return plan.tasks.map(({ name, hash }) => {
    const source = sources.find((source) => source.hash === hash);
    if (source) return { ...source, name };
    throw new UsageError(`The conversation ${name} is gone, or has changed since ${folder} began. Start anew`);
  });
}

export function caseLaunch(
  sources: readonly CaseSource[],
  { plan, invocation: { values } }: { plan: Plan; invocation: Invocation },
): Launch["cases"] {
  const play = casePlayer(sources, plan);
  return {
    play,
    async isApproved(context) {
      // The user agreed to the whole of it when it began.
      if (!values.dry_run && (!plan.cases!.has_model || values.resume)) return true;
      const estimate = await estimateCases(plan, { tasks: sources.map(asTask), context, play });
      const text = costInWords(estimate, plan);
      if (values.dry_run) show({ json: values.json, data: estimate, blocks: [{ text }] });
      else tell(text);
      const refusal = "Nothing was sent. To send them, add --yes";
      return !values.dry_run && agrees("Send them?", { yes: values.yes, refusal });
    },
  };
}

function costInWords({ calls, usage, cost_usd, assumed_output_tokens }: CaseEstimate, plan: Plan): string {
  if (calls === 0) return "No arm calls a model, so this costs nothing and sends nothing.";
  const hosts = new Set(
    Object.values(plan.models).map(({ backend, base_url }) => `${backend} (${new URL(base_url).host})`),
  );
  const cost = cost_usd === null
    ? "The model has no known price."
    : `That costs about ${dollars(cost_usd)}, if each reply has ${assumed_output_tokens} tokens.`;
  const { max_cost } = plan.settings;
  return `This sends your conversations to ${[...hosts].join(" and ")}, with likely secrets masked: ` +
    `${plural(calls, "call")} with about ${tokens(usage.prompt)} tokens in all. ${cost}` +
    (max_cost === null ? "" : ` It stops at --max-cost, ${dollars(max_cost)}.`);
}
