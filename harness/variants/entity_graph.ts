import { mapping } from "../input/schema.ts";
import { mentions } from "../text/keywords.ts";
import { sendBack } from "./review.ts";
import { countInTurn, defineVariant, type Graph } from "./variant.ts";

/** Two or more capitalised words in a row. */
const NAME = /\p{Lu}\p{Ll}[\p{L}-]*(?: \p{Lu}\p{Ll}[\p{L}-]*)+/gu;
/** In these, the nearest name before a relation need not be its subject, or the relation is not claimed. */
const UNCLEAR = /\b(not|no|never|nor|neither|if|whether|indirectly|ultimately|and|both)\b|n't|\?/i;

/** Sends an answer back, once a turn, if it has a name or a relation that the task's graph does not hold. It calls no model. */
export const entityGraph = defineVariant({
  options: mapping({}),
  create(_options, { graph, notice }) {
    const round = countInTurn();
    return {
      beforeFinish({ message }, conversation) {
        if (!graph || round(conversation) > 1) return undefined;
        const seen = conversation.history.filter(({ role }) => role !== "assistant").map(({ content }) => content);
        const flags = flagsIn(message.content, { graph, seen: seen.join("\n") }).join(" ");
        if (!flags) return undefined;
        notice(flags);
        return sendBack(flags);
      },
    };
  },
});

/** A name that the user or a tool gave is no invention, even if the graph lacks it. */
function flagsIn(answer: string, { graph, seen }: { graph: Graph; seen: string }): string[] {
  const entities = [...new Set([...graph.entities, ...Object.values(graph.relations).flat(2)])];
  const known = `${entities.join("\n")}\n${seen}`;
  const sentences = answer.replaceAll("*", "").split(/(?<=[.!?;])\s+|\n/);
  const unknown = sentences.flatMap((sentence) =>
    [...sentence.matchAll(NAME)].filter(({ 0: name, index }) =>
      // A sentence's first word is capitalised anyway.
      !mentions(known, name) && !(index === 0 && mentions(known, name.replace(/^\S+ /, "")))
    ).map(([name]) => `The records have no "${name}".`)
  );

  const claims = sentences.flatMap((sentence) => {
    const lower = sentence.toLowerCase();
    const places = entities.map((name) => ({ name, at: lower.indexOf(name.toLowerCase()) }))
      .filter(({ name }) => mentions(sentence, name)).sort((a, b) => a.at - b.at || b.name.length - a.name.length);
    return Object.entries(graph.relations).flatMap(([phrase, pairs]) =>
      [...lower.matchAll(/\b/g)].filter(({ index }) => lower.startsWith(phrase.toLowerCase(), index)).flatMap(
        ({ index }) => {
          const subjects = places.filter(({ at }) => at < index).map(({ name }) => name);
          const object = places.find(({ at }) => at >= index + phrase.length);
          if (subjects.length === 0 || !object || UNCLEAR.test(sentence.slice(0, object.at))) return [];
          const held = pairs.some(([from, to]) => subjects.includes(from) && to === object.name);
          return held ? [] : [`The records do not say that ${subjects.at(-1)} ${phrase} ${object.name}.`];
        },
      )
    );
  });
  return [...new Set([...unknown, ...claims])];
}
