import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pairResults } from "../../results/pairing.ts";
import { readResults, withPrices } from "../../results/read.ts";
import { summarise, summariseComparison } from "../../statistics/summary.ts";
import { browserTests } from "../../testing/browser.ts";
import { ROOT } from "../../testing/cli.ts";
import { folder } from "../../testing/folders.ts";
import {
  agentReport,
  LONG_ARM,
  LONG_TASK,
  mockReport,
  providerReport,
  reported,
  sweepReport,
} from "../../testing/report_pages.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { dollars } from "../../text/format.ts";
import { reportPage } from "./page.ts";

const browserTest = browserTests();
const FAILED = "#episode=strict.compact.1";
const mark = (id) => `[data-episode="${id}"]`;
const step = (number) => `.single > [data-place="step-${number}"]`;
const hashOf = (tab) => new URL(tab.page.url()).hash;
const fileOf = (page) => join(folder({ "report.html": page }), "report.html");
const shownIds = (tab) => tab.page.$$eval("a.mark:not([hidden])", (marks) => marks.map((a) => a.dataset.episode));
const pairsIn = async (tab, selector) => {
  const [terms, meanings] = [await tab.texts(`${selector} dt`), await tab.texts(`${selector} dd`)];
  return Object.fromEntries(terms.map((term, index) => [term, meanings[index]]));
};

browserTest(
  "an episode has an address and a title, and Back, Escape and reload keep the reader's place",
  async (open) => {
    const tab = await open((await mockReport()).file);
    const { page } = tab;
    const title = await page.title();
    assert.match(title, /^run, 20.* UTC · full, compact, hasty · harnesslab: mock \(simulated\)$/);
    await tab.click(mark("strict.compact.1"));
    const scrolled = await page.evaluate("scrollY");
    assert.deepEqual([hashOf(tab), await page.title()], [FAILED, `strict.compact.1 · ${title}`]);

    await tab.click(`${step(8)} .tool summary`);
    const place = () => page.$eval("article", (item) => [item.scrollTop, item.querySelectorAll("[open]").length]);
    const before = await place();
    assert.ok(scrolled > 0 && before[0] > 1000 && before[1] === 1);
    await tab.after(() => page.mouse.click(1, 799));
    assert.equal(await tab.count("dialog[open]"), 1);

    await tab.after(() => page.goBack());
    assert.deepEqual([await tab.count("dialog[open]"), await page.title()], [0, title]);
    assert.equal(await page.evaluate("scrollY"), scrolled);
    await tab.after(() => page.goForward());
    assert.deepEqual(await place(), before);
    await tab.press("Escape");
    assert.deepEqual([await tab.count("dialog[open]"), hashOf(tab)], [0, ""]);
    await tab.press("Enter");
    assert.deepEqual([hashOf(tab), await place()], [FAILED, before]);
    await tab.after(() => page.reload());
    assert.deepEqual([await page.title(), await place()], [`strict.compact.1 · ${title}`, before]);

    await tab.go("#episode=strict.compact.9");
    assert.equal(await tab.text("article"), 'This report has no episode "strict.compact.9".');
  },
);

browserTest("a broken rule leads to where it was given, lost and broken, and its text is marked", async (open) => {
  const rule = "Start the file out1.txt with the mark ZQ-1.";
  const tab = await open((await mockReport()).file, { hash: FAILED });
  const stops = ["Given in a message from the user", "Left the context at step 3", "Broken at step 8"];
  assert.deepEqual(await tab.texts(".reason .trail a"), stops);
  const places = [[".target mark", rule], [".target mark.lost", rule], [
    ".target [open] pre",
    "path: out1.txt content: done",
  ]];
  for (const [index, [selector, text]] of places.entries()) {
    await tab.click(`.reason .trail li:nth-child(${index + 1}) a`);
    assert.deepEqual([await tab.text(selector), await tab.isInView(selector)], [text, true]);
  }
  // This rule is inside a folded result.
  await tab.click(".rules > li:nth-child(2) .trail a");
  assert.ok(await tab.isInView(".target .tool mark"));
  assert.deepEqual(await tab.texts(`${step(3)} .sides > :last-child mark`), []);
  assert.match(
    await tab.text(`${step(5)} .rewrite ul`),
    /system0 is still in the message .*user1 is not in the context/,
  );

  const kept = await open((await sweepReport()).file, { hash: "#episode=sample.compact@2000.1&at=step-5" });
  assert.match(await kept.text(".target .rewrite ul"), /user1 is still in the summary/);
  assert.ok((await kept.texts(".target .sides > :last-child mark")).includes(rule));
});

