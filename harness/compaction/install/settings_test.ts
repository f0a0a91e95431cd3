import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { hookIn, withHook, withoutHook } from "./settings.ts";

const ENTRY = { matcher: "compact", hook: { type: "command", command: "node '/p/harnesslab/restore.mjs' || true" } };
const OWN = { matcher: "startup", hooks: [{ type: "command", command: "echo hello" }] };
const named = (text) => ({ name: "settings.json", text });
const read = (text) => {
  const errors = [];
  const value = parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return JSON.parse(JSON.stringify(value));
};

Deno.test("in settings of any style, adding changes nothing else, and removing gives back the bytes", () => {
  const values = fc.constantFrom(
    {},
    { model: "x" },
    { hooks: {} },
    { hooks: { Stop: [OWN] }, model: "x" },
    { hooks: { SessionStart: [] } },
    { env: { A: "}" }, hooks: { SessionStart: [OWN, OWN], Stop: [] } },
  );
  const styles = fc.subarray([
    (text) =>
      text.replace(/([^\s[{])(\s*[}\]])/g, (all, last, end) => last === '"' && end === "}" ? all : `${last},${end}`),
    (text) => text.replace(/\n/g, " // a note, with ]\n"),
    (text) => text.replace(/\{\}|\[\]/g, (pair) => `${pair[0]} /* empty */ ${pair[1]}`),
    (text) => text.replace(/\{\}|\[\]/g, (pair) => `${pair[0]}\n\n${pair[1]}`),
    (text) => `\n${text}\n\n`,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\ufeff${text}`,
  ]);
  const property = fc.property(values, fc.constantFrom(0, 2, 4, "\t"), styles, (value, indent, changes) => {
    const before = changes.reduce((text, change) => change(text), JSON.stringify(value, null, indent));
    const { text, added } = withHook(named(before), ENTRY);
    const SessionStart = [...value.hooks?.SessionStart ?? [], { matcher: "compact", hooks: [ENTRY.hook] }];
    assert.deepEqual(read(text), { ...value, hooks: { ...value.hooks, SessionStart } });
    assert.deepEqual(hookIn(named(text)), ENTRY);
    if (before.includes("\r\n")) assert.doesNotMatch(text, /[^\r]\n/);
    assert.equal(withoutHook(named(text), added), before);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("the hook is written with the file's own indent, after a comment on the line before", () => {
  const { text } = withHook(named('{\n\t"model": "x" // cheap\n}\n'), ENTRY);
  assert.match(text, /^\{\n\t"model": "x", \/\/ cheap\n\t"hooks": \{\n\t\t"SessionStart": \[\n[^]*\n\t\}\n\}\n$/);
});

Deno.test("removing keeps what was added since, also inside our own entry", () => {
  const { text, added } = withHook(named("{}"), ENTRY);
  const edits = [
    [(value) => value.permissions = { allow: ["ls"] }, { permissions: { allow: ["ls"] } }],
    [({ hooks }) => hooks.Stop = [OWN], { hooks: { Stop: [OWN] } }],
    [({ hooks }) => hooks.SessionStart.push(OWN), { hooks: { SessionStart: [OWN] } }],
    [({ hooks }) => hooks.SessionStart[0].hooks.push(...OWN.hooks), {
      hooks: { SessionStart: [{ ...OWN, matcher: "compact" }] },
    }],
  ];
  for (const [edit, left] of edits) {
    const value = JSON.parse(text);
    edit(value);
    assert.equal(withoutHook(named(JSON.stringify(value, null, 2)), added), JSON.stringify(left, null, 2));
  }
});

Deno.test("settings that cannot be read are refused with the place", () => {
  assert.throws(
    () => withHook(named('{\n"a": 1\n"b": 2}'), ENTRY),
    /settings.json:3: is not valid JSON \(comma expected\)/,
  );
  assert.throws(() => withHook(named("[]"), ENTRY), /it must be a mapping/);
  assert.throws(() => withHook(named('{"hooks": {"SessionStart": {}}}'), ENTRY), /"hooks.SessionStart" must be a list/);
  assert.throws(() => withHook(named("[".repeat(100_000)), ENTRY), /nested too deeply/);
});
