/** An episode of `recompact`: each case under its arm, beside the same case under the baseline. */
import type { CaseDetails } from "../../../compaction/cases/details.ts";
import type { CaseScore } from "../../../compaction/cases/scores.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import type { Fate } from "../../../rules/user_words.ts";
import { percent, plural, tokens } from "../../../text/format.ts";
import type { Episodes } from "../episodes.ts";
import { type Content, h, type Markup, note } from "../markup.ts";

interface Side {
  readonly arm: string;
  readonly score: CaseScore;
  readonly details: CaseDetails | undefined;
}

const FATES: Readonly<Record<Exclude<Fate, "word_for_word">, { words: string; mark: string }>> = {
  changed: { words: "changed", mark: "fail" },
  gone: { words: "lost", mark: "fail" },
  in_part: { words: "in part", mark: "broke" },
  unknown: { words: "unknown", mark: "error" },
};

export function casesHtml(record: EpisodeRecord, episodes: Episodes): Markup {
  const other = episodes.baselineOf(record) ?? episodes.othersOf(record)[0];
  const records = [record, ...other ? [other] : []];
  const details = records.map((one) => episodes.caseDetails(one));
  const sections = record.cases!.map((_, index) => {
    const sides = records.flatMap(({ arm, cases }, side): Side[] =>
      cases![index] ? [{ arm, score: cases![index], details: details[side]![index] }] : []
    );
    return h`<section data-place="cut-${index + 1}"><h2>Cut ${index + 1}</h2>
      <div class="sides">${sides.map((side) => sideHtml(side, sides.find((one) => one !== side)))}</div></section>`;
  });
  return h`${sections}`;
}

function sideHtml({ arm, score, details }: Side, other: Side | undefined): Markup {
  const figures = `${tokens(score.tokens_before)} tokens became ${tokens(score.tokens_after)}. ` +
    `Words kept: ${percent(score.words_kept)}. Names kept: ${percent(score.names_kept)}.`;
  return h`<div><h3>${arm}</h3>${note(figures)}${
    details ? detailsHtml(details, other?.details) : note("Its texts are missing from disk.")
  }</div>`;
}

/** What only this side lost is marked, and comes first. */
function detailsHtml(details: CaseDetails, other: CaseDetails | undefined): Content {
  const { words, names_lost, written, kept_messages, next_step } = details;
  const lost = words.flatMap(({ text, fate }, index) =>
    fate === "word_for_word"
      ? []
      : [{ text, ...FATES[fate], isOnlyHere: other?.words[index]?.fate === "word_for_word" }]
  );
  const items = lost.toSorted((a, b) => Number(b.isOnlyHere) - Number(a.isOnlyHere)).map((item) =>
    h`<li><span class="badge ${item.mark}">${item.words}</span> <samp>${
      item.isOnlyHere ? h`<mark>${item.text}</mark>` : item.text
    }</samp></li>`
  );
  return [
    h`<h4>Your words: ${
      words.length - lost.length
    } of ${words.length} word for word</h4><ul class="plain">${items}</ul>`,
    names_lost && h`<h4>Names that it lost</h4><p><samp>${names_lost}</samp></p>`,
    next_step && [
      h`<h4>The next step</h4><pre>${next_step.action}</pre>`,
      next_step.broken.map((text) => h`<p><span class="badge fail">broke</span> <samp>${text}</samp></p>`),
    ],
    h`<h4>Its context</h4>`,
    kept_messages > 0 && note(`${plural(kept_messages, "message")} of the conversation stayed.`),
    written && h`<pre class="pane" tabindex="0">${written}</pre>`,
  ];
}
