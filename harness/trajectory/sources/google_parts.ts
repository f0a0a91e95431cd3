/** Messages as lists of parts, in the form of Google's API. Gemini CLI and Qwen Code both log them so. */
import type { Message } from "../../agent/messages.ts";
import { mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { contentOf, fieldsOf } from "./fields.ts";
import type { LogBuilder, OpenCall } from "./log_builder.ts";

/** Without the model's thoughts. */
export function textIn(parts: unknown): string {
  return contentOf(Array.isArray(parts) ? mappingsIn(parts).filter(({ thought }) => !thought) : parts);
}

export function isSnapshot(text: string): boolean {
  return /^(<scratchpad>[^]*<\/scratchpad>\s*)?<state_snapshot>/.test(text.trimStart());
}

export function addToolCalls(log: LogBuilder, { open, calls }: { open: OpenCall; calls: readonly Fields[] }): void {
  for (const { id, name, args: input } of calls) {
    if (!id || !open.message.calls.some((call) => call.id === id)) log.addToolCall(open, { id, name, input });
  }
}

export function callsIn(parts: unknown): Fields[] {
  return mappingsIn(mappingsIn(parts).map(({ functionCall }) => functionCall));
}

export function resultsIn(parts: unknown): { id: string; text: string; ok: boolean }[] {
  return mappingsIn(mappingsIn(parts).map(({ functionResponse }) => functionResponse)).map(({ id, response }) => {
    const { output, error } = fieldsOf(response);
    return { id: String(id ?? ""), text: contentOf(output ?? error), ok: !error };
  });
}

/** For a message that a compaction wrote again. */
export function keptMessages(parts: unknown, { isModel }: { isModel: boolean }): Message[] {
  const content = textIn(parts);
  if (isModel) {
    const calls = callsIn(parts).map(({ id, name, args }) => ({
      id: String(id ?? ""),
      name: String(name),
      arguments: JSON.stringify(args ?? {}),
    }));
    return [{ role: "assistant", content, reasoning: "", calls }];
  }
  const results = resultsIn(parts).map(({ id, text, ok }): Message => ({
    role: "tool",
    callId: id,
    ok,
    content: text,
  }));
  return [...results, ...content ? [{ role: "user" as const, content }] : []];
}
