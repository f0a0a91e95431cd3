import assert from "node:assert/strict";
import { withRulesMarked } from "./rule_marks.ts";

const RULE = { id: "r", rule: "Put ZQ-1 in <head> of out.txt.", keywords: ["ZQ-1", "out.txt"] };
const marked = (text, rules = [RULE]) => withRulesMarked(text, rules).text.replace(/<\/?mark[^>]*>/g, "*");

Deno.test("a rule is marked word for word, or in the sentences that have its keywords", () => {
  assert.equal(marked(`So: ${RULE.rule} Go.`), "So: *Put ZQ-1 in &lt;head&gt; of out.txt.* Go.");
  assert.equal(marked("Done. Edit OUT.txt now. Wait.\n- use zq-1"), "Done. *Edit OUT.txt now.* Wait.\n*- use zq-1*");
  assert.equal(marked("Edit out.txt, and use ZQ-12."), "Edit out.txt, and use ZQ-12.");
});

Deno.test("two rules in one sentence do not repeat it", () => {
  assert.equal(marked("ZQ-1 in out.txt.", [RULE, { ...RULE, id: "s" }]), "*ZQ-1 in out.txt.*");
});
