/** What one log file adds to the totals. It is plain data, so that another thread can work it out. */
import { messageOf } from "../input/errors.ts";
import { groupBy, total } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { listPricesOf, plainModelName } from "../models/list_prices.ts";
import { type CostParts, costParts, type Prices } from "../models/prices.ts";
import { localTime } from "../text/format.ts";
import type { LogFile } from "../trajectory/sources/find.ts";
import type { OtherLogs } from "../trajectory/sources/format.ts";
import { type ReadLog, readLogs } from "../trajectory/sources/read.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { needsWholeLog } from "./broken.ts";
import { analyse, type Analysis } from "./conversation.ts";
import { type Spent, spentOn } from "./cost.ts";
import { type ProseCase, proseCaseOf } from "./prose_case.ts";
import { isInPeriod, isInProject, type Selection } from "./selection.ts";
import { type About, describeSession, type LoggedConversation } from "./session.ts";
import { type Transcript, transcriptOf } from "./transcript.ts";
import type { Scenario } from "./what_if.ts";
import { type SessionWhatIf, sessionWhatIf } from "./what_if_totals.ts";

export interface FindingOptions {
  readonly rules: readonly string[];
  readonly scenarios: Readonly<Record<string, Scenario>>;
  /** For the models that have no list price. */
  readonly prices: Prices | undefined;
  readonly selection?: Selection | undefined;
  /** A model will judge the instructions that code cannot test. */
  readonly hasJudge?: boolean | undefined;
}

export interface SessionFindings {
  readonly session: LoggedConversation;
  readonly transcript: Transcript;
  /** One for each model and day. `priced` says where the price is from. */
  readonly spent: readonly (Spent & { readonly model: string; readonly day: string; readonly priced: string | null })[];
  readonly parts: CostParts;
  readonly whatIf: SessionWhatIf;
  readonly prose?: ProseCase | undefined;
}

export const NOTHING_SKIPPED = {
  unrelated_files: 0,
  copied_files: 0,
  /** Left out by --since, --until or --project. */
  unselected_conversations: 0,
  unknown_records: 0,
  unfinished_lines: 0,
  replies_without_counts: 0,
  /** Probes and judges, in our own traces. */
  measuring_calls: 0,
};

export interface FileFindings {
  readonly sessions: SessionFindings[];
  readonly skipped: typeof NOTHING_SKIPPED;
  readonly damage: string[];
  /** The keys by which a copy is known, of the calls and compactions that it counts. */
  readonly counted: string[];
}

const listPrices = new Map<ModelId, Prices | null>();

interface FileOptions extends FindingOptions {
  /** What has one of these keys is a copy, and counts in another file. */
  readonly seen: Pick<ReadonlySet<string>, "has">;
  readonly others: OtherLogs;
}

/** One for each of `files`. What is in several of them counts in the first. */
export async function findingsInGroup(files: readonly LogFile[], options: FileOptions): Promise<FileFindings[]> {
  const counted = new Set<string>();
  const seen = { has: (key: string): boolean => counted.has(key) || options.seen.has(key) };
  const all: FileFindings[] = [];
  for (const file of files) {
    const findings = await findingsIn(file, { ...options, seen });
    for (const key of findings.counted) counted.add(key);
    all.push(findings);
  }
  return all;
}

/** A field of the wrong kind may show only in the analysis. It must not hide the other files. */
function findingsIn(file: LogFile, options: FileOptions): Promise<FileFindings> {
  return analyseFile(file, options).catch((error) => ({
    ...noFindings(),
    damage: [`${file.path}: cannot be analysed: ${messageOf(error)}`],
  }));
}

function noFindings(): FileFindings {
  return { sessions: [], skipped: { ...NOTHING_SKIPPED }, damage: [], counted: [] };
}

