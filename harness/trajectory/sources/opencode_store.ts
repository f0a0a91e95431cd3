/** opencode's own store, ~/.local/share/opencode/opencode.db, read as the exports of its sessions. */
import { groupBy } from "../../math/totals.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { DamagedRecord } from "./fields.ts";

/** The store also holds the user's credentials, so no other table is read. A fork comes after its original. */
const SESSIONS = "SELECT id, parent_id AS parentID, directory FROM session ORDER BY time_created, id";
const MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id";
const TABLES = "SELECT count(*) AS count FROM sqlite_master WHERE name IN ('session', 'message', 'part')";

/** Gives nothing for a database of another program. */
export async function* sessionsInStore(path: string): AsyncGenerator<Fields & { info: Fields }> {
  // In a variable, so that the offline build's old Deno does not look for it at compile time.
  const name = "node:sqlite";
  const sqlite: typeof import("node:sqlite") = await import(name).catch(() => {
    throw new DamagedRecord("is a SQLite file, which the offline binary cannot read. Use `opencode export ID`");
  });
  // Although it only reads, SQLite may leave its -shm and -wal files beside the store.
  const database = new sqlite.DatabaseSync(path, { readOnly: true });
  try {
    if (database.prepare(TABLES).get()!.count !== 3) return;
    for (const info of database.prepare(SESSIONS).all()) {
      const parts = groupBy(database.prepare(PARTS).all(info.id!), (row) => row.message_id);
      const messages = database.prepare(MESSAGES).all(info.id!).map(({ id, data }) => ({
        info: { ...JSON.parse(String(data)), id },
        parts: (parts.get(id) ?? []).map(({ data }) => JSON.parse(String(data))),
      }));
      if (messages.length > 0) yield { info: { ...info }, messages };
    }
  } finally {
    database.close();
  }
}