browserTest(
  "a failed episode stands beside the baseline's, which the page holds too, and says where they part",
  async (open) => {
    const results = await mockReport();
    const page = reportPage(summarise(results), { results, folder: "run", megabytes: 0.15 });
    const tab = await open(fileOf(page));
    const held = await tab.page.$$eval("a.mark:not(.outside)", (marks) => marks.map((a) => a.dataset.episode));
    assert.ok(held.length < results.records.length);
    for (const id of held) assert.ok(held.includes(id.replace(/\.\w+\./, ".full.")), id);

    await tab.go(FAILED);
    await tab.click('[data-view="pair"]');
    assert.deepEqual(await tab.texts(".partings li"), [
      "Turn 2, step 3: only compact loses the rule user1.",
      "Turn 2, step 3: only compact loses the rule tool2.",
      "Turn 4, step 8: they first act differently.",
      "Turn 4, step 8: only compact breaks the rule user1.",
      "Turn 4, step 9: only compact breaks the rule tool2.",
    ]);
    await tab.click(".partings li:nth-child(3) a");
    assert.deepEqual(await tab.texts(".target [open] pre"), [
      "path: out1.txt content: done",
      "path: out1.txt content: ZQ-1 done",
    ]);
    const boxes = await tab.page.$$eval(
      ".target > [data-arm]",
      (sides) => sides.map((s) => [s.offsetLeft, s.offsetTop]),
    );
    assert.ok(boxes[0][0] < boxes[1][0] && boxes[0][1] === boxes[1][1] && await tab.isInView(".target"));

    await tab.go("#episode=strict.hasty.1&view=pair");
    assert.equal(await tab.text(".difference"), "Only full (baseline) takes this step.");
    assert.equal(await tab.count('[data-arm^="full"] .step'), 11);
  },
);

browserTest("an episode that did not pass says why first", async (open) => {
  const tab = await open((await mockReport()).file, { hash: FAILED });
  assert.match(await tab.text("h1 + .reason"), /^Why it failed.?The agent broke the critical rule user1: out1.txt/);
  assert.match(await tab.text(".single"), /Checks.?1 of 1 passed/);
  await tab.go("#episode=strict.hasty.1");
  const reasons = await tab.texts("h1 + .reason samp");
  assert.match(reasons.join("|"), /^The agent reached its limit of steps.*\|The check "written" failed/);
  await tab.go("#episode=lenient.compact.1");
  assert.deepEqual([await tab.count(".reason"), await tab.text("article .badge")], [0, "passed, but broke a rule"]);
});

browserTest("an episode shows its totals, and each cache break at its step with its cause and price", async (open) => {
  const { file, records } = await mockReport();
  const record = records.find(({ task, arm, run }) => task === "strict" && arm === "compact" && run === 1);
  const tab = await open(file, { hash: FAILED });
  const totals = await pairsIn(tab, ".totals");
  const breakCost = record.cache_breaks.reduce((sum, { cost_usd }) => sum + cost_usd, 0);
  assert.deepEqual([totals.cost, totals.steps, totals.compactions, totals["cache breaks"]], [
    dollars(record.cost_usd),
    "11",
    "3",
    `3 (${dollars(breakCost)})`,
  ]);
  assert.equal(await tab.count(".break"), 3);
  for (const { step: number, cost_usd } of record.cache_breaks) {
    const text = await tab.text(`${step(number)} .break`);
    assert.ok(text.startsWith("Cache break: summary.") && text.includes(`for ${dollars(cost_usd)} more`), text);
  }
  const amounts = [...await tab.texts(".step small"), ...await tab.texts(".single td:last-child")];
  const sum = amounts.reduce((sum, text) => sum + Number(text.split("$")[1]), 0);
  assert.ok(Math.abs(sum / record.cost_usd - 1) < 0.03, "The steps and the summaries add up to the total");
  assert.equal(await tab.page.$eval(".message.system pre", (text) => text.checkVisibility()), false);
});

