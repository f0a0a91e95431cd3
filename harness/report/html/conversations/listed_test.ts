import assert from "node:assert/strict";
import { breaksInWords } from "./listed.ts";

const withBreaks = (...costs) => ({ session: { cache_breaks: costs.map((cost_usd) => ({ cost_usd })) } });

Deno.test("the cost of cache breaks says so if it leaves out some that have no price", () => {
  assert.equal(breaksInWords([withBreaks(1), withBreaks(2)]), "$3.00");
  assert.equal(breaksInWords([withBreaks(1), withBreaks(2, null)]), "at least $3.00");
  assert.equal(breaksInWords([withBreaks(null, null)]), "2");
});
