/** Tests in a real browser. They skip on a machine without one, and never in CI. */
import assert from "node:assert/strict";
import puppeteer, { type Browser, type KeyInput, type Page } from "puppeteer-core";
import { IN_CI, sh } from "./sandboxes.ts";

export const BROWSER_PATH = sh("command -v chromium || command -v chromium-browser || command -v google-chrome")
  ?.trim();

export function launchBrowser(): Promise<Browser> {
  const args = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    // With no graphics card, emulating one takes most of the time.
    "--disable-gpu",
    "--disable-software-rasterizer",
    // Chromium will not start as root with its own sandbox on.
    ...Deno.uid() === 0 ? ["--no-sandbox"] : [],
  ];
  return puppeteer.launch({ executablePath: BROWSER_PATH!, args });
}

/** A report in a browser. Each action returns once the page has done what it asks. */
export class Tab {
  constructor(readonly page: Page) {}

  /** Runs `action`, and waits for the page to show its address. */
  async after(action: () => Promise<unknown>): Promise<void> {
    await action();
    await this.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    await this.page.waitForFunction("!document.querySelector('[aria-busy=true]')");
  }

  click(selector: string): Promise<void> {
    return this.after(() => this.page.click(selector));
  }

  press(key: KeyInput): Promise<void> {
    return this.after(() => this.page.keyboard.press(key));
  }

  go(hash: string): Promise<void> {
    return this.after(() => this.page.goto(this.page.url().replace(/#.*|$/, hash)));
  }

  count(selector: string): Promise<number> {
    return this.page.$$eval(selector, (found) => found.length);
  }

  /** Of each match, on one line. */
  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (found) => found.map((item) => item.textContent!.replace(/\s+/g, " ").trim()));
  }

  async text(selector: string): Promise<string> {
    const [first] = await this.texts(selector);
    assert.ok(first !== undefined, `The page has no ${selector}`);
    return first;
  }

  /** Whether the start of the first match is unfolded and in the window. */
  isInView(selector: string): Promise<boolean> {
    return this.page.$eval(selector, (item) => {
      const { top } = item.getBoundingClientRect();
      return item.checkVisibility() && top >= -1 && top < innerHeight;
    });
  }
}

type Open = (file: string, options?: { hash?: string; width?: number; scheme?: string }) => Promise<Tab>;

/**
 * Gives a function like `Deno.test`. Its tests fail if a page logs, throws or loads anything. They share one tab, since
 * each new one starts a process.
 */
export function browserTests(): (name: string, body: (open: Open) => Promise<void>, ignore?: boolean) => void {
  const faults: string[] = [];
  let browser: Browser | undefined;
  let shared: Tab | undefined;
  let loaded: string | undefined;
  let visits = 0;

  async function newTab(): Promise<Tab> {
    browser = await launchBrowser();
    const [page] = await browser.pages() as [Page];
    await page.setOfflineMode(true);
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => faults.push(line.text()));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
    return new Tab(page);
  }

  const open: Open = async (file, { hash = "", width = 1280, scheme = "light" } = {}) => {
    const tab = shared ??= await newTab();
    await tab.page.setViewport({ width, height: 800 });
    await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
    // Loading a page takes most of a test's time, so one that is already there only changes its address.
    const key = `${file} ${width} ${scheme}`;
    if (key === loaded) await tab.go(hash || "#");
    else await tab.after(() => tab.page.goto(`file://${file}?${++visits}${hash}`));
    loaded = key;
    return tab;
  };

  Deno.test.afterAll(() => browser?.close());
  return (name, body, ignore = false) =>
    Deno.test({
      name: `chromium: ${name}`,
      ignore: ignore || (!BROWSER_PATH && !IN_CI),
      sanitizeOps: false,
      sanitizeResources: false,
    }, () => body(open).finally(() => assert.deepEqual(faults.splice(0), [])));
}
