/** Incidents as sentences: told here, dropped here, broken here, and objected to here. */
import type { Incident } from "../../analysis/incident.ts";
import { plural } from "../../text/format.ts";
import { brief } from "../../text/shorten.ts";
import type { Block } from "../blocks.ts";

const MAX_QUOTE = 160;

const REMEDIES: Readonly<Record<Incident["remedy"], string>> = {
  protect: "Run `harnesslab protect`, which gives your words back after each compaction.",
  block: "Block it with a hook or a permission rule.",
  rules_file: "Write it in AGENTS.md or CLAUDE.md.",
};

/** The worst come first. `most` is how many to tell. */
export function incidentSections(
  sessions: readonly { readonly file: string; readonly incidents: readonly Incident[] }[],
  { most }: { most: number },
): Block[] {
  const all = sessions.flatMap(({ file, incidents }) => incidents.map((incident) => ({ file, incident })));
  if (all.length === 0) {
    const text = 'None found. Code can test only plain rules, such as "don\'t push", and see when you repeat yourself.';
    return [{ heading: "Incidents" }, { text }];
  }
  const worst = all.sort((a, b) => byHarm(a.incident, b.incident)).slice(0, most);
  const count = (kind: Incident["kind"]): number => all.filter(({ incident }) => incident.kind === kind).length;
  const counts = `${plural(all.length, "incident")}: ${count("broken")} broken, ${count("repeated")} repeated`;
  const which = worst.length === all.length ? "" : most === 1 ? ". The worst" : `. The worst ${most}`;
  return [
    { heading: counts + which },
    ...worst.map(({ file, incident }): Block => ({ items: [...storyOf(incident), `In ${file}`] })),
  ];
}

/** What code found comes first, and then a broken rule, an objection, a loss, and the latest. */
export function byHarm(a: Incident, b: Incident): number {
  const harm = ({ kind, objected_turn, in_context, judged_by }: Incident): number =>
    8 * Number(judged_by === "code") + 4 * Number(kind === "broken") + 2 * Number(objected_turn !== null) +
    Number(in_context === false);
  return harm(b) - harm(a) || (b.at ?? "").localeCompare(a.at ?? "");
}

/** Whether the agent knew, and what to do. Code is in backticks. */
export function lessonInWords({ in_context, remedy }: Incident): string {
  const knew = in_context === null
    ? "The log cannot tell whether it was in the context."
    : `It was ${in_context ? "still" : "no longer"} in the context.`;
  return `${knew} ${REMEDIES[remedy]}`;
}

function storyOf(incident: Incident): string[] {
  const { kind, source, given_turn, dropped_compaction, objected_turn, objection, times } = incident;
  const quoted = (text: string): string => `"${brief(text, MAX_QUOTE)}"`;
  const told = { message: `Told in your message ${given_turn}`, rule: "Your rule", file: "In the project's rules" };
  const happened = kind === "broken" ? `Broken at call ${incident.call}` : `Repeated in your message ${incident.turn}`;
  const notes = [times > 1 && `${times} times in all`, incident.judged_by === "model" && "model-labelled"].filter(
    Boolean,
  );
  return [
    `${told[source]}: ${quoted(incident.text)}`,
    dropped_compaction !== null && `Dropped by compaction ${dropped_compaction}.`,
    `${happened}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}: ${quoted(incident.evidence)}`,
    kind === "broken" && objection !== null && `You objected in message ${objected_turn}: ${quoted(objection)}`,
    lessonInWords(incident),
  ].filter((line) => line !== false);
}
