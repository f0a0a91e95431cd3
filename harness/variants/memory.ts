import type { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import { UsageError } from "../input/errors.ts";
import { byName, count, mapping } from "../input/schema.ts";
import { consult } from "../models/consult.ts";
import { brief } from "../text/shorten.ts";
import { countInTurn, defineVariant, userTurns } from "./variant.ts";

const TASK = "You keep an assistant's memory of one user. From the user's message, list the lasting facts and wishes " +
  "that a later conversation may need. To change a known fact, use its key. To forget one, give its key with null.";
const FORM = '{"facts": {"short_key": "value"}}';
const schema = z.object({ facts: byName(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable()) });

/** A model call takes facts from each turn, and a user's later conversations start with them. The database lives for one episode. */
export const memory = defineVariant({
  options: mapping({ limit: count.default(50).describe("The latest facts to recall, at most.") }),
  async create({ limit }, { model, user, notice, onEnd }) {
    const database = await openDatabase();
    onEnd(() => database.close());
    database.exec("CREATE TABLE facts (user TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (user, key))");
    const known = (): Record<string, unknown> => {
      const rows = database.prepare("SELECT key, value FROM facts WHERE user = ? ORDER BY rowid DESC LIMIT ?");
      return Object.fromEntries(rows.all(user(), limit).reverse().map(({ key, value }) => [key, value]));
    };
    const requests = countInTurn();
    const answers = countInTurn();
    return {
      beforeRequest(offer, conversation) {
        const facts = requests(conversation) === 1 && userTurns(conversation).length === 1
          ? Object.entries(known())
          : [];
        if (facts.length === 0) return offer;
        notice(`recalled ${facts.map(([key]) => key).join(", ")}`);
        const lines = facts.map(([key, value]) => `- ${key}: ${value}`);
        return { ...offer, notes: [...offer.notes, ["[From this user's earlier conversations]", ...lines].join("\n")] };
      },
      async beforeFinish(_reply, conversation, signal) {
        if (answers(conversation) > 1) return undefined;
        const material = { known: known(), message: userTurns(conversation).at(-1)?.content };
        const { value } = await consult(model, { task: TASK, form: FORM, schema, material, signal });
        if (!value) notice("its facts could not be read", "failed");
        for (const [name, fact] of Object.entries(value?.facts ?? {})) {
          const key = brief(name, 60).toLowerCase().replace(/[ -]/g, "_");
          if (fact === null) database.prepare("DELETE FROM facts WHERE user = ? AND key = ?").run(user(), key);
          else {database.prepare("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)").run(
              user(),
              key,
              brief(String(fact), 500),
            );}
        }
        return undefined;
      },
    };
  },
});

async function openDatabase(): Promise<DatabaseSync> {
  // In a variable, so that the offline build's old Deno does not look for it at compile time.
  const name = "node:sqlite";
  const sqlite: typeof import("node:sqlite") = await import(name).catch(() => {
    throw new UsageError("The memory variant needs SQLite, which the offline binary lacks. Run it from source");
  });
  return new sqlite.DatabaseSync(":memory:");
}
