import { join } from "node:path";
import { judgeOf, type Plan } from "../experiment/plan.ts";
import { providerSettingsOf } from "../experiment/provider_settings.ts";
import type { Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { Provider } from "../models/provider.ts";
import { regradeBlocks } from "../report/regrade.ts";
import { overview } from "../report/sections.ts";
import { lateLimitNotice, limitReport } from "../report/spending.ts";
import { writeReports } from "../report/write.ts";
import type { GradeChange } from "../results/grade_changes.ts";
import { latest, readResults, type Results } from "../results/read.ts";
import { regrade, requireSameStart } from "../results/regrade.ts";
import { ResultFolder } from "../results/store.ts";
import {
  inspectEpisode,
  mustRerun,
  rebuiltFolder,
  type StoredEpisode,
  withAllFiles,
} from "../results/stored_episode.ts";
import { needsOf } from "../runners/needs.ts";
import { prepareSandboxes, withRunContext } from "../runners/run_context.ts";
import { removeFolder, statOf } from "../sandbox/files.ts";
import { summarise } from "../statistics/summary.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, extensionsFor, keysFrom } from "./config.ts";
import { isWithin } from "./grant_paths.ts";
import { show, tell } from "./output.ts";
import { regradedPlan } from "./regrade_plan.ts";
import { narrowScope } from "./scope.ts";
import { storedTasks } from "./stored.ts";

export async function run({ values, operands, signal }: Invocation): Promise<number> {
  const [folder, extra] = operands;
  if (!folder || extra) throw new UsageError("Name one experiment's folder: regrade DIR --out DIR2");
  const flags = configOf(values);
  const source = readResults(folder);
  if (flags.out) requireOutside(flags.out, folder);
  const access = accessOf(values, { ...source.plan.config, ...flags });
  const tasks = await storedTasks(source.plan, { folder, access, names: flags.tasks, mayDiffer: true });
  requireSameStart(source, tasks);
  const plan = await regradedPlan(source, { tasks, flags });
  const judge = judgeOf(plan);

  const stored: StoredEpisode[] = [];
  for (const record of latest(source).filter(({ verdict }) => verdict !== "error")) {
    const task = tasks.find(({ name }) => name === record.task)!;
    stored.push(await inspectEpisode(record, { results: source, task, judge, judgesRules: !!plan.judge_model }));
  }
  if (stored.length === 0) throw new UsageError(`${folder} has no episode that passed or failed. Use --resume first`);

  const models = stored.some(({ needsJudge }) => needsJudge) ? { [judge.model]: plan.models[judge.model]! } : {};
  const settings = providerSettingsOf({ ...plan.config, max_cost: undefined, max_tokens: undefined, ...flags }, models);
  const provider = new Provider({ models, settings }, {
    keys: keysFrom(models, { values, config: judgeAddress(plan) }),
    signal,
  });
  // Only an episode that has to run again needs its arm's plugins and servers.
  const hasReruns = stored.some(mustRerun);
  if (hasReruns) {
    tell(
      "Some episodes need more than is stored, so their tool calls run again. That shows a changed starting file only if the agent read or changed it.",
    );
  }
  const extensions = await extensionsFor(hasReruns ? plan.config : {});
  const wiki = hasReruns ? plan.settings.wiki : undefined;
  const needs = needsOf(tasks, { ...access, extensions, wiki, arms: hasReruns ? plan.arms : [] });
  narrowScope({ models, programs: needs.programs, urls: hasReruns ? needs.urls : [] });

  return await withRunContext({ signal, extensions, wiki, ...access }, async (context) => {
    await prepareSandboxes(tasks, context);
    try {
      const episodes = await withAllFiles(stored, { plan: source.plan, context });
      const store = await ResultFolder.create(plan, flags.out);
      const changes = await regrade(episodes, { source, store, plan, provider, context }).finally(() => store.close());
      return report(store.folder, { changes, source, provider, json: values.json });
    } finally {
      if (statOf(rebuiltFolder(context))) removeFolder(rebuiltFolder(context));
    }
  });
}

function requireOutside(out: string, folder: string): void {
  if (isWithin(out, folder)) {
    throw new UsageError(`--out ${out} is in ${folder}, which regrade never changes. Name a folder outside it`);
  }
}

function judgeAddress(plan: Plan): Config {
  const { backend, base_url } = plan.models[judgeOf(plan).model]!;
  return { backend, base_url };
}

function report(
  folder: string,
  { changes, source, provider, json }: {
    changes: readonly GradeChange[];
    source: Results;
    provider: Provider;
    json: unknown;
  },
): number {
  const results = readResults(folder);
  const summary = summarise(results);
  const untouched = latest(source).filter(({ verdict }) => verdict === "error").length;
  const episodes = summary.finished - untouched;
  const limit = provider.spending.passedLimit;
  const outcome = { version: 1, simulated: summary.simulated, episodes, changes, ...limitReport(limit) };
  Deno.writeTextFileSync(join(folder, "regrade.json"), `${JSON.stringify(outcome, null, 2)}\n`);
  writeReports(folder, { summary, results });
  show({
    json,
    data: { ...outcome, summary },
    blocks: [...regradeBlocks(changes, { episodes }), ...overview(summary)],
  });
  const isCutShort = summary.finished < latest(source).length;
  if (isCutShort) tell(`\nIt stopped early: ${provider.stopped}. Run it again, into another folder.`);
  else if (limit) tell(`\n${lateLimitNotice(limit)}`);
  tell(`\nReport: ${join(folder, "report.html")}`);
  return isCutShort || limit || changes.some(({ now }) => now === "error") ? 1 : 0;
}
