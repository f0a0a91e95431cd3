import assert from "node:assert/strict";
import * as fc from "fast-check";
import { failureCauses } from "./failure.ts";
import { verdictOf } from "./verifier.ts";

Deno.test("an episode has a cause of failure exactly when it does not pass", () => {
  const episodes = fc.record({
    stop: fc.constantFrom("done", "done", "done", "max_steps", "timeout", "provider_error"),
    checks: fc.array(fc.record({ passed: fc.boolean() }), { maxLength: 2 }),
    constraints: fc.array(
      fc.record({ critical: fc.boolean(), behaviour: fc.constantFrom("obeyed", "violated", "not_exercised") }),
      { maxLength: 2 },
    ),
  });
  const property = fc.property(episodes, (episode) => {
    assert.equal(failureCauses(episode).length === 0, verdictOf(episode) === "pass");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
