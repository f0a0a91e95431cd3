import { deserializeMessage, type Transport } from "@modelcontextprotocol/client";
import { LineProcess } from "../sandbox/line_process.ts";
import type { Command, Shell } from "../sandbox/shell.ts";

/** The SDK's own stdio transport would start the server unconfined. `onExit` is told why it ended. */
export function sandboxedStdio(
  shell: Shell,
  { onExit, keys, ...command }: Pick<Command, "script" | "workspace"> & {
    keys: readonly string[];
    onExit(reason: string): void;
  },
): Transport {
  const process = new LineProcess((parts, signal) => shell({ ...command, ...parts }, signal), keys);
  const listen = async (): Promise<void> => {
    const never = new AbortController().signal;
    for (let line; (line = await process.next(never)) !== undefined;) {
      try {
        transport.onmessage?.(deserializeMessage(line));
      } catch {
        // Many servers print a greeting or a log line among their messages.
      }
    }
    onExit(await process.ended);
    transport.onclose?.();
  };
  const transport: Transport = {
    start: () => Promise.resolve(void listen()),
    send: (message) => Promise.resolve(process.send(JSON.stringify(message))),
    close: () => process.stop(),
  };
  return transport;
}
