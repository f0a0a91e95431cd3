import assert from "node:assert/strict";
import { summariseBreaks } from "./cache_breaks.ts";

const BREAK = {
  cause: "summary",
  role: "user",
  measured: true,
  tokens: 100,
  freed: 1000,
  calls_after: 3,
  cost_usd: 1,
  overhead_cost_usd: 3,
  saving_per_call_usd: 2,
};

Deno.test("breaks count as measured only if every one of them is", () => {
  assert.equal(summariseBreaks([BREAK, BREAK])[0].measured, true);
  assert.equal(summariseBreaks([BREAK, { ...BREAK, measured: false }])[0].measured, false);
});

Deno.test("a rewrite that makes the request longer never breaks even", () => {
  assert.equal(summariseBreaks([BREAK])[0].break_even_calls, 2);
  assert.equal(summariseBreaks([{ ...BREAK, freed: -1000, saving_per_call_usd: -2 }])[0].break_even_calls, null);
});