async function analyseFile(
  file: LogFile,
  { seen, others, selection = {}, ...options }: FileOptions,
): Promise<FileFindings> {
  const findings = noFindings();
  const { skipped } = findings;
  const seenHere = new Set<string>();
  for await (const read of readLogs(file, { load: "totals", others })) {
    for (const fault of read.damage) findings.damage.push(fault);
    skipped.unrelated_files += Number(!read.format && read.damage.length === 0);
    if (!read.format) continue;
    skipped.unknown_records += read.unknownRecords;
    skipped.unfinished_lines += Number(read.isUnfinished);

    const known = read.log.identities.filter(({ keys }) => keys.length > 0);
    for (const { keys, items } of known) {
      const isCopy = keys.some((key) => seen.has(key) || seenHere.has(key));
      for (const item of items) item.isCopy = isCopy;
      for (const key of keys) seenHere.add(key);
      if (!isCopy) findings.counted.push(...keys);
    }
    const { calls, rewrites } = read.log.trajectory;
    const items = [...calls.filter(({ reply }) => reply), ...rewrites.filter(({ isCompaction }) => isCompaction)];
    if (items.length > 0 && items.every(({ isCopy }) => isCopy)) {
      skipped.copied_files++;
      continue;
    }
    const copied_calls = calls.filter(({ reply, isCopy }) => reply && isCopy).length;
    // Like a copy, what is outside the period stays in the conversation and counts for nothing.
    const outside = items.filter(({ at }) => !isInPeriod(at, selection));
    for (const item of outside) item.isCopy = true;
    const hasNoTime = items.length === 0 && !isInPeriod(undefined, selection);
    if (
      hasNoTime || (outside.length > 0 && items.every(({ isCopy }) => isCopy)) ||
      !isInProject(read.log.project, selection)
    ) {
      skipped.unselected_conversations++;
      continue;
    }
    const analysis = analyse(await withPrices(read.log.trajectory, options.prices));
    const isTooLight = needsWholeLog(analysis.trajectory, options.rules);
    const { incidents } = isTooLight ? analyse(await readWhole(file, { read, others })) : analysis;
    skipped.replies_without_counts += read.log.uncounted;
    skipped.measuring_calls += analysis.charges.filter(({ kind }) => kind === "measurement").length;
    const found = sessionFindings({ ...analysis, incidents }, { ...options, about: aboutLog(read) });
    const prose = options.hasJudge ? proseCaseOf(analysis, options.rules) : undefined;
    findings.sessions.push({ ...found, prose, session: { ...found.session, copied_calls } });
  }
  return findings;
}

/** The conversation of `read` again, with its written files and its results. The same calls count. */
async function readWhole(file: LogFile, { read, others }: { read: ReadLog; others: OtherLogs }): Promise<Trajectory> {
  const light = read.log.trajectory;
  for await (const again of readLogs(file, { load: "whole", others })) {
    if (again.file !== read.file) continue;
    const { trajectory } = again.log;
    // The agent may have written more since the first reading.
    for (const [index, call] of trajectory.calls.entries()) {
      call.isCopy = (light.calls[index] ?? { isCopy: true }).isCopy ?? false;
    }
    for (const [index, rewrite] of trajectory.rewrites.entries()) {
      rewrite.isCopy = light.rewrites[index]?.isCopy ?? false;
    }
    return trajectory;
  }
  return light;
}

function aboutLog({ file, format, log }: ReadLog): Omit<About, keyof Spent> {
  return { file, format: format!, project: log.project ?? null, simulated: log.isSimulated };
}

/** Our own traces have their prices. A cost that the log states comes before `given`. */
async function withPrices(trajectory: Trajectory, given: Prices | undefined): Promise<Trajectory> {
  const models: Record<ModelId, PriceList[string]> = Object.assign(Object.create(null), trajectory.models);
  for (const [model, calls] of groupBy(trajectory.calls.filter(({ reply }) => reply), ({ model }) => model)) {
    if (models[model]?.prices) continue;
    if (!listPrices.has(model)) listPrices.set(model, await listPricesOf(model));
    const statesCost = calls.some(({ reply }) => reply!.usage.billed !== undefined);
    // A trace says that a local model has no price, whatever a hosted one of that name costs.
    const listed = model in models ? null : listPrices.get(model);
    models[model] = { backend: "", model, prices: listed ?? (statesCost ? null : given ?? null) };
  }
  return { ...trajectory, models };
}

export function sessionFindings(
  analysis: Analysis,
  { about, rules, scenarios }: Omit<FindingOptions, "prices"> & { about: Omit<About, keyof Spent> },
): SessionFindings {
  const { models } = analysis.trajectory;
  const charges = analysis.charges.filter(({ kind }) => kind !== "measurement");
  const spent = [...groupBy(charges, ({ model, call }) => `${dayOf(call.at)} ${model}`).values()].map((same) => {
    const { model, call } = same[0]!;
    const priced = models[model]?.prices?.as_of ?? null;
    return { ...spentOn(same), model: plainModelName(model), day: dayOf(call.at), priced };
  });
  const parts = charges.flatMap(({ model, usage }) => costParts(usage, models[model]?.prices ?? null) ?? []);
  return {
    session: describeSession(analysis, { about: { ...about, ...spentOn(spent) }, rules }),
    transcript: transcriptOf(analysis),
    spent,
    parts: addParts(parts),
    whatIf: sessionWhatIf(analysis, { format: about.format, scenarios }),
  };
}

export function addParts(parts: readonly CostParts[]): CostParts {
  const add = (kind: keyof CostParts): number => total(parts.map((part) => part[kind]))!;
  return { fresh: add("fresh"), cached: add("cached"), written: add("written"), output: add("output") };
}

/** In this machine's time zone. */
function dayOf(time: number | undefined): string {
  return time === undefined ? "unknown" : localTime(time).slice(0, -" 14:05".length);
}
