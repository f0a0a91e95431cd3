import type { Hook } from "../agent/seams.ts";
import { digestOf } from "../sandbox/contents.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { some } from "../text/format.ts";
import type { FileLog } from "./file_log.ts";
import type { Mirror } from "./mirror.ts";
import { patchOf, type Proposal, proposalFrom } from "./proposal.ts";
import { Readings } from "./readings.ts";
import { modeLines, replacementsOf } from "./replacements.ts";

/** Shows a diff, and says whether to write it. */
export type Approve = (patch: string, signal: AbortSignal) => Promise<boolean>;

interface Approval {
  readonly approve: Approve;
  readonly fileLog: FileLog;
  notice(kind: string, detail: string): void;
}

/** After any tool, asks whether what it changed in the copy may go into the user's folder, and undoes it if not. */
export function approvalHook(mirror: Mirror, approval: Approval): Hook {
  const readings = new Readings(mirror.copy);
  return {
    beforeRequest(offer) {
      // Only now: a call in the same reply as a read was written before the model saw the result.
      approval.fileLog.markSeen(readings.takeFinished());
      return offer;
    },
    async beforeTool(call) {
      await mirror.pull();
      return call;
    },
    async afterTool(result, call, signal) {
      if (call.name === "read_file") readings.add(call, result);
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
  const offLimits = proposal.paths.find((path) => mirror.visibility.isOffLimits(path));
  if (offLimits) throw new Refusal(`${offLimits} is off limits`);
  const changes = replacementsOf(proposal, mirror);
  const unseen = new Map([...proposal.before].filter(([path, file]) => !fileLog.isSeen(path, file)));
  const kept = new Set([...proposal.after.values()].map(digestOf));
  // An edit replaces only the text that it quotes, so the rest of what the user wrote stays.
  const lost = isEdit ? [] : [...unseen].filter(([, file]) => !kept.has(digestOf(file))).map(([path]) => path);
  if (lost.length > 0) {
    throw new Refusal(`the user has just changed ${some(lost)}. Read all of it again with read_file`);
  }
  mirror.transactions.requirePossible(changes);
  const notes = unapplied(proposal).map((note) => `Not written: ${note}\n`).join("");
  if (signal.aborted || !await approve(patchOf(proposal) + modeLines(changes) + notes, signal)) {
    throw new Refusal("the user declined");
  }

  await mirror.transactions.apply(changes, {
    contentOf: ({ path }) => proposal.after.get(path)!,
    onReady: () => fileLog.markApplied(changes),
  });
  // What the model has not read is still unread after a move.
  const moved = new Set([...unseen.values()].map(digestOf));
  fileLog.markSeen([...proposal.after].filter(([path, file]) => !unseen.has(path) && !moved.has(digestOf(file))));
  if (proposal.paths.some((path) => /(^|\/)\.gitignore$/.test(path))) {
    const known = new Set([...mirror.real.entries.keys(), ...mirror.real.leftOut.keys(), ...proposal.paths]);
    for (const path of await mirror.visibility.paths()) if (!known.has(path)) mirror.real.withheld.add(path);
  }
  const added = proposal.paths.filter((path) => !proposal.before.has(path));
  for (const path of await mirror.visibility.ignoredAmong(added)) mirror.real.followed.add(path);
  await mirror.pull();
  // The user may have put a file back already, which a pull would not notice.
  await mirror.revert(proposal.paths);
}

function unapplied({ leftInCopy, hasUnnamed }: Proposal): string[] {
  return [
    ...leftInCopy.length > 0
      ? [`ignored files, which only commands see, until the program ends: ${some(leftInCopy)}`]
      : [],
    ...hasUnnamed ? ["a file whose name is not UTF-8"] : [],
  ];
}
