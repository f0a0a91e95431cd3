import assert from "node:assert/strict";
import { actionsOf, alignActions, isSameAction } from "./parting.ts";

/** "ab|c" is two turns, of the actions a and b, and c. */
function actions(turns) {
  const all = turns.split("|").flatMap((texts, index) => [...texts].map((text) => ({ turn: index + 1, text })));
  return all.map((action, index) => ({ ...action, step: index + 1 }));
}

const aligned = (own, baseline) =>
  alignActions(actions(own), actions(baseline)).map((pair) => `${pair.own?.text ?? "-"}${pair.baseline?.text ?? "-"}`)
    .join(" ");

Deno.test("an extra step shifts no later one, and steps are paired only within a turn", () => {
  assert.equal(aligned("axbc", "abc"), "aa x- bb cc");
  assert.equal(aligned("axyc", "abc"), "aa xb y- cc");
  assert.equal(aligned("a|b", "ab|c|d"), "aa -b bc -d");
});

Deno.test("call ids, the order of arguments and the words around a call are no difference", () => {
  const action = (content, id, args) =>
    actionsOf([{
      number: 1,
      call: { turn: 1 },
      reply: { content, calls: [{ id, name: "read", arguments: args }] },
    }])[0];
  const own = action("Reading.", "1", '{"path":"a","lines":2}');
  assert.ok(isSameAction({ own, baseline: action("Let me see.", "2", '{ "lines": 2, "path": "a" }') }));
  assert.ok(!isSameAction({ own, baseline: action("Reading.", "1", '{"path":"a","lines":"2"}') }));
});
