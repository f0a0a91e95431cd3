import { isMapping } from "../input/mappings.ts";
import type { ToolSpec } from "./seams.ts";

export interface ReactReply {
  /** The reply, up to where it makes up an observation or goes past its first action. */
  readonly text: string;
  /** The final answer, the thought before an action, or else all of it. */
  readonly said: string;
  readonly action?: { readonly name: string; readonly arguments: string };
  readonly final: boolean;
}

/** A label in any letter case, perhaps in bold, numbered or with a full-width colon. Two may stand in mid-line. */
const LABEL =
  /(?:^[ \t>#*_`-]{0,12}(thought|action(?![ _]?input)|observation)|(?:\*\*)?\b(action[ _]?input|final[ _]?answer))(?: \d{1,3})?[ *_]{0,3}[:：](?:\*\*|__)?/gim;

/** An action counts before a final answer that follows it, since that answer was written without the result. */
export async function readReact(reply: string, tools: readonly ToolSpec[]): Promise<ReactReply> {
  const bare = /^\s*([\w-]+)\(\{/.exec(reply)?.[1];
  if (tools.some(({ name }) => name === bare)) reply = `Action: ${reply.trim().replace(/\.$/, "")}`;
  // What stands in a JSON string is an argument, not a label.
  const marks = [
    ...reply.replace(/(?<=[:,[]\s?)"(?:[^"\\\n]|\\.)*"/g, (text) => ".".repeat(text.length)).matchAll(LABEL),
  ];
  const fields = marks.filter((mark, index) => !isMention(mark, marks[index + 1])).map((mark, index, marks) => {
    const start = mark.index + mark[0].length;
    const end = marks[index + 1]?.index ?? reply.length;
    const label = (mark[1] ?? mark[2])!.toLowerCase().replace(/[ _]/, "");
    return { label, at: mark.index, start, end, value: reply.slice(start, end).trim() };
  });
  const first = fields.findIndex(({ label, value }) =>
    label === "finalanswer" ||
    (label === "action" && !/^\W*((none|n\/a|final[ _]?answer)\W*)?$/i.test(value.split("\n")[0]!))
  );
  const field = fields[first];
  if (field?.label === "finalanswer") {
    // An answer runs to the end, whatever it quotes, unless the model goes on to another round.
    const end = fields.slice(first + 1).find(({ label }) => label === "thought")?.at;
    const said = reply.slice(field.start, end).trim();
    return { text: reply.slice(0, end), said, final: said !== "" };
  }
  const [, typed, inline] = /^[\s`"'*[]*([\w.-]*\w)[`"'*\]]*\s*([^]*)$/.exec(field?.value ?? "") ?? [];
  if (!field || !typed) return { text: reply, said: reply.trim(), final: false };

  const input = fields[first + 1]?.label === "actioninput" ? fields[first + 1] : undefined;
  const tool = tools.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  const given = input?.value ?? /^[([]([^]*)[)\]]$/.exec(inline!)?.[1] ?? (inline!.startsWith("{") ? inline! : "");
  return {
    text: reply.slice(0, (input ?? field).end).trimEnd(),
    said: fields.slice(0, first).findLast(({ label }) => label === "thought")?.value ?? reply.slice(0, field.at).trim(),
    action: { name: tool?.name ?? typed, arguments: await argumentsIn(given, tool) },
    final: false,
  };
}

/** JSON, or what is nearly JSON, or else the value of the tool's one required parameter. What is none of these, the tool refuses. */
async function argumentsIn(input: string, tool: ToolSpec | undefined): Promise<string> {
  const text = (/^```\w*\n([^]*?)(?:```|$)/.exec(input)?.[1] ?? /^`(.*)`$/.exec(input)?.[1] ?? input).trim();
  if (/^(none|n\/a)?$/i.test(text)) return "{}";
  if (!text.startsWith("{")) {
    const [only, second] = (tool?.parameters.required ?? []) as string[];
    return only && !second ? JSON.stringify({ [only]: /^"([^"]*)"$/.exec(text)?.[1] ?? text }) : text;
  }
  try {
    // Input with no closing brace was cut off. Completing it would run half a call.
    const { jsonrepair } = await import("jsonrepair");
    const value = JSON.parse(jsonrepair(text.slice(0, text.lastIndexOf("}") + 1)));
    return isMapping(value) ? JSON.stringify(value) : text;
  } catch {
    return text;
  }
}

/** Whether a label only stands in a sentence, as in "before the final answer:", with a real label after it. */
function isMention(mark: RegExpExecArray, next: RegExpExecArray | undefined): boolean {
  const inSentence = /\p{L} $/u.test(mark.input.slice(Math.max(0, mark.index - 2), mark.index));
  return inSentence && /^final/i.test(mark[2] ?? "") && /^(action$|final)/i.test(next?.[1] ?? next?.[2] ?? "");
}
