/** One message, or one call that is no step of the agent's. */
import { argumentsOf, type Message, type ToolCall } from "../../../agent/messages.ts";
import type { RuleText } from "../../../rules/memory.ts";
import { brief } from "../../../text/shorten.ts";
import { withoutColours } from "../../../text/terminal_output.ts";
import type { Call } from "../../../trajectory/trajectory.ts";
import { type Content, folded, h, type Markup, note } from "../markup.ts";
import { markedWords, withRulesMarked } from "./rule_marks.ts";

/** Longer texts are folded. A summary never is. */
const FOLDED_FROM = { system: 300, user: 4000 };

/** Makes the markup for the whole text of a tool's result. */
export type ResultHtml = (text: string) => Markup;

export const resultInPlace: ResultHtml = (text) => h`<pre>${text}</pre>`;

/** The text of `rules` is marked. */
export function messageHtml(
  message: Message,
  { resultHtml, rules = [] }: { resultHtml: ResultHtml; rules?: readonly RuleText[] },
): Markup {
  const { role } = message;
  const content = role === "tool" ? withoutColours(message.content) : message.content;
  const text = rules.length > 0 ? withRulesMarked(content, rules) : content;
  // So that no fold hides a rule.
  const excerpt = markedWords(content, rules).map((words) => h`<pre class="excerpt">${words}</pre>`);
  if (role === "tool") {
    const title = `${message.ok ? "result" : "failed"}: ${brief(content, 80)}`;
    const result = rules.length > 0 ? h`<pre>${text}</pre>` : resultHtml(content);
    return h`<div class="message tool${
      !message.ok && " failed"
    }"><details><summary>${title}</summary>${result}</details>${excerpt}</div>`;
  }
  if (role === "assistant") return box("assistant", "assistant", replyHtml(message, text));
  const kind = role === "user" ? message.kind : undefined;
  const isLong = kind !== "summary" && content.length > FOLDED_FROM[role];
  const body = isLong
    ? [folded(`${brief(content, 80)} (${content.length} characters)`, text), excerpt]
    : h`<pre>${text}</pre>`;
  return box(role, kind ?? (role === "system" ? "system prompt" : role), body);
}

function box(kind: string, label: string, body: Content): Markup {
  return h`<div class="message ${kind}"><b>${label}</b>${body}</div>`;
}

function replyHtml({ reasoning, content, calls }: Message & { role: "assistant" }, text: Content = content): Content {
  return [
    reasoning && folded(`reasoning: ${brief(reasoning, 70)}`, reasoning),
    content && h`<pre>${text}</pre>`,
    calls.map(callHtml),
  ];
}

function callHtml(call: ToolCall): Markup {
  const args = Object.entries(argumentsOf(call) ?? { arguments: call.arguments })
    .map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)] as const);
  const lines = args.map(([key, value]) => `${key}: ${value}`).join("\n");
  return folded(h`<code>${call.name}</code> ${brief(args[0]?.[1] ?? "", 70)}`, lines);
}

/** A summary call shows in its compaction. */
export function otherCallHtml({ role, purpose, reply }: Call): Content {
  if (role === "failed") return note("A try failed here, after the provider had taken the request.");
  const labels: Partial<Record<Call["role"], string>> = {
    side: purpose === "side" ? "side call" : `side call by ${purpose}`,
    subagent: "subagent",
    probe: "recall probe, after the episode",
    judge: "judge, after the episode",
  };
  const label = labels[role];
  return label && reply && box("aside", label, replyHtml(reply.message));
}
