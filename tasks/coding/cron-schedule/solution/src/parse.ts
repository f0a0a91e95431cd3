import { parseDuration, parseTime } from "./literals.ts";
import type { Schedule } from "./types.ts";

const DAYS = "mon tue wed thu fri sat sun".split(" ");
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const sorted = (list: number[]): number[] => [...new Set(list)].sort((a, b) => a - b);

function count(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, i) => from + i * step);
}

function named(item: string, names: string[]): number[] {
  const ends = item.split("-").map((name) => names.indexOf(name));
  if (ends.length > 2 || ends.includes(-1)) throw new SyntaxError(`Unknown item: ${item}`);
  const [from, to = from] = ends;
  return count(from, to < from ? to + names.length : to).map((i) => i % names.length + 1);
}

function numbered(item: string): number[] {
  const [from, to = from] = item.split("-").map(Number);
  if (from < 1 || to > 31 || to < from) throw new RangeError(`Out of bounds: ${item}`);
  return count(from, to);
}

export function parse(text: string): Schedule {
  const words = text.split("#")[0].toLowerCase().replace(/\s*,\s*/g, ",").trim().split(/\s+/);
  const take = (expected?: string): string => {
    const word = words.shift();
    if (!word || (expected && word !== expected)) throw new SyntaxError(`Expected ${expected ?? "more"} in: ${text}`);
    return word;
  };

  let minutes: number[];
  if (words[0] === "at") {
    take();
    minutes = take().split(",").map(parseTime);
  } else {
    take("every");
    const step = parseDuration(take());
    let [from, to] = [0, 1439];
    if (words[0] === "from") {
      take();
      from = parseTime(take());
      take("to");
      to = parseTime(take());
      if (to <= from) throw new RangeError("A window must close after it opens");
    }
    minutes = count(from, to, step);
  }

  const weekdays: number[] = [], monthDays: number[] = [], months: number[] = [];
  let holidays: Schedule["holidays"] = "run";
  const seen = new Set<string>();
  while (words.length > 0) {
    const word = take();
    const clause = word === "shift" ? "skip" : word;
    if (seen.has(clause)) throw new SyntaxError(`Repeated clause: ${word}`);
    seen.add(clause);
    if (word === "on") {
      for (const item of take().split(",")) {
        if (item === "last") monthDays.push(-1);
        else if (/^\d+(-\d+)?$/.test(item)) monthDays.push(...numbered(item));
        else weekdays.push(...named(item === "workdays" ? "mon-fri" : item, DAYS));
      }
    } else if (word === "in") {
      months.push(...take().split(",").flatMap((item) => named(item, MONTHS)));
    } else if (word === "skip" || word === "shift") {
      take("holidays");
      holidays = word;
    } else throw new SyntaxError(`Unknown word: ${word}`);
  }
  return { minutes: sorted(minutes), weekdays: sorted(weekdays), monthDays: sorted(monthDays), months: sorted(months), holidays };
}
