import { join } from "node:path";
import { runCache } from "../diagnostics/cache.ts";
import { CACHE_ARMS, generatedNote, NOTE_LENGTH } from "../diagnostics/cache_transcript.ts";
import { concurrencyOf, providerSettingsOf, saltOf } from "../experiment/provider_settings.ts";
import { withDefaults } from "../experiment/settings.ts";
import { pickName, UsageError } from "../input/errors.ts";
import { decodeText, readUserFile } from "../input/files.ts";
import { Provider } from "../models/provider.ts";
import { toMarkdown } from "../report/blocks.ts";
import { cacheBlocks, summariseCache } from "../report/cache.ts";
import { lateLimitNotice, limitReport, spentInWords } from "../report/spending.ts";
import { newFolder } from "../results/store.ts";
import { fileToolSpecs } from "../tools/mod.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, keysFrom, oneModelOf } from "./config.ts";
import { CACHE_STEPS } from "./flags.ts";
import { show, tell } from "./output.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values, signal }: Invocation): Promise<number> {
  const { json, calls: perCall, steps = CACHE_STEPS, arms: listed, text, ...settings } = values;
  if (!Number.isInteger(steps) || Number(steps) < 2 || Number(steps) > 100) {
    throw new UsageError(`--steps ${steps}: must be a whole number from 2 to 100`);
  }
  const names = Object.keys(CACHE_ARMS);
  const arms = [
    ...new Set(listed ? String(listed).split(",").map((name) => pickName(names, name, "arm")) : names),
  ];
  const notes = notesFor(Number(steps), text === undefined ? undefined : String(text));
  const config = configOf(settings);
  const { setup, endpoint, models } = await oneModelOf(config);
  const provider = new Provider({ models, settings: providerSettingsOf(config, models) }, {
    keys: keysFrom(models, { values, config }),
    signal,
  });
  narrowScope({ models });
  const folder = newFolder(config.out, `cache-${endpoint.backend}`);

  const { runs } = withDefaults(config);
  const salt = saltOf(config, endpoint);
  const concurrency = concurrencyOf(config, models);
  const plan = { arms, runs, notes, salt, concurrency, tools: fileToolSpecs(), setup };
  let done = 0;
  const calls = await runCache(
    plan,
    provider,
    ([call]) => tell(`[${++done}/${runs * arms.length}] ${call!.arm} run ${call!.run}`),
  );

  const { spending } = provider;
  const limit = spending.passedLimit;
  // The arms have only whole runs. This has every call.
  const spent = { cost_usd: spending.dollars, tokens: spending.tokens, estimated: spending.isEstimated };
  const summary = { ...summariseCache(calls, endpoint), spent, ...limitReport(limit) };
  if (json || calls.length > 0) {
    show({ json, data: summary, blocks: cacheBlocks(summary, { perCall: perCall === true }) });
  }
  Deno.writeTextFileSync(join(folder, "cache.json"), `${JSON.stringify(summary, null, 2)}\n`);
  Deno.writeTextFileSync(join(folder, "cache.md"), toMarkdown(cacheBlocks(summary, { perCall: true })));
  const complete = done === runs * arms.length;
  if (!complete) tell(`\nThe experiment stopped early: ${provider.stopped}.`);
  else if (limit) tell(`\n${lateLimitNotice(limit)}`);
  if (spending.dollars && !endpoint.simulated) {
    tell(`All calls together cost ${spentInWords(spending.dollars, spending)}.`);
  }
  tell(`\nResults, with each call: ${folder}`);
  return complete && !limit ? 0 : 1;
}

function notesFor(steps: number, path: string | undefined): string[] {
  if (path === undefined) return Array.from({ length: steps }, (_, index) => generatedNote(index + 1));
  const text = decodeText(readUserFile(path), path).replace(/\r\n?/g, "\n");
  if (text.length < steps * NOTE_LENGTH) {
    throw new UsageError(
      `${path}: has ${text.length} characters, and ${steps} steps read ${
        steps * NOTE_LENGTH
      }. Lower --steps, or give a longer text`,
    );
  }
  const note = (index: number): string => text.slice(index * NOTE_LENGTH, (index + 1) * NOTE_LENGTH).toWellFormed();
  return Array.from({ length: steps }, (_, index) => note(index));
}
