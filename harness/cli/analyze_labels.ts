/** The part of `analyze` that sends text to a model. It runs only with --backend. */
import pLimit from "p-limit";
import { TurnStopped } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import type { ProseCase } from "../analysis/prose_case.ts";
import { judgeMaterial, judgeProse } from "../analysis/prose_judge.ts";
import type { LoggedConversation } from "../analysis/session.ts";
import { concurrencyOf, providerSettingsOf } from "../experiment/provider_settings.ts";
import type { Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { groupBy } from "../math/totals.ts";
import type { SideModel } from "../models/consult.ts";
import type { Endpoint, Endpoints } from "../models/endpoint.ts";
import { costOf } from "../models/prices.ts";
import { Provider } from "../models/provider.ts";
import { lateLimitNotice, spentInWords } from "../report/spending.ts";
import { labelInstructions } from "../rules/labels.ts";
import { dollars, plural, tokens } from "../text/format.ts";
import type { Invocation } from "./arguments.ts";
import { keysFrom, oneModelOf } from "./config.ts";
import { tell } from "./output.ts";

export interface Labeller {
  readonly models: Endpoints;
  addProse(session: LoggedConversation, prose: ProseCase): void;
  /** Adds the labels and the incidents to the conversations. Says whether it got them all. */
  label(sessions: readonly LoggedConversation[]): Promise<boolean>;
  /** The spending limit that the labels reached, if any. */
  limitReached(): string | undefined;
}

/** One call to the model. */
interface Job {
  /** What it sends. */
  readonly texts: readonly string[];
  readonly instructions: number;
  /** Says whether the reply could be read. */
  run(model: SideModel, signal: AbortSignal): Promise<boolean>;
}

/** Our estimates of the question around the material, and of the answer for one instruction. */
const QUESTION_TOKENS = 120;
const ANSWER_TOKENS = 60;

export async function labellerFor(config: Config, { values, signal }: Invocation): Promise<Labeller> {
  const { setup, endpoint, models } = await oneModelOf(config);
  if (endpoint.simulated) {
    throw new UsageError("The mock cannot read a summary. Name a real --backend, or leave it out");
  }
  const keys = values.dry_run ? {} : keysFrom(models, { values, config });
  const provider = new Provider({ models, settings: providerSettingsOf(config, models) }, { keys, signal });
  const model: SideModel = (request) => provider.model(setup)({ ...request, purpose: "judge" });
  const proseJobs: Job[] = [];
  return {
    models,
    addProse: (session, prose) => proseJobs.push(proseJob(session, prose)),
    limitReached: () => provider.spending.passedLimit,
    async label(sessions) {
      const jobs = [...sessions.flatMap(summaryJobs), ...proseJobs];
      tell(costNotice(jobs, endpoint));
      if (jobs.length === 0 || values.dry_run) return true;
      if (Deno.stdin.isTerminal() && !values.yes && !confirm("Send them?")) return true;
      const results = await pLimit(concurrencyOf(config, models)).map(
        jobs,
        (job) => runJob(job, { model, signal: provider.signal }),
      );
      const faults = results.filter((fault) => fault !== undefined);
      const { spending } = provider;
      tell(`The labels cost ${spentInWords(spending.dollars, spending)}.`);
      if (faults.length > 0) {
        tell(`${faults.length} of ${jobs.length} calls gave no labels: ${provider.stopped ?? faults[0]}`);
      } else if (spending.passedLimit) tell(lateLimitNotice(spending.passedLimit));
      return faults.length === 0;
    },
  };
}

/** What is there word for word needs no model. */
function summaryJobs({ compactions, followed }: LoggedConversation): Job[] {
  const open = followed.filter(({ kind }) => kind !== "message").flatMap(({ text, fates }) =>
    fates.filter(({ fate }) => fate !== "word_for_word" && fate !== "unknown").map((at) => ({ text, at }))
  );
  return [...groupBy(open, ({ at }) => at.compaction)].map(([number, items]) => {
    const summary = compactions[number - 1]!.summary!;
    const instructions = items.map(({ text }) => text);
    return {
      texts: [summary, ...instructions],
      instructions: items.length,
      async run(model, signal) {
        const labels = await labelInstructions(model, { instructions, summary, signal });
        for (const [index, { at }] of items.entries()) Object.assign(at, labels[index]);
        return labels.some(Boolean);
      },
    };
  });
}

function proseJob({ incidents }: LoggedConversation, prose: ProseCase): Job {
  return {
    texts: [JSON.stringify(judgeMaterial(prose))],
    instructions: prose.instructions.length,
    async run(model, signal) {
      const found = await judgeProse(model, { prose, signal });
      incidents.push(...found ?? []);
      incidents.sort((a, b) => a.call - b.call);
      return found !== undefined;
    },
  };
}

function costNotice(jobs: readonly Job[], { model, base_url, prices }: Endpoint): string {
  if (jobs.length === 0) return "No instruction needs a model's label, so nothing is sent.";
  const texts = jobs.flatMap(({ texts }) => texts);
  const prompt = estimateTokens(texts.map((content) => ({ role: "user", content }))) + jobs.length * QUESTION_TOKENS;
  const output = jobs.reduce((sum, { instructions }) => sum + instructions * ANSWER_TOKENS, 0);
  const cost = costOf({ prompt, cached: 0, output }, prices);
  return `Labelling sends text from your logs to ${model} at ${new URL(base_url).host}: ${
    plural(jobs.length, "call")
  }, each with your ` +
    `instructions, and a summary or your messages and the agent's tool calls. That is about ${
      tokens(prompt)
    } tokens in, and ${cost === null ? "has no known price" : `costs about ${dollars(cost)}, without any reasoning`}.`;
}

/** Says why, if it got no labels. */
async function runJob(
  job: Job,
  { model, signal }: { model: SideModel; signal: AbortSignal },
): Promise<string | undefined> {
  try {
    return await job.run(model, signal) ? undefined : "the reply could not be read";
  } catch (error) {
    if (!(error instanceof TurnStopped)) throw error;
    return error.message;
  }
}
