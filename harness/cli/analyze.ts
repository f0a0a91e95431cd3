import { basename, join } from "node:path";
import { summariseLogs } from "../analysis/logs.ts";
import { selectionOf } from "../analysis/selection.ts";
import { UsageError } from "../input/errors.ts";
import { decodeText, readUserFile } from "../input/files.ts";
import { writeLogPage } from "../report/html/conversations/page.ts";
import { firstScreen, logSections } from "../report/logs/sections.ts";
import { scenariosFor } from "../report/logs/what_if_sections.ts";
import { limitReport } from "../report/spending.ts";
import { newFolder } from "../results/store.ts";
import { rulesInFile } from "../rules/rule_files.ts";
import { wordsIn } from "../rules/words.ts";
import { isFree } from "../sandbox/files.ts";
import { hideFromGit, makeFolderPrivate } from "../sandbox/private_files.ts";
import { plural, some } from "../text/format.ts";
import { LOG_FORMATS } from "../trajectory/sources/mod.ts";
import { usualLogs } from "./analyze_paths.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { WHAT_IF_BUDGETS } from "./flags.ts";
import { show, tell } from "./output.ts";
import { shareDisplay } from "./progress.ts";
import { narrowScope } from "./scope.ts";

const LISTED = 5;

export async function run(invocation: Invocation): Promise<number> {
  const { values, operands, signal } = invocation;
  // Here --rules is a file, and not the setting of an arm.
  const { rules: _, ...settings } = values;
  const config = configOf(settings);
  const rules = rulesOf(values);
  const selection = selectionOf(values);
  if (config.out && !isFree(config.out)) {
    throw new UsageError(`${config.out} already exists and is not an empty folder. Give another --out`);
  }
  const needsBackend = ["model", "base_url", "max_cost", "dry_run"].find((name) => name in values);
  if (needsBackend && !config.backend) {
    throw new UsageError(`--${needsBackend.replace("_", "-")} is for a model's labels. Add --backend`);
  }
  // With a backend, the prices are its model's.
  const prices = config.backend ? undefined : config.prices;
  const labeller = config.backend
    ? await (await import("./analyze_labels.ts")).labellerFor(config, invocation)
    : undefined;
  const paths = operands.length > 0 ? operands : usualLogs();
  narrowScope({ models: values.dry_run ? {} : labeller?.models ?? {} });

  const progress = shareDisplay("Reading logs");
  const scenarios = scenariosFor({ budgets: config.context_budget ?? WHAT_IF_BUDGETS, prices });
  const summary = await summariseLogs(paths, {
    selection,
    rules,
    scenarios,
    prices,
    signal,
    onProgress: progress.update,
    onProse: labeller?.addProse,
  })
    .finally(progress.close);
  if (summary.sessions.length === 0 && summary.skipped.unselected_conversations > 0) {
    const flags = ["since", "until", "project"].filter((name) => name in values).map((name) =>
      `--${name} ${values[name]}`
    );
    const others = plural(summary.skipped.unselected_conversations, "other");
    throw new UsageError(`No conversation matches "${flags.join(" ")}". Without that, it finds ${others}`);
  }
  if (summary.sessions.length === 0) {
    const found = summary.damage[0] ?? `It reads those of ${Object.keys(LOG_FORMATS).join(", ")}`;
    throw new UsageError(`There is no log in ${some(paths)}.\n${found}`);
  }
  const folder = newFolder(config.out, "analyze");
  makeFolderPrivate(folder);
  const isLabelled = await labeller?.label(summary.sessions) ?? true;
  const limit = labeller?.limitReached();

  hideFromGit(folder);
  writeLogPage(summary, join(folder, "report.html"));
  show({
    json: values.json,
    data: { ...summary, transcripts: undefined, ...limitReport(limit) },
    blocks: values.full ? logSections(summary, { most: LISTED }) : firstScreen(summary),
  });
  tell(`\nReport, with each conversation: ${join(folder, "report.html")}\nIt holds private text from your logs.`);
  return isLabelled && !limit ? 0 : 1;
}

/** A file has one rule on each line, as a plain list or in Markdown. An AGENTS.md also has much that is no rule. */
function rulesOf({ rule = "", rules: path }: Invocation["values"]): string[] {
  const inFile = path === undefined ? "" : decodeText(readUserFile(String(path)), String(path));
  const isForAgents = /^(agents|claude|gemini|qwen)\b.*\.md$/i.test(basename(String(path)));
  const listed = isForAgents
    ? rulesInFile(inFile)
    : inFile.split(/\r\n?|\n/).filter((line) => !/^\s*#/.test(line)).map((line) =>
      line.replace(/^\s*([-*+]|\d+[.)])\s+/, "")
    );
  const rules = [...String(rule).split("\0"), ...listed].map((text) => text.trim()).filter((text) =>
    wordsIn(text).length > 0
  );
  if (path !== undefined && rules.length === 0) throw new UsageError(`${path}: has no rule. Write one on each line`);
  return [...new Set(rules)];
}
