import assert from "node:assert/strict";
import { foldedLedger } from "./ledger.ts";

const step = (name, args, ok = true) => [
  { role: "assistant", content: "", reasoning: "", calls: [{ id: "1", name, arguments: JSON.stringify(args) }] },
  { role: "tool", callId: "1", content: "", ok },
];

Deno.test("a folded ledger names the files that any agent's tools wrote, the latest last", () => {
  const history = [
    ...step("write_file", { path: "a.js" }),
    ...step("Edit", { file_path: "b.js" }),
    ...step("Write", { file_path: "refused.js" }, false),
    ...step("Read", { file_path: "read.js" }),
    ...step("edit_file", { path: "a.js" }),
  ];
  assert.match(foldedLedger(history).content, /Files that you wrote: b\.js, a\.js\]$/);
});
