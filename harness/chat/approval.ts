import { posix } from "node:path";
import { argumentsOf } from "../agent/messages.ts";
import type { Hook } from "../agent/seams.ts";
import { isProtected, type Mirror } from "./mirror.ts";

/** Shows a diff, and says whether to write it. */
export type Approve = (patch: string, signal: AbortSignal) => Promise<boolean>;

/** After any tool, asks whether what it changed in the copy may go into the user's folder, and undoes it if not. */
export function approvalHook(mirror: Mirror, approve: Approve): Hook {
  return {
    async afterTool(result, call, signal) {
      if (call.name === "read_file") mirror.unread.delete(posix.normalize(String(argumentsOf(call)?.path)));
      const whole = call.name === "write_file";
      const deliberate = whole || call.name === "edit_file";
      const made = [...new Map(mirror.copy.takeChanges().map((change) => [change.path, change])).values()];
      // What a command builds in an ignored place stays in the copy.
      const changes = made.filter(({ path }) => deliberate || isProtected(path) || !mirror.isIgnored(path));
      if (changes.length === 0) return result;

      // Asked twice, since the user may edit while the question is open.
      const obstacle = (): string | undefined => mirror.obstacle(changes, { whole });
      const refusal = obstacle() ??
        (!signal.aborted && await approve(mirror.diff(changes), signal) ? obstacle() : "the user declined");
      if (!refusal) return (mirror.apply(changes), result);
      mirror.revert(changes);
      return {
        ok: false,
        content: `${deliberate ? "" : `${result.content}\n`}[No file was changed: ${refusal.replace(/\.$/, "")}.]`,
      };
    },
  };
}
