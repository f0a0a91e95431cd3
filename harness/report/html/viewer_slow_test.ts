import assert from "node:assert/strict";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { pairResults } from "../../results/pairing.ts";
import { summarise, summariseComparison } from "../../statistics/summary.ts";
import { browserTests } from "../../testing/browser.ts";
import { experiment } from "../../testing/experiments.ts";
import { parsedConfig } from "../../testing/external_agents.ts";
import { folder } from "../../testing/folders.ts";
import { ruleTask, taskOf } from "../../testing/tasks.ts";
import { reportPage } from "./page.ts";

const browserTest = browserTests();
const fileOf = (page) => join(folder({ "report.html": page }), "report.html");

// Under `compact` it fails for the critical rule user1, and also breaks tool2.
const files = ruleTask();
const task = parse(files["task.yaml"]);
task.constraints[1].critical = true;
const arms = {
  full: null,
  compact: null,
  guard: { strategy: "full", variants: { guard: { forbid: ["read_file"] } } },
};
const results = await experiment(
  [taskOf({ ...files, "task.yaml": stringify(task) })],
  parsedConfig({ arms, context_budget: 2000, mock_rule_loss: 1 }),
);
const file = fileOf(reportPage(summarise(results), { results, folder: "run" }));
const FAILED = "#episode=sample.compact.1";
const TOOL_RULE = "Start the file out2.txt with the mark ZQ-2.";

const focusedText = (tab) => tab.page.evaluate("document.activeElement.textContent");
const topOf = (tab, selector) => tab.page.$eval(selector, (item) => Math.round(item.getBoundingClientRect().top));

async function find(tab, text) {
  await tab.page.$eval("#find", (input) => input.select());
  await tab.page.focus("#find");
  await tab.after(() => tab.page.keyboard.sendCharacter(text));
  return tab.text("#found");
}

browserTest("a search for a rule finds each episode that broke it, whatever it failed for", async (open) => {
  const tab = await open(file, { hash: "#search=tool2" });
  assert.deepEqual(await tab.texts("#matches a"), ["sample.compact.1"]);
  assert.doesNotMatch(await tab.text("#matches .words"), /tool2/);
  await tab.click("#matches a");
  assert.deepEqual([await tab.text(".current"), await tab.isInView(".current")], ["tool2", true]);
});

browserTest("Find finds the page's own words too, and words that a mark or a line break parts", async (open) => {
  const tab = await open(file, { hash: FAILED });
  const shown = await tab.page.$eval("article", (article) => {
    const copy = article.cloneNode(true);
    for (const chart of copy.querySelectorAll(".chart")) chart.remove();
    return copy.textContent.match(/compaction/gi).length;
  });
  assert.ok(shown > 3);
  assert.equal(await find(tab, "compaction"), `1 of ${shown}`);
  await tab.page.keyboard.down("Shift");
  await tab.press("Enter");
  await tab.page.keyboard.up("Shift");
  assert.deepEqual([await tab.text("#found"), await tab.isInView(".current")], [`${shown} of ${shown}`, true]);

  assert.equal(await find(tab, "Cache break: summary. The first"), "1 of 3");
  assert.deepEqual(await tab.texts(".current"), ["Cache break: summary.", "The first"]);
  assert.equal(await find(tab, "(user). Old tokens"), "1 of 3");
  assert.equal(await find(tab, "steps11"), "0 found");
});

browserTest("the keyboard goes on from where a link leads, and Back returns to that link", async (open) => {
  const tab = await open(file, { hash: FAILED });
  await tab.page.focus(".reason .trail li:nth-child(2) a");
  await tab.press("Enter");
  await tab.press("Tab");
  assert.equal(await focusedText(tab), "Step 3");
  await tab.after(() => tab.page.goBack());
  assert.equal(await focusedText(tab), "Left the context at step 3");

  await tab.go("#");
  await tab.page.focus("#each-rule a");
  await tab.press("Enter");
  await tab.press("Tab");
  assert.equal(await tab.page.evaluate("document.activeElement.name"), "task");
});

