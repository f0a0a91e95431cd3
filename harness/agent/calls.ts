import type { ToolCall, ToolMessage } from "./messages.ts";
import type { Conversation, Hook, Tool, ToolResult } from "./seams.ts";

export const CANCELLED: ToolResult = { ok: false, content: "Cancelled before it finished." };

/** Yields one result for every call, in the order of the calls, also when the turn is cancelled or a tool throws. */
export async function* answerCalls(
  calls: readonly ToolCall[],
  { tools, hooks, conversation }: { tools: readonly Tool[]; hooks: readonly Hook[]; conversation: Conversation },
  signal: AbortSignal,
): AsyncGenerator<ToolMessage> {
  let answered = 0;
  try {
    for (const batch of batches(calls, tools)) {
      const screened: Screened[] = [];
      for (const call of batch) screened.push(await screen(call, { hooks, conversation, signal }));
      const done = await Promise.all(
        screened.map(async ({ call, result }) => ({ call, result: result ?? await run(call, tools, signal) })),
      );
      for (let { call, result } of done) {
        for (const hook of hooks) result = await hook.afterTool?.(result, call, signal) ?? result;
        answered++;
        yield { role: "tool", callId: call.id, ...result };
      }
    }
  } catch (error) {
    for (const call of calls.slice(answered)) yield { role: "tool", callId: call.id, ...CANCELLED };
    throw error;
  }
}

interface Screened {
  readonly call: ToolCall;
  readonly result?: ToolResult;
}

/** The call as the hooks leave it, with its result if one of them gave that. */
async function screen(
  call: ToolCall,
  { hooks, conversation, signal }: { hooks: readonly Hook[]; conversation: Conversation; signal: AbortSignal },
): Promise<Screened> {
  for (const hook of signal.aborted ? [] : hooks) {
    const next = await hook.beforeTool?.(call, conversation, signal) ?? call;
    if ("ok" in next) return { call, result: next };
    call = { ...next, id: call.id };
  }
  return { call };
}

/** Neighbouring read-only calls share a batch. Any other call runs alone, so that a later read sees its write. */
function batches(calls: readonly ToolCall[], tools: readonly Tool[]): ToolCall[][] {
  const result: ToolCall[][] = [];
  let shared: ToolCall[] | undefined;
  for (const call of calls) {
    if (!tools.find((tool) => tool.name === call.name)?.readOnly) {
      result.push([call]);
      shared = undefined;
    } else if (shared) shared.push(call);
    else result.push(shared = [call]);
  }
  return result;
}

async function run(call: ToolCall, tools: readonly Tool[], signal: AbortSignal): Promise<ToolResult> {
  if (signal.aborted) return CANCELLED;
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = tools.map(({ name }) => name).join(", ");
    return { ok: false, content: `There is no tool ${JSON.stringify(call.name)}. The tools are: ${names}.` };
  }
  try {
    return await tool.run(call, signal);
  } catch (error) {
    if (signal.aborted) return CANCELLED;
    throw error;
  }
}
