import assert from "node:assert/strict";
import { ask } from "../testing/requests.ts";
import { events } from "../testing/stand_in.ts";
import { streamWithoutKeys, withoutKeys } from "./masking.ts";

const KEYS = ["secret", "secret-and-more", 'pä/ss"word'];

Deno.test("a key is masked whole, also inside a longer one, in JSON and in a URL", () => {
  const text = `secret-and-more ${JSON.stringify(KEYS[2])} ?k=${encodeURIComponent(KEYS[2])} short`;
  assert.equal(withoutKeys(text, [...KEYS, "short"]), '[key] "[key]" ?k=[key] short');
});

Deno.test("a stream is masked wherever its chunks end", async () => {
  const text = `${KEYS.join(" 😀 ")}, then some plain words, ${KEYS.join("")}`.repeat(2);
  const bytes = new TextEncoder().encode(text);
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = Array.from(
      { length: Math.ceil(bytes.length / size) },
      (_, n) => bytes.slice(n * size, (n + 1) * size),
    );
    assert.equal(
      await new Response(streamWithoutKeys(ReadableStream.from(chunks), KEYS)).text(),
      withoutKeys(text, KEYS),
    );
  }
});

Deno.test("a reply that is not JSON shows no part of the model's key", async () => {
  const { error } = await ask(() => events("sk-planted-key is not a key that this server knows"));
  assert.equal(error.message, "The stream broke: It sent invalid JSON");
});
