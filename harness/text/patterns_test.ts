import assert from "node:assert/strict";
import * as fc from "fast-check";
import picomatch from "picomatch";
import { globMatcher } from "./globs.ts";
import { findMatches, hasMatch, PatternTooSlow } from "./patterns.ts";

const joined = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(""));

Deno.test("a pattern finds what JavaScript finds, with look-arounds and back-references", () => {
  const source = joined(["a", "b*", "(a|b)\\1", "(?=a)", "(?!b)", "(?<=a)", "(?<!b)", "^", "$", "\\s", ".", "\\b"], 4);
  fc.assert(
    fc.property(source, joined(["a", "b", "\n", "\r", "😀"], 8), (source, text) => {
      const expression = new RegExp(source, "gm");
      const all = text.match(expression) ?? [];
      const { count, start, end } = findMatches(expression, text);
      assert.deepEqual([count, text.slice(start, end)], [all.length, all.at(-1) ?? ""]);
      assert.equal(hasMatch(expression, text), all.length > 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a pattern that runs out of time or stack throws, and the next one runs", () => {
  assert.throws(() => hasMatch(/^(\w+\s?)+$/, `${"a".repeat(60)}!`), PatternTooSlow);
  assert.throws(() => hasMatch(/^(?:a|(b))*c/, "ab".repeat(1e7)), PatternTooSlow);
  assert.ok(hasMatch(/^(\w+\s?)+$/, "two words"));
});

Deno.test("a glob matches as picomatch says, and one that backtracks without end throws", () => {
  const glob = joined(["a", "b", "/", "*", "**/", "?", "{a,*b}", "@(a|b)", "[ab]", ".", "!"], 6).map((g) => `${g}*`);
  fc.assert(
    fc.property(glob, joined(["a", "b", "/", "."], 6), (glob, path) => {
      assert.equal(globMatcher(glob)(path), picomatch(glob, { dot: true, windows: false })(path));
    }),
    { seed: 1, numRuns: 1000 },
  );
  assert.throws(() => globMatcher(`${"*a".repeat(12)}*b`)("a".repeat(200)), PatternTooSlow);
});
