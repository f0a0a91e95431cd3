/** How long report.html takes to open, and to use, in a browser. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BROWSER_PATH, launchBrowser, Tab } from "../../harness/testing/browser.ts";
import { harnesslab, measure, median, target } from "./measure.ts";

const ROUNDS = 5;

/** The seconds that each action took. */
type Times = Record<"open" | "episode" | "search", number>;

/** 1,008 episodes of the default tasks, which are long enough to fill the page with traces. */
export async function report(cwd: string): Promise<void> {
  await measure(harnesslab("experiment", "--runs", "21", "--out", "thousand"), cwd);
  const seconds = await timeReport(join(cwd, "thousand"), 1008);
  if (seconds !== undefined) target("Seconds to open the report", seconds, 2);
}

/** Prints the medians, and gives that for opening the page. */
export async function timeReport(folder: string, episodes: number): Promise<number | undefined> {
  if (!BROWSER_PATH) return void console.log("The report was not opened: there is no chromium.");
  const file = join(folder, "report.html");
  const rounds: Times[] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await timeOnce(file, episodes));
  const seconds = (action: keyof Times): number => median(rounds.map((times) => times[action]));
  const size = (Deno.statSync(file).size / 1e6).toFixed(1);
  console.log(
    `\nThe ${size} MB report of ${episodes} episodes opens in ${seconds("open").toFixed(2)} s. ` +
      `An episode takes ${seconds("episode").toFixed(2)} s, and the first search ${seconds("search").toFixed(2)} s.`,
  );
  return seconds("open");
}

/** In a new browser, so that nothing is cached. Its own start is not timed. */
async function timeOnce(file: string, episodes: number): Promise<Times> {
  const browser = await launchBrowser();
  try {
    const tab = new Tab(await browser.newPage());
    const timed = async (action: () => Promise<unknown>): Promise<number> => {
      const started = performance.now();
      await tab.after(action);
      return (performance.now() - started) / 1000;
    };
    await tab.page.setViewport({ width: 1280, height: 800 });
    const open = await timed(() => tab.page.goto(pathToFileURL(file).href));
    assert.equal(await tab.text("#count"), `${episodes} of ${episodes} episodes`);
    assert.equal(await tab.count(".chart svg"), await tab.count(".chart"));
    const episode = await timed(() => tab.page.click("#matches a"));
    assert.ok(await tab.count(".step") > 0);
    await tab.click("#close");
    await tab.page.focus("[name=search]");
    const search = await timed(() => tab.page.keyboard.sendCharacter("words that no episode has"));
    assert.equal(await tab.text("#count"), `0 of ${episodes} episodes`);
    return { open, episode, search };
  } finally {
    await browser.close();
  }
}
