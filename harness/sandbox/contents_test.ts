import assert from "node:assert/strict";
import * as fc from "fast-check";
import { folder } from "../testing/folders.ts";
import { ContentStore, sizeOf, StoredFile } from "./contents.ts";
import { hashFiles, sameBytes } from "./files.ts";

Deno.test("a file reads, compares and hashes the same from the disk as from memory, and leaves no file behind", () => {
  const place = folder();
  const store = new ContentStore(place, { memoryMiB: -1 });
  const bytes = fc.uint8Array({ maxLength: 3, max: 1 });
  const property = fc.property(bytes, bytes, (a, b) => {
    const kept = { bytes: a, executable: false };
    const stored = store.add(a, kept);
    assert.ok(stored instanceof StoredFile);
    assert.deepEqual([stored.bytes, sizeOf(stored)], [a, a.length]);
    assert.equal(hashFiles(new Map([["f", stored]])), hashFiles(new Map([["f", kept]])));
    assert.equal(sameBytes(kept, store.add(b, kept)), a.join() === b.join());
  });
  fc.assert(property, { seed: 1 });
  assert.deepEqual([...Deno.readDirSync(place)], []);
  store.close();
});
