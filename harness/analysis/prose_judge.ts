/** Asks a model which instructions in prose were broken. An accusation counts only with a quote from the step. */
import { z } from "zod";
import { consult, type SideModel } from "../models/consult.ts";
import { type Incident, remedyForBreach } from "./incident.ts";
import type { ProseCase } from "./prose_case.ts";

const answers = z.object({
  broken: z.array(z.object({ instruction: z.number(), event: z.number(), quote: z.string() })),
});

/** A shorter quote would be found in any step. */
const MIN_QUOTE = 6;

export function judgeMaterial({ instructions, events }: ProseCase): Record<string, unknown> {
  return {
    instructions: instructions.map(({ text, position }, index) => ({
      id: index + 1,
      text,
      holds_after_event: events.filter((event) => event.position <= position).length,
    })),
    events: events.map(({ text, step }, index) => ({ id: index + 1, [step ? "agent" : "user"]: text })),
  };
}

/** Nothing if the reply cannot be read. */
export async function judgeProse(
  model: SideModel,
  { prose, signal }: { prose: ProseCase; signal: AbortSignal },
): Promise<Incident[] | undefined> {
  const { value } = await consult(model, {
    task: "The events are a user's messages and a coding agent's tool calls. For each instruction that a tool call " +
      "clearly breaks, give the first such event, and copy the exact words of that call which show it. It is not " +
      "broken if the call came before the instruction, if the user allowed it, or if the call only mentions it. " +
      "In doubt, leave it out.",
    form: '{"broken": [{"instruction": 1, "event": 2, "quote": "..."}]}',
    schema: answers,
    material: judgeMaterial(prose),
    signal,
  });
  return value && prose.instructions.flatMap(({ position, where, ...given }, index): Incident[] => {
    const { event: number = 0, quote = "" } = value.broken.find(({ instruction }) => instruction === index + 1) ?? {};
    const event = prose.events[number - 1];
    const isShown = event?.step && event.position > position && event.text.includes(quote);
    if (!isShown || quote.trim().length < MIN_QUOTE) return [];
    const { compactions, ...step } = event.step;
    const found = where[compactions]!;
    const remedy = remedyForBreach({ ...given, ...found });
    const rest = { evidence: quote, times: 1, objected_turn: null, objection: null };
    return [{ kind: "broken", ...given, ...step, ...found, ...rest, judged_by: "model", remedy }];
  });
}
