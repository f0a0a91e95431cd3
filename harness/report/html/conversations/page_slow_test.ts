import assert from "node:assert/strict";
import { join } from "node:path";
import { browserTests } from "../../../testing/browser.ts";
import { folder } from "../../../testing/folders.ts";
import { checkoutLog, FIRST_MESSAGE, RULE, smallLog } from "../../../testing/log_page.ts";
import { summaryOfLogs } from "../../../testing/logs.ts";
import { dollars, localTime } from "../../../text/format.ts";
import { scenariosFor } from "../../logs/what_if_sections.ts";
import { writeLogPage } from "./page.ts";

const browserTest = browserTests();
const HOSTILE = '</script><img src=x onerror="console.log(1)"> \u202e and password=hunter2hunter2';
const summary = await summaryOfLogs({
  "checkout.jsonl": checkoutLog().text,
  "a.jsonl": smallLog("Write the release notes", { days: 2 }).text,
  "b.jsonl": smallLog("Write the release notes", { days: 3, project: "/blog" }).text,
  "<b>.jsonl": smallLog(HOSTILE, { days: 4, project: "/<i>" }).text,
}, { scenarios: scenariosFor({ budgets: [64_000] }) });
const checkout = summary.sessions.find(({ file }) => file.endsWith("checkout.jsonl"));
const file = join(folder({}), "report.html");
writeLogPage(summary, file);

const placeOf = (tab) => new URLSearchParams(new URL(tab.page.url()).hash.slice(1)).get("at");
const listed = async (tab) => (await tab.texts("#matches small")).map((text) => text.split(" · ")[2].split(" ")[0]);
const rawText = (tab, selector) => tab.page.$eval(selector, (item) => item.innerText);

/** Where a mark of this colour is drawn. */
async function markAt(tab, colour, index = 0) {
  const marks = await tab.page.$$(`.timeline path[fill="${colour}"]`);
  await marks[index].scrollIntoView();
  const { x, y, width, height } = await marks[index].boundingBox();
  return [x + width / 2, y + height / 2];
}

browserTest("the page of logs opens with findings, and each link leads to its evidence", async (open) => {
  const tab = await open(file);
  assert.ok(await tab.isInView(".finding.bad"));
  assert.deepEqual((await tab.texts(".overview .finding.bad dd")).slice(0, 2), [RULE, "git push origin main"]);
  const links = await tab.page.$$eval(
    "#findings a, main > section > ul a",
    (all) => [...new Set(all.map(({ hash }) => hash))],
  );
  for (const hash of links) {
    await tab.go(hash);
    if (hash.includes("&at=")) assert.ok(await tab.isInView(".target"), hash);
    else if (hash.includes("=")) assert.ok(await tab.count("#matches a") > 0, hash);
    else assert.equal(await tab.count(hash), 1, hash);
  }
  await tab.go(links.find((hash) => hash.endsWith("at=turn-1")));
  assert.equal(await tab.text(".target mark"), RULE);
  await tab.go(links.find((hash) => hash.endsWith("at=compaction-1")));
  assert.deepEqual([await tab.texts(".target .replaced mark"), await tab.isInView(".target mark")], [[RULE], true]);
  await tab.go(await tab.page.$eval("#the-tool-results a", ({ hash }) => hash));
  assert.match(await tab.text(".target .large"), /^A large result/);
  await tab.go(links.find((hash) => hash.endsWith("at=call-43")));
  assert.equal(await tab.text(".target .action"), "Bash git push origin main");
});