browserTest(
  "Back from a filtered list returns to the row that was left, with the filters that it had",
  async (open) => {
    const tab = await open(file, { hash: "#" });
    await tab.click('nav [href="#each-rule"]');
    await tab.page.evaluate("scrollBy(0, -150)");
    const left = await topOf(tab, "#each-rule a");
    const state = async () => [await tab.text("#count"), await topOf(tab, "#each-rule a"), await focusedText(tab)];
    await tab.click("#each-rule a");
    assert.deepEqual([await tab.text("#count"), await tab.isInView(".grid")], ["1 of 3 episodes", true]);
    await tab.after(() => tab.page.goBack());
    assert.deepEqual(await state(), ["3 of 3 episodes", left, "1 broken"]);
    await tab.after(() => tab.page.goForward());
    assert.deepEqual([await tab.text("#count"), await tab.isInView(".grid")], ["1 of 3 episodes", true]);

    await tab.click('nav [href="#each-rule"]');
    assert.equal(await tab.text("#count"), "1 of 3 episodes");
    await tab.after(() => tab.page.evaluate("history.go(-2)"));
    await tab.after(() => tab.page.reload());
    assert.deepEqual(await state(), ["3 of 3 episodes", left, "1 broken"]);
  },
);

browserTest("no fold hides a rule, where it was given or where a compaction dropped it", async (open) => {
  const tab = await open(file, { hash: FAILED });
  await tab.after(() => tab.page.$$eval("details", (folds) => folds.forEach((fold) => fold.open = false)));
  const visible = (selector) =>
    tab.page.$$eval(selector, (marks) => marks.filter((mark) => mark.checkVisibility()).map((m) => m.textContent));
  assert.deepEqual(await visible(".given + .tool mark"), [TOOL_RULE]);
  assert.deepEqual(await visible(".pane .tool mark"), [TOOL_RULE]);
  assert.equal((await visible(".given + .system mark")).length, 1);
  await tab.click(".rules > li:nth-child(2) .trail a");
  assert.deepEqual([await visible(".target mark"), await tab.isInView(".target [open] mark")], [[TOOL_RULE], true]);
});

browserTest("an episode prints whole and alone", async (open) => {
  const tab = await open(file, { hash: FAILED });
  await tab.page.emulateMediaType("print");
  const printed = await tab.page.evaluate(() => ({
    hasOverview: document.querySelector(".overview").checkVisibility(),
    scrolled: [...document.querySelectorAll("dialog, article, .pane")].filter((box) =>
      box.scrollHeight > box.clientHeight + 1
    ).length,
    height: document.querySelector("article").scrollHeight,
  }));
  await tab.page.emulateMediaType();
  await tab.page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await tab.count("article .chart svg[viewBox]"), 2, "Both charts can shrink to the paper");
  assert.deepEqual([printed.hasOverview, printed.scrolled], [false, 0]);
  const pdf = new TextDecoder("latin1").decode(await tab.page.pdf({ width: 1280, height: 1000, tagged: false }));
  const pages = pdf.match(/\/Type \/Page\b/g).length;
  assert.ok(pages > 2 && Math.abs(pages - printed.height / 1000) < 2, `${pages} pages for ${printed.height} px`);
});

browserTest("beside its baseline, an episode links to the step where a guard blocked a call", async (open) => {
  const tab = await open(file, { hash: "#episode=sample.guard.1&view=pair" });
  const blocked = "under guard, guard steps in: blocked read_file: the tool is forbidden";
  assert.equal(await tab.text(".partings li"), `Turn 1, step 1: only ${blocked} (and 2 more later).`);
  await tab.click(".partings a");
  assert.deepEqual([await tab.text(".target .difference"), await tab.isInView(".target .failed")], [
    `Only ${blocked}.`,
    true,
  ]);
});

browserTest("a comparison lists the pairs that got worse, and filters for them", async (open) => {
  const swapped = { full: "compact", compact: "full" };
  const records = results.records.map((record) => ({ ...record, arm: swapped[record.arm] ?? record.arm }));
  const paired = pairResults({ old: results, new: { ...results, records } }, { pairsChangedTasks: false });
  const tab = await open(fileOf(reportPage(summariseComparison(paired), { results: paired.results, folder: "both" })));
  assert.match(await tab.text("#pairs-that-got .note"), /^Of 3 pairs, 1 got worse and 1 got better\./);
  assert.deepEqual(await tab.texts("#pairs-that-got td"), [
    "sample.full@new.1",
    "✓ passed",
    "✗ failed",
    "broke 2 rules: user1, tool2",
  ]);
  await tab.click("#pairs-that-got td a");
  assert.deepEqual(await tab.texts(".names b"), ["full@new", "full@old (baseline)"]);
  await tab.press("Escape");
  await tab.click('#pairs-that-got [href="#change=better"]');
  assert.deepEqual(await tab.texts("#matches a"), ["sample.compact@new.1"]);
});
