/** opencode's plugin. It adds the text to the end of each summary, and opencode stores it there. */
import type { Fields } from "../../models/protocols/protocol.ts";
import { RESTORED_TAG } from "../../text/typed_text.ts";
import { opencode as format } from "../../trajectory/sources/opencode.ts";
import { latestCompaction, restoredAfter } from "../restored_at.ts";
import { trajectoryFrom } from "./logs.ts";

interface Stored {
  readonly info: Fields;
  readonly parts: readonly Fields[];
}

type Query<Data> = (options: { path: { id: string } }) => Promise<{ data?: Data }>;

export interface OpencodeClient {
  readonly session: { readonly get: Query<Fields>; readonly messages: Query<Stored[]> };
}

export interface OpencodeHooks {
  "experimental.session.compacting"(input: { sessionID: string }): void;
  "experimental.chat.messages.transform"(input: unknown, output: { messages: readonly Stored[] }): void;
  "experimental.text.complete"(
    input: { sessionID: string; messageID: string },
    output: { text: string },
  ): Promise<void>;
}

export default function plugin({ client }: { client: OpencodeClient }): OpencodeHooks {
  /** For each session that is being compacted, the last message that the summary replaces. */
  const lastReplaced = new Map<unknown, unknown>();
  return {
    "experimental.session.compacting"({ sessionID }) {
      lastReplaced.set(sessionID, undefined);
    },
    "experimental.chat.messages.transform"(_, { messages }) {
      const { sessionID, id } = messages?.at(-1)?.info ?? {};
      if (lastReplaced.has(sessionID)) lastReplaced.set(sessionID, id);
    },
    async "experimental.text.complete"({ sessionID, messageID }, output) {
      const replaced = lastReplaced.get(sessionID);
      if (!lastReplaced.delete(sessionID)) return;
      try {
        // An earlier block can be there if the model copied it, or if the plugin is installed twice.
        const summary = output.text.replace(new RegExp(`\\s*<${RESTORED_TAG}>[^]*?</${RESTORED_TAG}>`, "g"), "");
        const text = await textFor(client, { sessionID, messageID, summary, replaced });
        if (text) output.text = `${summary}\n\n${text}`;
      } catch {
        // Nothing is added.
      }
    },
  };
}

/** opencode stores the summary, and which messages it keeps, only later. So this fills in both. */
async function textFor(
  { session }: OpencodeClient,
  { sessionID: id, messageID, summary, replaced }: Record<"sessionID" | "messageID" | "summary", string> & {
    replaced: unknown;
  },
): Promise<string> {
  const { data: info } = await session.get({ path: { id } });
  const { data: stored = [] } = await session.messages({ path: { id } });
  const own = stored.find(({ info }) => info.id === messageID);
  if (own?.info.summary !== true) return "";
  const firstKept = stored.find((_, index) => index > 0 && stored[index - 1]!.info.id === replaced);
  const request = { info: { role: "user" }, parts: [{ type: "compaction", tail_start_id: firstKept?.info.id }] };
  const written = { info: own.info, parts: [{ type: "text", text: summary }] };
  const messages = [...stored.slice(0, stored.indexOf(own)), request, written];
  const trajectory = trajectoryFrom([{ info, messages }], { format });
  return restoredAfter(trajectory, latestCompaction(trajectory)!, `run \`opencode export ${id}\``);
}