browserTest("conversations are sorted, filtered and searched, and each has an address and a title", async (open) => {
  const tab = await open(file);
  assert.deepEqual(await listed(tab), ["shop", "<i>", "blog", "shop"]);
  const day = (await tab.texts("#matches small"))[2].slice(0, 10);
  const cases = [
    ["#sort=oldest", ["shop", "shop", "blog", "<i>"]],
    ["#project=shop", ["shop", "shop"]],
    ["#has=compaction", ["shop"]],
    [`#since=${day}&until=${day}`, ["blog"]],
    ["#search=THE USER WANTS", ["shop"]],
    ["#search=day3.md", ["blog"]],
    ["#search=hunter2", []],
  ];
  for (const [hash, projects] of cases) {
    await tab.go(hash);
    assert.deepEqual(await listed(tab), projects, hash);
  }
  await tab.go("#search=release notes&sort=newest");
  await tab.page.focus("#matches a");
  await tab.press("Enter");
  const started = localTime(Date.parse(summary.sessions.find(({ project }) => project === "/blog").started));
  assert.ok((await tab.page.title()).startsWith(`${started} · blog · Write the release notes · `));
  await tab.press("Tab");
  assert.ok(await tab.page.evaluate("document.activeElement.matches('.body *')"), "Tab starts past the outline");
  assert.equal(await tab.text("#found"), "1 of 3", "In the title, the message and the outline");
  await tab.click("#next");
  await tab.after(() => tab.page.reload());
  assert.match(await tab.page.title(), /^2026-03-0. ..:.. · shop · Write the release notes/);
  await tab.press("Escape");
  assert.equal(await tab.text("#count"), "2 of 4 conversations");
});

browserTest("the timeline adds up to the cost, and its marks lead to what was said and done", async (open) => {
  const tab = await open(file);
  await tab.click("#matches a");
  const { series } = JSON.parse(await tab.page.$eval(".timeline .chart", ({ dataset }) => dataset.chart));
  const values = (name) => series.find((item) => item.name === name).data.map(({ value }) => value[1]);
  assert.deepEqual(values("context, in tokens"), checkout.context.map((size) => size / 1000));
  assert.equal(dollars(values("dollars so far").at(-1)), dollars(checkout.cost_usd));
  const stops = [["your message", 2, "turn-3"], ["cache break", 0, "call-16"], ["incident", 0, "call-43"]];
  for (const [name, index, place] of [...stops, ["compaction", 0, "compaction-1"]]) {
    const point = await markAt(tab, series.find((item) => item.name === name).color, index);
    await tab.after(() => tab.page.mouse.click(...point));
    assert.deepEqual([placeOf(tab), await tab.isInView(".target")], [place, true]);
  }
  assert.equal(await rawText(tab, ".target .replaced pre"), FIRST_MESSAGE);
  assert.deepEqual(await tab.texts(".target .badge"), ["not found", "word for word"]);
  assert.equal(await rawText(tab, ".target .pane > pre"), checkout.compactions[0].summary);
  const price = dollars(checkout.cache_breaks[0].cost_usd);
  assert.ok((await tab.text('[data-place="call-16"] .break')).endsWith(`for ${price} more.`));
});

browserTest(
  "at 390 px nothing of the page of logs is cut off, a tap works, and a log's text stays text",
  async (open) => {
    const tab = await open(file, { width: 390 });
    const overflowing = () =>
      tab.page.$$eval(
        "html, article, .scroll, .pane, .finding",
        (all) =>
          all.filter((item) => item.scrollWidth > item.clientWidth + 1).map((item) => item.outerHTML.slice(0, 200)),
      );
    assert.deepEqual(await overflowing(), []);
    // There is no call on the second day, and the tap is on its last pixels.
    await tab.page.$eval("#conversations", (section) => section.scrollIntoView());
    const beside = await tab.page.$eval("#conversations .chart", (chart) => {
      const { x, y } = chart.getBoundingClientRect();
      const [second, third] = [1, 2].map((day) => echarts.getInstanceByDom(chart).convertToPixel("grid", [day, 0]));
      return [x + (second[0] + third[0]) / 2 - 5, y + third[1] - 20];
    });
    await tab.after(() => tab.page.touchscreen.tap(...beside));
    assert.equal(await tab.text("#count"), "1 of 4 conversations");
    await tab.click("#filters button");
    await tab.click("#matches a");
    const [x, y] = await markAt(tab, "#e69f00");
    await tab.after(() => tab.page.touchscreen.tap(x - 60, y + 40));
    assert.match(placeOf(tab), /^call-/);
    assert.ok(await tab.isInView(".target .action"));
    await tab.click("#unfold");
    assert.deepEqual(await overflowing(), []);
    await tab.click("#next");
    assert.equal(
      await tab.text(".user pre"),
      '</script><img src=x onerror="console.log(1)"> \\u202e and password=[key]',
    );
    assert.equal(await tab.count("img"), 0);
  },
);
