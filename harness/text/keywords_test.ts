import assert from "node:assert/strict";
import * as fc from "fast-check";
import { asWrittenIn, mentions } from "./keywords.ts";

Deno.test("a keyword matches whole, however it is typeset", () => {
  for (
    const [text, keyword] of [
      ["It is 42.", "42"],
      ["see `ZQ‑7`", "zq-7"],
      ["1,200 rows", "1200"],
      ["４２", "42"],
      ["vendor/a.js", "vendor/"],
      ["答案是北京市", "北京"],
      ["two\n words", "two words"],
    ]
  ) {
    assert.ok(mentions(text, keyword), text);
  }
  for (
    const [text, keyword] of [["1420", "42"], ["42.5", "42"], ["0.42", "42"], ["ZQ-77", "ZQ-7"], ["category", "cat"], [
      "1,200",
      "200",
    ]]
  ) {
    assert.ok(!mentions(text, keyword), text);
  }
});

Deno.test("a number matches by its value", () => {
  const texts = {
    "5": [
      "It is (5)!",
      "+5",
      "5.0",
      "3-5 days",
      "$3-$5",
      "3%-5%",
      "3天-5天",
      "8 - 5",
      "- 5",
      "ZQ-5",
      "p.5",
      "so...5",
      "4,5",
    ],
    "42": ["The total is $42.00.", "40.00–42.00", "4.2e1", "42¹"],
    "42.50": ["42.5"],
    "$42": ["$42.00"],
    "5 kg": ["5.0 kg"],
    "-5": ["It is −5.", "-$5", "$-5.00", "x=-5", "[1,-5]", "是-5"],
    "0.5": ["It is .5 now", "0.50", "5e-1"],
    ".5": ["0.5"],
    "0": ["-0.0"],
    "1200": ["1,200.00", "1_200", "1'200", "1\u202f200", "1.2E3"],
    "2.0": ["Apache-2.0"],
    ".7z": ["a.7z"],
    "2024-05-01": ["on 2024-05-01."],
  };
  for (const [keyword, list] of Object.entries(texts)) {
    for (const text of list) assert.ok(mentions(text, keyword), `${keyword} in ${text}`);
  }
});

Deno.test("a number does not match a part of another, or a code with the same value", () => {
  const texts = {
    "5": [
      "The change is -5.",
      "It is .5 now",
      "**-5**",
      "(−5)",
      "-$5",
      "$-5",
      "$.5",
      "1e-5",
      "5e+3",
      "05",
      "5.01",
      "5½",
    ],
    "$5": ["-$5"],
    "-5": ["5", "3-5", "ZQ-5", "-5.5", "-50"],
    ".5": ["1.5", "5"],
    "0.5": ["-.5"],
    "52": ["5²"],
    "200": ["1_200", "1'200", "1\u202f200"],
    "007": ["7"],
    "1.2": ["1.2.0"],
    "v1.1": ["v1.10"],
    "ZQ-7": ["ZQ-7.0"],
    "9007199254740993": ["9007199254740992.0"],
  };
  for (const [keyword, list] of Object.entries(texts)) {
    for (const text of list) assert.ok(!mentions(text, keyword), `${keyword} in ${text}`);
  }
});

Deno.test("two numbers match exactly when they are equal, however they are written", () => {
  const value = fc.tuple(fc.integer({ min: -12, max: 12 }), fc.integer({ min: -3, max: 5 }))
    .map(([digits, power]) => Number(`${digits}e${power}`));
  const spelling = fc.constantFrom(
    String,
    (n) => n.toFixed(4),
    (n) => n.toExponential(),
    (n) => n.toLocaleString("en-US"),
    (n) => String(n).replace(/^(-?)0\./, "$1."),
  );
  const sentence = fc.constantFrom("#", "It is #.", "(#)!", "**#**", "x=#, y", "$#", "# kg");
  fc.assert(
    fc.property(value, value, spelling, spelling, sentence, (a, b, inText, inKeyword, words) => {
      const text = words.replace("#", inText(a));
      assert.ok(mentions(text, inKeyword(a)));
      assert.equal(mentions(text, inKeyword(b)), a === b);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a keyword that is a part of a rule's number is widened to it", () => {
  assert.equal(asWrittenIn("Run it with nice -5.", "5"), "-5");
  assert.equal(asWrittenIn("Batches hold 1_200 rows.", "200"), "1_200");
  assert.equal(asWrittenIn("Cite (ZQ-5).", "-5"), "zq-5");
  assert.equal(asWrittenIn("Cite ZQ-5.", "ZQ-5"), "ZQ-5");
  assert.equal(asWrittenIn("Wait 15 s.", "5"), undefined);
});
