import assert from "node:assert/strict";
import { filesOf, textOf } from "./files.ts";
import { linkTo, withLinksAsCopies } from "./links.ts";

Deno.test("links are followed through each other, and never out of the workspace or in a circle", () => {
  const links = {
    chain: "near",
    near: "dir/a",
    folder: "./dir/",
    "dir/up": "../b",
    through: "folder/../b",
    absolute: "/workspace/b",
    outside: "../b",
    host: "/etc/passwd",
    lookalike: "/workspace2/b",
    circle: "circle",
    dangling: "nothing",
  };
  const entries = new Map([
    ...filesOf({ "dir/a": "A", b: "B" }),
    ...Object.entries(links).map(([path, to]) => [path, linkTo(to)]),
  ]);
  assert.deepEqual(Object.fromEntries([...withLinksAsCopies(entries)].map(([path, file]) => [path, textOf(file)])), {
    "dir/a": "A",
    b: "B",
    chain: "A",
    near: "A",
    "folder/a": "A",
    "folder/up": "B",
    "dir/up": "B",
    through: "B",
    absolute: "B",
  });
});
