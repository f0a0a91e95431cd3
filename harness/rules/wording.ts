/** What the wording of a rules file tells: whether a sentence instructs, and whether it holds for all work. English only. */
import { withoutEmphasis } from "./forms.ts";

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

const MODAL =
  /\b(never|always|must|should(n['’]t)?|do not|don['’]t|avoid|prefer(red)?|make sure|please|required?|needs? to|ha(ve|s) to|forbidden|not allowed|instead of|rather than|before (you|\w+ing)|unless)\b/i;
const VERBS = wordSet(
  `abort add address adhere aim allow analyse analyze annotate append apply ask assert assume attach await batch be
  begin break bring build bump call capture catch change check choose cite clean co-locate collect commit compare
  configure confirm consider consult convert copy cover create credit debug declare default define delete describe
  disable disclose do document drop edit emit enable ensure exclude execute explain export expose extend extract fail
  favor favour fetch find finish fix flag focus follow format gate generate get give go group guard handle identify
  ignore implement import include indent inspect install investigate isolate keep label leave let limit link lint
  list load log look maintain make map mark match measure mention merge migrate minimize mirror mock modify move name
  no note notify omit only open optimize order organise organize parametrize pass pay pick pin place plan post prefix
  preserve prevent prioritize propose protect provide push put raise re-run read rebase rebuild record reduce
  refactor refer reference regenerate register reject rely remember remove rename replace report reproduce request
  require rerun resolve respect restart restore restrict return reuse review rewrite run save say search send
  separate set share show sign simplify skip sort specify split stage start state stay stick stop store strive
  structure study submit suggest summarize support sync tag take target tell test think throw track treat trust try
  understand update upgrade use validate verify wait warn watch work wrap write`,
);
/** All that stands under such a heading is a rule, also a fragment such as "Tabs for indentation". */
const RULES_HEADING =
  /\b(rules?|guidelines?|conventions?|style|standards?|practices|principles|policy|naming|formatting|checklist|forbidden|don['’]?ts?|pitfalls|requirements|expectations|constraints|boundaries)\b/i;

export function isInstruction(sentence: string): boolean {
  const prose = withoutEmphasis(sentence).replace(/`[^`]*`/g, "CODE");
  // In a list of commands or files, what follows the name describes it.
  const isEntry = /^\W*CODE\W* ?[-–—|] /.test(prose);
  const clauses = prose.split(/[:;,|] | [-–—→] /).slice(isEntry ? 2 : 0);
  const startsWithVerb = (clause: string): boolean =>
    VERBS.has(/^\W*(?:(?:then|also|first|and|so|just) )?([\w-]+) /i.exec(clause)?.[1]?.toLowerCase() ?? "");
  return MODAL.test(prose) || clauses.some(startsWithVerb) || isInOtherScript(prose);
}

/** Its words cannot be read here, and the judge can pass over a description. */
function isInOtherScript(prose: string): boolean {
  return /(?:(?!\p{Script=Latin})\p{L}){4}/u.test(prose);
}

export function isRulesHeading(heading: string): boolean {
  return RULES_HEADING.test(heading);
}

/** A heading or a label that has only these words limits a rule to no case. */
const GENERAL_WORDS = wordSet(
  `a absolute agent agents ai all always and are assistant automated before best boundaries build building check
  checklist checks ci claude code coding command commands commit commits committing common constraints contributing
  contribution contributor convention conventions core critical dependencies dev development do don't don'ts donts
  dos environment essential expectations follow following for forbidden format formatting gate gates general git go
  golden gotchas guide guideline guidelines hard important imports instructions javascript key lint linting
  management manager mandatory md mistakes must never not note notes of operation package parallel patterns pitfalls
  policies policy pr practices pre-commit principles project prs pull python quality repo repository request requests
  required requirements review rule rules rust safety scripts security standards strategy style submitting test
  testing tests the these things to tooling tools typescript validation verification warning what workflow workflows
  you`,
);

export function isGeneral(heading: string): boolean {
  const words = heading.toLowerCase().replaceAll("’", "'").match(/\p{L}[\p{L}'-]*|`/gu) ?? [];
  return words.every((word) => GENERAL_WORDS.has(word));
}

export function setsCase(sentence: string): boolean {
  return /^\W*(if|when(ever)?|while|during|for|in|inside|within|under|on|to)\b/i.test(sentence);
}

export function makesException(sentence: string): boolean {
  return /\b(except(ions?)?|exempt\w*|unless|however|but|only|allowed|acceptable|fine|ok(ay)?|may|skip|otherwise)\b/i
    .test(sentence);
}
