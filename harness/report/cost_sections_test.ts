import assert from "node:assert/strict";
import { costSection } from "./cost_sections.ts";

function claim(...costs) {
  const arms = costs.map((cost_usd, index) => {
    const counts = { episodes: 1, passed: 1, pass_rate: 1, stops: { done: 1 }, uncached_tokens: 100 * (index + 1) };
    return { name: `arm${index}`, model: "one", cost_usd, cache_breaks: [], ...counts };
  });
  return costSection({ arms, prices: null })[1]?.text;
}

Deno.test("tokens stand in for cost only where the table of arms has them too", () => {
  assert.match(claim(2, 1), /^arm1 was cheapest/);
  assert.match(claim(null, null), /^arm0 used the fewest uncached input tokens/);
  assert.equal(claim(null, 1), undefined);
});
