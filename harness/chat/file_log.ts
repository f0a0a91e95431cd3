/** What a conversation knows of the user's files. It is stored among its events, so it resumes and branches with them. */
import { isUserTurn } from "../agent/messages.ts";
import { digestOf } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import type { ConversationLog } from "./conversations.ts";
import type { Replacement } from "./transaction.ts";

type FolderEvent = {
  readonly type: "folder";
  /** Paths, each with the start of the digest of the content that the model knows of. */
  readonly seen?: readonly (readonly [string, string])[];
  /** Written just before they are applied. */
  readonly applied?: readonly Replacement[];
  /** The turn whose changes were taken back. */
  readonly undone?: number;
};

function shortDigest(file: FileData): string {
  return digestOf(file).slice(0, 16);
}

export class FileLog {
  readonly #seen: Map<string, string>;

  constructor(readonly log: ConversationLog) {
    this.#seen = new Map(
      log.events.flatMap((event) => event.type === "folder" ? (event as FolderEvent).seen ?? [] : []),
    );
  }

  /** Whether the file is as it was when the conversation began, or as the model last read or wrote it. */
  isSeen(path: string, file: FileData): boolean {
    return this.#seen.get(path) === shortDigest(file);
  }

  markSeen(files: Iterable<readonly [string, FileData]>): void {
    const seen = [...files].filter(([path, file]) => !this.isSeen(path, file))
      .map(([path, file]) => [path, shortDigest(file)] as const);
    for (const [path, digest] of seen) this.#seen.set(path, digest);
    if (seen.length > 0) this.#write({ seen });
  }

  markApplied(applied: readonly Replacement[]): void {
    this.#write({ applied });
  }

  markUndone(turn: number): void {
    this.#write({ undone: turn });
  }

  /** The last turn whose changes have not been taken back. */
  lastChanges(): { turn: number; applied: readonly Replacement[] } | undefined {
    const byTurn = new Map<number, readonly Replacement[]>();
    let turn = 0;
    for (const event of this.log.events) {
      if (event.type === "message" && isUserTurn(event.message)) turn++;
      if (event.type !== "folder") continue;
      const { applied, undone } = event as FolderEvent;
      if (applied) byTurn.set(turn, [...byTurn.get(turn) ?? [], ...applied]);
      if (undone) byTurn.delete(undone);
    }
    const last = [...byTurn].at(-1);
    return last && { turn: last[0], applied: last[1] };
  }

  #write(fields: Omit<FolderEvent, "type">): void {
    this.log.write({ type: "folder", ...fields });
  }
}
