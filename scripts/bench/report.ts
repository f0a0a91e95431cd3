/** How long report.html takes to open, and to use, in a browser. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BROWSER_PATH, launchBrowser, Tab } from "../../harness/testing/browser.ts";
import { ClaudeLog } from "../../harness/testing/logs.ts";
import { harnesslab, measure, median, show, target } from "./measure.ts";

const ROUNDS = 5;

/** The seconds that each action took. */
type Times = Record<"open" | "load" | "entry" | "search", number>;

/** What a page lists. */
interface Listing {
  readonly count: number;
  readonly noun: "episode" | "conversation";
}

const CONVERSATIONS = 4000;
const CALLS = 60;

/** 1,008 episodes of the default tasks, which are long enough to fill the page with traces. */
export async function report(cwd: string): Promise<void> {
  await measure(harnesslab("experiment", "--runs", "21", "--out", "thousand"), cwd);
  const times = await timeReport(join(cwd, "thousand"), { count: 1008, noun: "episode" });
  if (times) target("Seconds to open the report", times.load, 2);
}

/** The page of `analyze`. Its logs have no tool results, since the page holds none. */
export async function logPage(cwd: string): Promise<void> {
  Deno.mkdirSync(join(cwd, "many"));
  for (let number = 0; number < CONVERSATIONS; number++) {
    Deno.writeTextFileSync(join(cwd, `many/${number}.jsonl`), conversation(number).text);
  }
  const cost = await measure(harnesslab("analyze", "many", "--out", "many_out"), cwd);
  show("The page of logs", { [`${CONVERSATIONS} conversations of ${CALLS} calls`]: cost });
  const times = await timeReport(join(cwd, "many_out"), { count: CONVERSATIONS, noun: "conversation" });
  if (times) target("Seconds to open the page of logs", times.open, 3);
}

/** Its text is random, so it packs no better than a real one. One in ten is compacted. */
function conversation(number: number): ClaudeLog {
  const text = (ids: number): string => Array.from({ length: ids }, () => crypto.randomUUID()).join(" ");
  const log = new ClaudeLog(`log${number}-`).wait(number * 60);
  for (let call = 0; call < CALLS; call++) {
    const isAfterPause = call % 20 === 0;
    if (call === 50 && number % 10 === 0) log.compact(text(200));
    if (call % 10 === 0) log.wait(isAfterPause ? 10 : 1).user(`Now work on ${text(4)}`);
    const size = 20_000 + 1400 * call;
    const usage = isAfterPause ? { written: size + 1400 } : { cached: size, written: 1400 };
    log.reply({ ...usage, tool: { name: "Bash", input: { command: `grep ${text(2)}` } } });
  }
  return log;
}

/** Prints the medians, and gives them. */
export async function timeReport(folder: string, listing: Listing): Promise<Times | undefined> {
  if (!BROWSER_PATH) return void console.log("The report was not opened: there is no chromium.");
  const file = join(folder, "report.html");
  const rounds: Times[] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await timeOnce(file, listing));
  const seconds = (action: keyof Times): number => median(rounds.map((times) => times[action]));
  const size = (Deno.statSync(file).size / 1e6).toFixed(1);
  console.log(
    `\nThe ${size} MB report of ${listing.count} ${listing.noun}s opens in ${seconds("open").toFixed(2)} s, ` +
      `and is read whole in ${seconds("load").toFixed(2)} s. ` +
      `One of them takes ${seconds("entry").toFixed(2)} s, and the first search ${seconds("search").toFixed(2)} s.`,
  );
  return { open: seconds("open"), load: seconds("load"), entry: seconds("entry"), search: seconds("search") };
}

/** In a new browser, so that nothing is cached. Its own start is not timed. */
async function timeOnce(file: string, { count, noun }: Listing): Promise<Times> {
  const browser = await launchBrowser();
  try {
    const tab = new Tab(await browser.newPage());
    const timed = async (action: () => Promise<unknown>): Promise<number> => {
      const started = performance.now();
      await tab.after(action);
      return (performance.now() - started) / 1000;
    };
    await tab.page.setViewport({ width: 1280, height: 800 });
    // A page can be used once it has drawn its list. The browser may then still be reading the rest of it.
    await tab.page.evaluateOnNewDocument(`(function look() {
      const isListed = document.querySelector("#matches a") !== null;
      requestAnimationFrame(isListed ? () => globalThis.openedAt = Date.now() : look);
    })()`);
    const started = Date.now();
    const load = await timed(() => tab.page.goto(pathToFileURL(file).href));
    await tab.page.waitForFunction("globalThis.openedAt");
    const open = (Number(await tab.page.evaluate("openedAt")) - started) / 1000;
    assert.equal(await tab.text("#count"), `${count} of ${count} ${noun}s`);
    assert.equal(await tab.count(".chart svg"), await tab.count(".chart"));
    const entry = await timed(() => tab.page.click("#matches a"));
    assert.ok(await tab.count(".message") > 0);
    await tab.click("#close");
    await tab.page.focus("[name=search]");
    const search = await timed(() => tab.page.keyboard.sendCharacter("words that none of them has"));
    assert.equal(await tab.text("#count"), `0 of ${count} ${noun}s`);
    return { open, load, entry, search };
  } finally {
    await browser.close();
  }
}