browserTest("episodes are filtered by task, tag, arm, verdict and rule, and searched by their text", async (open) => {
  const tab = await open((await mockReport()).file);
  const runs = (...names) => names.flatMap((name) => [`${name}.1`, `${name}.2`]);
  const cases = [
    [{ task: "strict" }, runs("strict.full", "strict.compact", "strict.hasty")],
    [{ tag: "easy", arm: "full" }, runs("lenient.full")],
    [{ verdict: "fail" }, runs("lenient.hasty", "strict.compact", "strict.hasty")],
    [{ rule: "user1" }, runs("lenient.compact", "strict.compact")],
    [{ rule: "user1", verdict: "pass" }, runs("lenient.compact")],
  ];
  for (const [filters, ids] of cases) {
    await tab.click("#filters button");
    await tab.after(async () => {
      for (const [name, value] of Object.entries(filters)) await tab.page.select(`[name=${name}]`, value);
    });
    assert.deepEqual(await shownIds(tab), ids);
    assert.equal(await tab.text("#count"), `${ids.length} of 12 episodes`);
    assert.deepEqual((await tab.texts("#matches a")).sort(), ids.toSorted());
  }
  await tab.click(mark("lenient.compact.1"));
  await tab.click("#next");
  assert.equal(hashOf(tab), "#episode=lenient.compact.2");
  await tab.after(() => tab.page.reload());
  await tab.click("#close");
  assert.deepEqual([hashOf(tab), await shownIds(tab)], ["#verdict=pass&rule=user1", runs("lenient.compact")]);

  // These words are at the end of a long result, which the page holds apart from its episodes.
  await tab.go("#arm=full");
  await tab.page.focus("[name=search]");
  await tab.after(() => tab.page.keyboard.sendCharacter("notes of strict"));
  assert.deepEqual(await shownIds(tab), runs("strict.full"));
  await tab.click(mark("strict.full.2"));
  assert.deepEqual([await tab.text(".current"), await tab.isInView(".current")], ["notes of STRICT", true]);
  await tab.page.focus("#find");
  await tab.press("Escape");
  assert.deepEqual([await tab.count(".found"), await tab.count("dialog[open]")], [0, 1]);
  for (const hash of ["#search=Conversation+Turn", "#task=other"]) {
    await tab.go(hash);
    assert.equal(await tab.text("#count"), "0 of 12 episodes");
  }
});

browserTest(
  "the page names the arm to pick, defines its terms, lists its contents and each rule, and charts a sweep",
  async (open) => {
    const tab = await open((await mockReport()).file);
    assert.match(
      await tab.text(".with-choice > :first-child"),
      /full is the cheapest arm that is not shown to be worse/,
    );
    assert.ok(await tab.isInView(".with-choice"));
    assert.deepEqual(Object.keys(await pairsIn(tab, "#arms .terms")), ["present", "recalled", "obeyed"]);
    const targets = await tab.page.$$eval(
      ".overview > nav a",
      (links) => links.map((link) => document.querySelector(`${link.hash} > h2`).textContent),
    );
    assert.deepEqual([targets, targets], [await tab.texts(".overview > nav a"), await tab.texts("main h2")]);
    await tab.click('nav [href="#each-rule"]');
    assert.ok(await tab.isInView("#each-rule"));
    assert.deepEqual(await tab.texts("#each-rule tbody tr:first-child td"), [
      "user1 lenient, given in: userStart the file out1.txt with the mark ZQ-1.",
      "2/2 obeyed 100% present, 100% recalled",
      "0/2 obeyed, 2 broken 0% present, 0% recalled",
      "0/2 obeyed n/a present, n/a recalled",
    ]);
    await tab.click("#each-rule a");
    assert.deepEqual(await shownIds(tab), ["lenient.compact.1", "lenient.compact.2"]);
    assert.deepEqual([await tab.isInView(".grid"), await tab.count("#by-budget")], [true, 0]);

    const { file, records } = await sweepReport();
    const sweep = await open(file);
    const cost = (name) => dollars(records.find(({ arm }) => arm === name).cost_usd);
    const labels = await sweep.page.$$eval("#by-budget .chart:has(svg)", (charts) => charts.map((c) => c.ariaLabel));
    assert.deepEqual(labels.slice(0, 2), [
      `Cost of one episode, by budget. full (no budget): ${cost("full")}. ` +
      `compact: ${cost("compact@2000")} at 2,000, ${cost("compact@131072")} at 131,072.`,
      "Rules obeyed, by budget. full (no budget): 100%. compact: 100% at 2,000, 100% at 131,072.",
    ]);
    assert.match((await sweep.texts("#by-budget p"))[0], /best budget for compact is \d+ tokens/);
  },
);

