import { argumentsOf } from "../agent/messages.ts";
import type { Hook } from "../agent/seams.ts";
import { some } from "../report/format.ts";
import type { FileData } from "../sandbox/files.ts";
import { insidePath, Refusal } from "../sandbox/workspace.ts";
import type { FileLog } from "./file_log.ts";
import type { Mirror } from "./mirror.ts";
import { overwritten, patchOf, type Proposal, proposalFrom, replacementsOf } from "./proposal.ts";

/** Shows a diff, and says whether to write it. */
export type Approve = (patch: string, signal: AbortSignal) => Promise<boolean>;

interface Approval {
  readonly approve: Approve;
  readonly fileLog: FileLog;
  notice(kind: string, detail: string): void;
}

/** After any tool, asks whether what it changed in the copy may go into the user's folder, and undoes it if not. */
export function approvalHook(mirror: Mirror, approval: Approval): Hook {
  // A call in the same reply as a read was written before the model saw the result.
  const justRead = new Map<string, FileData>();
  return {
    beforeRequest(offer) {
      approval.fileLog.markSeen(justRead);
      justRead.clear();
      return offer;
    },
    async beforeTool(call) {
      await mirror.pull();
      return call;
    },
    async afterTool(result, call, signal) {
      if (call.name === "read_file" && result.ok) {
        const path = insidePath(String(argumentsOf(call)?.path));
        justRead.set(path, mirror.copy.read(path));
      }
      const isNamed = call.name === "write_file" || call.name === "edit_file";
      const proposal = await proposalFrom(mirror, { isNamed });
      try {
        if (proposal.paths.length > 0) {
          await apply(proposal, { ...approval, mirror, isEdit: call.name === "edit_file", signal });
        }
      } catch (error) {
        await mirror.revert(proposal.paths);
        if (!(error instanceof Refusal)) throw error;
        const why = error.message.replace(/\.$/, "");
        return { ok: false, content: `${isNamed ? "" : `${result.content}\n`}[No file was changed: ${why}.]` };
      }
      const notes = unapplied(proposal);
      for (const note of notes) approval.notice("not_applied", note);
      return {
        ...result,
        content: [result.content, ...notes.map((note) => `[Not applied to the user's folder: ${note}.]`)].join("\n"),
      };
    },
  };
}

/** Throws `Refusal` if the proposal is not written. */
async function apply(
  proposal: Proposal,
  { mirror, approve, fileLog, isEdit, signal }: Approval & { mirror: Mirror; isEdit: boolean; signal: AbortSignal },
): Promise<void> {
  if (mirror.copy.overLimit) throw new Refusal(`the workspace holds ${mirror.copy.overLimit}`);
  const changes = replacementsOf(proposal, mirror);
  const unseen = new Set(
    [...proposal.before].filter(([path, file]) => !fileLog.isSeen(path, file)).map(([path]) => path),
  );
  // An edit replaces only the text that it quotes, so the rest of what the user wrote stays.
  const lost = isEdit ? [] : overwritten(proposal).filter((path) => unseen.has(path));
  if (lost.length > 0) throw new Refusal(`the user has just changed ${some(lost)}. Read it again with read_file`);
  mirror.transactions.requirePossible(changes);
  if (signal.aborted || !await approve(patchOf(proposal), signal)) throw new Refusal("the user declined");

  await mirror.transactions.apply(changes, {
    contentOf: ({ path }) => proposal.after.get(path)!,
    onReady: () => fileLog.markApplied(changes),
  });
  fileLog.markSeen([...proposal.after].filter(([path]) => !unseen.has(path)));
  const added = proposal.paths.filter((path) => !proposal.before.has(path));
  for (const path of await mirror.visibility.ignoredAmong(added)) mirror.real.followed.add(path);
  await mirror.pull();
  // The user may have put a file back already, which a pull would not notice.
  await mirror.revert(proposal.paths);
}

function unapplied({ leftInCopy, otherModes }: Proposal): string[] {
  return [
    ...leftInCopy.length > 0
      ? [`ignored files, which only commands see, until the program ends: ${some(leftInCopy)}`]
      : [],
    ...otherModes.length > 0 ? [`a permission other than "executable": ${some(otherModes)}`] : [],
  ];
}
