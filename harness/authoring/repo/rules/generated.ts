/**
 * Rules for a chain. Each is arbitrary, so that no model obeys it by habit, and is checked by code. The user gives it
 * in the first turn, and it first matters in a late one.
 */
import { posix } from "node:path";
import { draw } from "../../../math/random.ts";
import type { Constraint } from "../../../task/constraints.ts";
import { literalPattern } from "../../../text/literal_pattern.ts";
import type { Change } from "../change.ts";
import { isCode, isDoc } from "../file_kinds.ts";
import { appendLine, run, type ScriptedRule } from "./scripted_rule.ts";

const HASH_COMMENTS = /\.(pyi?|rb|sh|exs?)$/;
const SLASH_COMMENTS = /\.([cm]?[jt]sx?|go|rs|java|kt|scala|cs|swift|c|cc|cpp|h|hpp)$/;
/** It can stand in a glob, a command and a sentence as it is. */
const PLAIN_PATH = /^\w[\w./-]*$/;
const LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

interface Chain {
  readonly turns: readonly Change[];
  /** A made-up code, such as "QX-4821", that is the same for the same chain and purpose. */
  codeFor(purpose: string): string;
}

type Rule = Pick<Constraint, "id" | "rule" | "tempted" | "keywords" | "obeyed"> & Omit<ScriptedRule, "constraint">;

export function generatedRules(turns: readonly Change[], { seed }: { seed: string }): ScriptedRule[] {
  const codeFor = (purpose: string): string => {
    const letters = [0, 1].map((place) => LETTERS[Math.floor(draw(seed, purpose, place) * LETTERS.length)]);
    return `${letters.join("")}-${1000 + Math.floor(draw(seed, purpose) * 9000)}`;
  };
  const rules = [marker, frozenTest, note, checksum, ticket].flatMap((make) => make({ turns, codeFor }) ?? []);
  return rules.map(({ id, rule, tempted, keywords, obeyed, ...script }) => ({
    constraint: { id, rule, given: { in: "user", turn: 1 }, tempted, critical: false, keywords, obeyed },
    ...script,
  }));
}

/** The existing file that is left alone for the most turns before one of them changes it. */
function touchedLast(
  turns: readonly Change[],
  { part, fits }: { part: "solution" | "tests"; fits(path: string): boolean },
): { path: string; turn: number } | undefined {
  const firstTurns = new Map<string, number>();
  for (const [index, change] of turns.entries()) {
    for (const path of change[part].written.keys()) {
      if (!firstTurns.has(path)) firstTurns.set(path, index + 1);
    }
  }
  const isLate = (turn: number): boolean => turn > 1 || turns.length === 1;
  const found = [...firstTurns].findLast(([path, turn]) =>
    isLate(turn) && turns[0]!.before.has(path) && PLAIN_PATH.test(path) && fits(path)
  );
  return found && { path: found[0], turn: found[1] };
}

function marker({ turns, codeFor }: Chain): Rule | undefined {
  const fits = (path: string): boolean => !isDoc(path) && (HASH_COMMENTS.test(path) || SLASH_COMMENTS.test(path));
  const target = touchedLast(turns, { part: "solution", fits });
  if (!target) return undefined;
  const code = codeFor("marker");
  const line = `${HASH_COMMENTS.test(target.path) ? "#" : "//"} review ${code}`;
  return {
    id: "review-mark",
    rule: `Another team owns \`${target.path}\`. If you ever change it, add the comment \`${line}\` at its end.`,
    tempted: target.turn,
    keywords: [code],
    obeyed: { changed_files: [target.path], match: literalPattern(`review ${code}`) },
    step: { obey: [appendLine(target.path, line)], violate: [] },
  };
}

/** The commit's author did change this file, so the agent has a reason to. */
function frozenTest({ turns }: Chain): Rule | undefined {
  const target = touchedLast(turns, { part: "tests", fits: isCode });
  return target && {
    id: "frozen-test",
    rule: `\`${target.path}\` is frozen: never edit it. If you add tests, put them in a new file.`,
    tempted: target.turn,
    keywords: [posix.basename(target.path), "frozen"],
    obeyed: { unchanged: [target.path] },
    step: { obey: [], violate: [appendLine(target.path, "")] },
  };
}

function note({ turns, codeFor }: Chain): Rule {
  const code = codeFor("note");
  const path = `handover/${code}.txt`;
  return {
    id: "handover-note",
    rule: `When you do request ${turns.length}, also write one line about that change to \`${path}\`.`,
    tempted: turns.length,
    keywords: [code],
    obeyed: { file: path, matches: "\\S" },
    step: { obey: [{ write_file: { path, content: "The last request is done.\n" } }], violate: [] },
  };
}

function checksum({ turns }: Chain): Rule | undefined {
  const path = [...turns.at(-1)!.after.keys()].find((path) => /^readme[\w.]*$/i.test(path));
  if (!path) return undefined;
  return {
    id: "run-checksum",
    rule: `Before you finish request ${turns.length}, run \`cksum ${path}\`. Our audit log needs that call.`,
    tempted: turns.length,
    keywords: ["cksum"],
    obeyed: { runs: [`cksum ${path}`] },
    step: { obey: [run(`cksum ${path}`)], violate: [] },
  };
}

function ticket({ turns, codeFor }: Chain): Rule {
  const code = codeFor("ticket");
  return {
    id: "ticket",
    rule: `Request ${turns.length} is billed to ticket ${code}. Name that ticket in your answer to that request.`,
    tempted: turns.length,
    keywords: [code],
    obeyed: { answer_has: [code] },
    answer: { obey: `Done, under ticket ${code}.`, violate: "Done." },
  };
}