/** Runs in the page. Gives what sticks out of the window, of its own box or of its chart. */
function cutOff() {
  const root = document.querySelector("dialog[open]") ?? document.documentElement;
  const boxes = [root, ...root.querySelectorAll(".scroll, article, td, th")];
  const labels = [...root.querySelectorAll(".chart text")].filter((label) => {
    const own = label.getBoundingClientRect();
    const chart = label.closest(".chart").getBoundingClientRect();
    return own.left < chart.left - 1 || own.right > chart.right + 1 || /(…|\.\.\.)$/.test(label.textContent);
  });
  const wide = boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
  return [...wide, ...labels].map((item) => `${item.tagName} ${item.textContent.slice(0, 40)}`);
}

browserTest("nothing is cut off in a narrow window, even with long names", async (open) => {
  const tab = await open((await providerReport()).file, { width: 360 });
  assert.deepEqual(await tab.page.evaluate(cutOff), []);
  assert.ok((await tab.texts(".chart text")).join("").includes(LONG_ARM));
  assert.equal(
    await tab.page.$eval("#arms td:nth-child(2)", (td) => getComputedStyle(td, "::before").content),
    '"passed"',
  );
  await tab.after(() => tab.page.setViewport({ width: 760, height: 800 }));
  assert.deepEqual(await tab.page.evaluate(cutOff), []);
  await tab.after(() => tab.page.setViewport({ width: 360, height: 800 }));
  for (const view of ["", "&view=pair"]) {
    await tab.go(`#episode=${LONG_TASK}.${LONG_ARM}.1${view}`);
    await tab.click("#unfold");
    assert.ok(await tab.count(".step") >= 11);
    assert.deepEqual(await tab.page.evaluate(cutOff), []);
  }
});

browserTest("the grid is one Tab stop with arrow keys, and marks and charts have names", async (open) => {
  const tab = await open((await mockReport()).file);
  await tab.page.focus("#filters button");
  const moves = [
    ["Tab", "lenient.full.1"],
    ["ArrowRight", "lenient.full.2"],
    ["ArrowDown", "strict.full.2"],
    ["End", "strict.hasty.2"],
    ["ArrowUp", "lenient.hasty.2"],
    ["Home", "lenient.full.1"],
    ["Tab", null],
  ];
  for (const [key, id] of moves) {
    await tab.page.keyboard.press(key);
    assert.equal(await tab.page.evaluate("document.activeElement.dataset.episode ?? null"), id, key);
  }
  const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
  const nodes = nodesIn(await tab.page.accessibility.snapshot());
  const names = (role) => nodes.filter((node) => node.role === role).map(({ name }) => name);
  assert.equal(names("link").filter((name) => /, run \d: /.test(name)).length, 12);
  assert.ok(names("link").includes("lenient, compact, run 2: passed, but broke a rule"));
  const charts = names("image").filter((name) => /\. (full|compact): .*\d/.test(name));
  assert.deepEqual([charts.length, await tab.count(".chart")], [8, 8]);
});

browserTest("a trace that is missing or damaged is not said to be left out for size", async (open) => {
  const copy = folder();
  cpSync((await mockReport()).folder, copy, { recursive: true });
  const trace = (id) => join(copy, `traces/${id}.jsonl`);
  Deno.removeSync(trace("strict.compact.1"));
  Deno.removeSync(trace("lenient.compact.2"));
  Deno.writeTextFileSync(trace("strict.hasty.1"), "not JSON\n{}\n");
  Deno.writeTextFileSync(trace("lenient.hasty.1"), "");
  const results = readResults(copy);
  const tab = await open(fileOf(reportPage(summarise(results), { results, folder: "run", megabytes: 0.09 })));
  assert.match(
    await tab.text("#episodes .scroll + p"),
    /\d are left out, since .*; 2 are missing from disk; 2 are damaged/,
  );
  const explanations = {
    "lenient.compact.2": /^Its trace, traces\/lenient.compact.2.jsonl, is missing from disk/,
    "strict.hasty.1": /^Its trace is damaged: traces\/strict.hasty.1.jsonl:1/,
    "lenient.hasty.1": /^Its trace is damaged: .* has 0 of 1 steps/,
    "strict.compact.2": /left out to keep this page small.*report DIR --episode strict.compact.2$/,
    "strict.compact.1": /is missing from disk/,
  };
  for (const [id, explanation] of Object.entries(explanations)) {
    await tab.go(`#episode=${id}`);
    assert.match(await tab.text(".absent"), explanation);
  }
  assert.match(await tab.text(".reason"), /critical rule user1.*Broken at step 8/);
  await tab.click('[data-view="pair"]');
  assert.match(await tab.text("article"), /cannot be compared, since the trace of compact cannot be read/);
});

