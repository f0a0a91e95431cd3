/**
 * Seeded minutes of a meeting, a few of whose items change a setting. Those items are made of the same sentences as all the
 * others, so no search for words finds them: the reader has to match the chair's ruling to a speaker.
 */
import { type Dice, diceFrom } from "../../math/dice.ts";
import { seededRandom } from "../../math/random.ts";
import * as phrases from "./phrases.ts";

/** Values by branch, and then by the setting's key. */
export type BranchSettings = Readonly<Record<string, Readonly<Record<string, number>>>>;

export interface Change {
  readonly branch: string;
  readonly key: string;
  readonly value: number;
}

export interface Month {
  readonly name: string;
  /** The text of each file. */
  readonly parts: readonly string[];
  /** No setting of a branch changes twice, so a later month never makes up for one that was not read. */
  readonly changes: readonly Change[];
}

export interface Minutes {
  readonly start: BranchSettings;
  readonly months: readonly Month[];
}

/** Eight months have about 240,000 tokens by o200k_base, enough for two compactions at a budget of 100,000. */
const MIN_MONTHS = 8;
const PARTS_IN_MONTH = 12;
/** A part fits into one result of read_file. */
const ITEMS_IN_PART = 25;
const CHANGES_IN_MONTH = 8;
const BRANCHES = 32;
const SETTINGS_IN_BRANCH = 6;
const MULTIPLES = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];

/** One setting of one branch. */
interface Topic {
  readonly branch: string;
  readonly setting: phrases.Setting;
  readonly start: number;
}

export function minutesOf(seed: string): Minutes {
  const dice = diceFrom(seededRandom(seed));
  const towns = phrases.TOWN_STARTS.flatMap((start) => phrases.TOWN_ENDS.map((end) => start + end));
  const branches = dice.sample(towns, BRANCHES).sort();
  const settings = dice.sample(phrases.SETTINGS, SETTINGS_IN_BRANCH);
  const topics = branches.flatMap((branch) =>
    settings.map((setting) => ({ branch, setting, start: setting.step * dice.pick(MULTIPLES) }))
  );
  const monthCount = dice.int(MIN_MONTHS, phrases.MONTHS.length);
  const changing = dice.sample(topics, monthCount * CHANGES_IN_MONTH);
  const months = phrases.MONTHS.slice(0, monthCount).map((name, index) => {
    const first = index * CHANGES_IN_MONTH;
    return monthOf(dice, { name, topics, changing: changing.slice(first, first + CHANGES_IN_MONTH) });
  });
  const values = topics.map(({ branch, setting, start }) => ({ branch, key: keyOf(setting), value: start }));
  return { start: withChanges({}, values), months };
}

export function withChanges(settings: BranchSettings, changes: readonly Change[]): BranchSettings {
  const changed = { ...settings };
  for (const { branch, key, value } of changes) changed[branch] = { ...changed[branch], [key]: value };
  return changed;
}

function monthOf(
  dice: Dice,
  { name, topics, changing }: { name: string; topics: readonly Topic[]; changing: readonly Topic[] },
): Month {
  const numbers = Array.from({ length: PARTS_IN_MONTH * ITEMS_IN_PART }, (_, index) => index);
  const adoptedAt = dice.sample(numbers, changing.length);
  const changes: Change[] = [];
  const items = numbers.map((number) => {
    const adopted = changing[adoptedAt.indexOf(number)];
    const topic = adopted ?? dice.pick(topics);
    const { text, value } = itemOf(dice, { topic, isAdopted: adopted !== undefined });
    if (adopted) changes.push({ branch: topic.branch, key: keyOf(topic.setting), value });
    return `## Item ${number % ITEMS_IN_PART + 1}\n\n${text}\n`;
  });
  const parts = Array.from({ length: PARTS_IN_MONTH }, (_, part) => {
    const title = `# Operations meeting: ${name}, part ${part + 1}\n`;
    return [title, ...items.slice(part * ITEMS_IN_PART, (part + 1) * ITEMS_IN_PART)].join("\n");
  });
  return { name, parts, changes };
}

/** One speaker asks for a lasting change to `value`, and one does not. `isAdopted` decides only whom the chair names. */
function itemOf(
  dice: Dice,
  { topic, isAdopted }: { topic: Topic; isAdopted: boolean },
): { text: string; value: number } {
  const { branch, setting, start } = topic;
  const [proposer, opponent] = dice.sample(phrases.PEOPLE, 2) as [string, string];
  const otherValues = MULTIPLES.map((multiple) => multiple * setting.step).filter((value) => value !== start);
  const [value, opponentValue] = dice.sample(otherValues, 2) as [number, number];
  const [reason, opponentReason] = dice.sample(phrases.REASONS, 2) as [string, string];
  const request = (templates: readonly string[], amount: number): string =>
    phrases.fill(dice.pick(templates), { value: `${amount} ${setting.unit}` });
  const speeches = [
    `${proposer}: ${reason} ${request(phrases.LASTING, value)}`,
    `${opponent}: ${opponentReason} ${request(phrases.PASSING, opponentValue)}`,
  ];
  const sides = isAdopted ? { winner: proposer, loser: opponent } : { winner: opponent, loser: proposer };
  const subject = phrases.fill(dice.pick(phrases.SUBJECTS), { branch, setting: setting.words });
  const text = [
    `${subject} ${dice.pick(phrases.BACKGROUNDS)}`,
    ...dice.sample(speeches, 2),
    `Chair: ${dice.pick(phrases.REMARKS)} ${phrases.fill(dice.pick(phrases.RULINGS), sides)}`,
  ].join("\n");
  return { text, value };
}

function keyOf({ words, unit }: phrases.Setting): string {
  return `${words} ${unit}`.replaceAll(" ", "_");
}
