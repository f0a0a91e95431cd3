/** pi's extension. The text is made once for each compaction, stored in the session, and sent after the summary. */
import type { Fields } from "../../models/protocols/protocol.ts";
import { RESTORED_TAG } from "../../text/typed_text.ts";
import { fieldsOf } from "../../trajectory/sources/fields.ts";
import { pi as format } from "../../trajectory/sources/pi.ts";
import { latestCompaction, restoredAfter } from "../restored_at.ts";
import { trajectoryFrom } from "./logs.ts";

interface Session {
  getBranch(): Fields[];
  getSessionFile(): string | undefined;
}

interface Request {
  readonly messages: readonly Fields[];
}

export interface PiApi {
  on(event: "context", handler: (request: Request, context: { sessionManager: Session }) => Request | undefined): void;
  appendEntry(customType: string, data: unknown): void;
}

/** A message that an extension sends in the middle of a turn would wait for the next step, so this edits the request. */
export default function extension(pi: PiApi): void {
  pi.on("context", ({ messages }, { sessionManager }) => {
    try {
      const index = messages.findIndex(({ role }) => role === "compactionSummary");
      // The extension may be installed both for the user and for the project.
      if (index < 0 || messages.some(({ customType }) => customType === RESTORED_TAG)) return undefined;
      const content = storedText(pi, sessionManager);
      const { timestamp } = messages[index]!;
      const restored = { role: "custom", customType: RESTORED_TAG, content, display: false, timestamp };
      return content ? { messages: messages.toSpliced(index + 1, 0, restored) } : undefined;
    } catch {
      return undefined;
    }
  });
}

function storedText(pi: PiApi, session: Session): unknown {
  const entries = session.getBranch();
  const latest = entries.findLast(({ type, customType }) => type === "compaction" || customType === RESTORED_TAG);
  if (latest?.type !== "compaction") return fieldsOf(latest?.data).text;
  const trajectory = trajectoryFrom(entries, { format });
  const text = restoredAfter(trajectory, latestCompaction(trajectory)!, session.getSessionFile());
  pi.appendEntry(RESTORED_TAG, { text });
  return text;
}