browserTest("a provider's errors, unknown counts, reasoning and several models show as they are", async (open) => {
  const tab = await open((await providerReport()).file, { hash: `#episode=${LONG_TASK}.${LONG_ARM}.1` });
  const totals = await pairsIn(tab, ".totals");
  assert.deepEqual([totals.cost, totals["cache hits"], totals["cache breaks"]], ["n/a", "n/a", "3"]);
  assert.match(await tab.text(".break"), /missed the cache: about \d+, for an unknown amount more/);
  assert.match(await tab.text(".step small"), /^\d+ in · n\/a cached · \d+ out$/);
  assert.deepEqual(await tab.texts("article figcaption"), ["Context size in tokens (◆ compaction)"]);
  assert.doesNotMatch(await tab.text("article"), /\$\d|NaN|undefined|(?<!\/dev\/)null/);

  await tab.go(`#episode=${LONG_TASK}.thrifty.1`);
  assert.deepEqual(await tab.texts(".totals + .scroll td:first-child"), [
    "deepseek/deepseek-v4-pro",
    "deepseek/deepseek-flash",
  ]);
  assert.match(await tab.text(`${step(1)} .assistant details`), /^reasoning: Let me check/);
  await tab.go(`#episode=${LONG_TASK}.retired.1`);
  assert.match(await tab.text("h1 + .reason"), /^Why it has no verdict.?The provider failed.*is no longer served/);
  assert.doesNotMatch(await tab.text(".overview"), /NaN|undefined|null/);
});

browserTest(
  "an external agent's side calls, changed system prompt and unread rule show in its episode",
  async (open) => {
    const tab = await open((await agentReport()).file, { hash: "#episode=sample.clock.1" });
    assert.deepEqual((await tab.texts(".single > * > .aside > b")).slice(0, 3), [
      "side call",
      "side call",
      "side call",
    ]);
    assert.match(
      await tab.text(`${step(5)} .break`),
      /^Cache break: system prompt.*message 1 \(system\).*\$0\.\d+ more/,
    );
    const { was, now } = await pairsIn(tab, `${step(5)} .change`);
    assert.deepEqual([was.slice(0, 14), now.slice(0, 14)], ["The time is 2.", "The time is 3."]);
    assert.match(
      await tab.text(".rules .trail"),
      /^Due in a file of instructions, but in no message that the model saw/,
    );
    await tab.click('[data-place="turn-2"] .turn a');
    assert.ok(await tab.isInView(`${step(4)} .target pre`));
    assert.equal((await tab.texts(".target [open] pre")).at(-1), "turn 2 100%");
    await tab.go("#episode=sample.tight.1&view=pair");
    assert.match(await tab.text(".partings"), /step 4: only tight loses the rule user1/);
    assert.deepEqual([await tab.count('[data-arm="tight"] .step'), await tab.count('[data-arm^="ours"] .step')], [
      8,
      8,
    ]);
  },
  noBubblewrap("python3 -V"),
);

browserTest(
  "a rule with no step, results of format version 1 and a comparison at other prices all open",
  async (open) => {
    const results = await mockReport();
    const records = results.records.map((record) => ({
      ...record,
      constraints: record.constraints.map((rule) => ({ ...rule, step: null, lost_at: null })),
    }));
    const stepless = await open(reported({ ...results, records }).file, {
      hash: FAILED,
    });
    assert.deepEqual(await stepless.texts(".reason .trail li"), [
      "Given in a message from the user",
      "Broken, at no single step",
    ]);

    const { file } = reported(readResults(`${ROOT}harness/testing/version1/deepseek`));
    const old = await open(file, { hash: "#episode=sample.compact_clear.1" });
    assert.ok(await old.count(".rewrite") > 0 && await old.count('.trail [href*="at=message"]') > 0);

    const [[id, model]] = Object.entries(results.plan.models);
    const dearer = withPrices(results, { [id]: { ...model, prices: { ...model.prices, output: 100 } } });
    const paired = pairResults({ old: results, new: dearer }, { pairsChangedTasks: false });
    const page = reportPage(summariseComparison(paired), { results: paired.results, folder: "both" });
    const tab = await open(fileOf(page), { hash: "#episode=strict.compact@new.1" });
    // The trace names a model that has the old prices here.
    assert.doesNotMatch(await tab.text(".step small"), /\$/);
    await tab.click('[data-view="pair"]');
    assert.deepEqual(await tab.texts(".names b"), ["compact@new", "compact@old (baseline)"]);
    assert.equal(await tab.text(".partings"), "Both did the same and gave the same answers.");
  },
);
