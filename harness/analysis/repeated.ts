/** The instructions that the user had to give again. Asking twice for one thing, such as to run the tests, is not that. */
import { instructionIn, MAX_TYPED_CHARACTERS, sentencesIn, typedSentences } from "../rules/instructions.ts";
import { prohibitionsIn } from "../rules/prohibitions.ts";
import { OMISSION, REMINDER } from "../rules/reactions.ts";
import { termsIn } from "../rules/terms.ts";
import { isoTime } from "../text/format.ts";
import type { Step } from "../trajectory/steps.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import type { Incident } from "./incident.ts";
import { branchOf, whereabouts } from "./whereabouts.ts";

interface Said {
  readonly text: string;
  readonly terms: readonly string[];
  readonly turn: number;
  readonly position: number;
}

const MAX_SENTENCE = 300;
/** Of the later sentence's main words, the earlier one has this share. */
const MIN_SHARED = 0.7;
const MAY_REPEAT =
  /never|always|avoid|['’]t\b|(do|did|have)nt|\bnot\b|again|told|said|asked|forgot|ignored|time|from now/i;
const FORBIDS = /\b(never|not|no|don['’]?t|stop|avoid|without)\b/i;
const STANDING = /\b(never|always|from now on|going forward)\b/i;
const HEDGES = /\bI (suppose|guess|think|assume|believe)\b|\b(already|before|earlier|remember)\b/gi;
/** A question asks for something only in these forms. */
const REQUEST = /\b(can|could|would|will) (you|we)\b|\bplease\b|[^?]$/i;

export function repeatedIn(trajectory: Trajectory, steps: readonly Step[], broken: readonly Incident[]): Incident[] {
  const { turns, history } = trajectory;
  const said: Said[][] = [];
  const saidIn = (index: number): Said[] => said[index] ??= sentencesOf(trajectory, index);
  const found = new Map<Said, Incident>();
  for (const [index, { text, position }] of turns.entries()) {
    if (index === 0 || text.length > MAX_TYPED_CHARACTERS || !MAY_REPEAT.test(text)) continue;
    const candidates = sentencesIn(text).filter((sentence) => isReminder(sentence) || instructionIn(sentence));
    if (candidates.length === 0) continue;
    const isOwn = ({ call }: Step): boolean => call.reply !== null && call.thread === history[position]?.thread;
    const step = steps.findLast((step) => step.call.position < position && isOwn(step));
    const next = steps.find((step) => step.call.position > position && isOwn(step));
    // A message that is in another log too counts there.
    if (!step || (next ?? step).call.isCopy) continue;
    const onBranch = new Set(branchOf(trajectory, next ?? step).positions);
    const earlier = turns.slice(0, index).flatMap((turn, at) =>
      onBranch.has(turn.position) && turn.position < step.call.position && turn.text !== text ? saidIn(at) : []
    ).filter((first) => history[first.position]?.thread === step.call.thread);
    for (const sentence of candidates) {
      const terms = termsOf(sentence);
      const same = earlier.filter((first) => isSame(first, { sentence, terms }));
      const [first, latest] = [same[0], same.at(-1)];
      if (!first || !latest) continue;
      const wordings = [terms.filter((term) => latest.terms.includes(term))];
      const sought = { position: latest.position, wordings, isProhibition: false };
      const where = whereabouts(trajectory, { sought, step });
      const objectsToBreach = broken.some(({ objected_turn, text }) =>
        objected_turn === index + 1 && same.some((one) => one.text.includes(text))
      );
      // "Fix it, and don't commit" may be said with every request, and need no reminder.
      const hadTo = isReminder(sentence) || objectsToBreach || STANDING.test(sentence) || where.in_context === false;
      if (!hadTo) continue;
      const known = found.get(first);
      const remedy = prohibitionsIn(first.text).length > 0 ? "block" : "rules_file";
      found.set(
        first,
        known ? { ...known, times: known.times + Number(known.turn !== index + 1) } : {
          kind: "repeated",
          text: first.text,
          source: "message",
          given_turn: first.turn,
          turn: index + 1,
          call: step.answered,
          at: isoTime(step.call.at),
          ...where,
          evidence: sentence,
          times: 1,
          objected_turn: index + 1,
          objection: sentence,
          judged_by: "code",
          remedy: where.in_context === false ? "protect" : remedy,
        },
      );
    }
  }
  return [...found.values()];
}

function sentencesOf({ turns }: Trajectory, index: number): Said[] {
  const { text: message, position } = turns[index]!;
  return typedSentences(message).filter((text) => text.length <= MAX_SENTENCE && REQUEST.test(text))
    .map((text) => ({ text, terms: termsOf(text), turn: index + 1, position }));
}

function isReminder(sentence: string): boolean {
  return sentence.length <= MAX_SENTENCE && (REMINDER.test(sentence) || OMISSION.test(sentence));
}

/** Without the words that only remind. */
function termsOf(sentence: string): string[] {
  const words = isReminder(sentence) ? sentence : instructionIn(sentence) ?? sentence;
  return termsIn(words.replace(REMINDER, "").replace(OMISSION, "").replace(HEDGES, ""));
}

function isSame(first: Said, { sentence, terms }: { sentence: string; terms: readonly string[] }): boolean {
  const shared = terms.filter((term) => first.terms.includes(term)).length;
  const coversFirst = shared >= MIN_SHARED * first.terms.length;
  const coversLater = shared >= MIN_SHARED * terms.length;
  if (shared === 0 || !(coversFirst || coversLater)) return false;
  // "Don't push" does not repeat "push it".
  if (FORBIDS.test(sentence.replace(REMINDER, "").replace(OMISSION, "")) !== FORBIDS.test(first.text)) return false;
  const isOrder = instructionIn(first.text) !== undefined;
  if (!isReminder(sentence)) return isOrder && coversFirst && coversLater;
  return (isOrder && coversFirst) || (shared > 1 && coversLater);
}
