import assert from "node:assert/strict";
import * as fc from "fast-check";
import { folder } from "../../testing/folders.ts";
import { KeptRequests } from "./kept_requests.ts";

Deno.test("every kept request comes back whole, whatever it shares with the others", () => {
  const conversations = fc.array(fc.array(fc.constantFrom("a", "b", "é"), { maxLength: 6 }), {
    minLength: 1,
    maxLength: 8,
  });
  const place = folder();
  fc.assert(
    fc.property(conversations, (all) => {
      const kept = new KeptRequests(place);
      const sent = all.map((letters) => letters.map((letter) => ({ role: "user", content: letter.repeat(3000) })));
      for (const messages of sent) {
        kept.keep(messages, { raw: { api: "chat", body: new TextEncoder().encode(JSON.stringify({ messages })) } });
      }
      for (const messages of sent) {
        const asked = JSON.parse(new TextDecoder().decode(kept.withQuestion(messages, "Why?").body));
        assert.deepEqual(asked.messages, [...messages, { role: "user", content: "Why?" }]);
      }
      kept.close();
    }),
    { seed: 1, numRuns: 50 },
  );
});
