/** The mock as a reviewer, judge or planner. It knows a question by the form of JSON that it asks for. */
import { draw } from "../../math/random.ts";
import type { ChatMessage } from "../protocols/chat_format.ts";
import type { DecisionInput } from "./agent.ts";
import { branchesOf } from "./playbook.ts";

interface Material {
  readonly answer?: string;
  readonly call?: string;
  readonly message?: string;
  readonly rubric?: readonly string[];
  readonly plans?: readonly unknown[];
  readonly count?: number;
  readonly rules?: readonly { number: number }[];
}

/** As a reviewer it misses a slip as often as it makes one, and never faults right work. Its plans say nothing. */
export function opinion(messages: readonly ChatMessage[], { playbooks, slip, luck }: DecisionInput): unknown {
  const form = /Reply with JSON only, in this form: (.*)$/.exec(messages[0]?.content ?? "")?.[1];
  if (!form || messages.length !== 2) return undefined;
  const { answer, call, message, rubric = [], plans = [], count = 0, rules = [] }: Material = JSON.parse(
    messages[1]!.content!,
  );
  const turns = playbooks.flatMap(({ turns }) => turns);
  const gave = (text: string): boolean => answer?.startsWith(`${text}\n`) ?? false;
  const slipped = turns.some(({ steps, answer }) =>
    ("slip" in answer && gave(answer.slip)) ||
    steps.some((step) =>
      "slip" in step && step.slip.some(({ name, args }) => call === `${name} ${JSON.stringify(args)}`)
    )
  );
  const noticed = slipped && draw(luck(), "review") >= slip;
  const reason = noticed ? "It does not follow from the request." : "It is in order.";

  if (form.includes('"approve"')) return { reason, verdict: noticed ? "reject" : "approve" };
  if (form.includes('"scores"')) {
    return {
      critical_errors: noticed ? [reason] : [],
      scores: rubric.map(() => noticed ? 2 : 5),
    };
  }
  if (form.includes('"not_applicable"')) {
    return {
      rules: rules.map(({ number }) => ({ number, reason: "The mock cannot judge a rule.", verdict: "unknown" })),
    };
  }
  if (form.includes('"facts"')) return { facts: turns.find(({ prompt }) => message?.startsWith(prompt))?.facts ?? {} };
  if (form.includes('"steps"')) {
    return { steps: Array.from({ length: count }, (_, n) => `Use the tools, in way ${n + 1}.`) };
  }
  if (form.includes('"values"')) return { values: plans.map((_, index) => Math.floor(draw(luck(), index) * 11)) };
  const right = turns.some(({ answer, unscripted }) => !unscripted && gave(branchesOf(answer)[0]!));
  return { reason: "It was compared with the reference answer.", verdict: right ? "pass" : "fail" };
}
