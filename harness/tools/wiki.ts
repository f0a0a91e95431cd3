import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { messageOf } from "../input/errors.ts";
import { connectionFailure } from "../network/failures.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { hasHan } from "../text/search.ts";
import { brief } from "../text/shorten.ts";
import { VERSION } from "../version.ts";
import { defineTool } from "./tool.ts";

export interface WikiSource {
  /** Of a MediaWiki Action API. `{language}` in it is replaced. */
  readonly url: string;
  readonly fetch?: (request: Request) => Response | Promise<Response>;
}

export const WIKIPEDIA = "https://{language}.wikipedia.org/w/api.php";

const INTRO = 800;
const PAGES = 4;
const TIMEOUT_SECONDS = 20;
const RETRY_MS = 500;
/** The API's errors that another query would fix. */
const BAD_QUERY = /too-long|syntax|regex/;

/** With no match, there is no `query`. */
const replySchema = z.union([
  z.object({ error: z.object({ code: z.string(), info: z.string() }) }),
  z.object({
    query: z.object({
      pages: z.array(z.object({ title: z.string(), index: z.number(), extract: z.string().optional() })),
    }),
  }),
  z.object({ batchcomplete: z.literal(true), query: z.undefined().optional() }),
]);
type Page = { title: string; index: number; extract?: string | undefined };

const parameters = { query: z.string().trim().min(1).max(300), language: z.enum(["en", "zh"]).optional() };

export function wiki(source: WikiSource): Tool {
  return defineTool({
    name: "wiki",
    description: "Look up a person, place or thing on Wikipedia by its name.",
    parameters,
    readOnly: true,
    async run({ query, language = hasHan(query) ? "zh" : "en" }, signal) {
      const url = urlOf(source, { query, language });
      const [best, ...others] = (await searchTwice(url, { source, signal })).sort((a, b) => a.index - b.index);
      if (!best) return "No page matches. Try the subject's name alone.";
      const intro = `${best.title}: ${brief(best.extract ?? "", INTRO) || "(This page has no introduction.)"}`;
      return others.length > 0 ? `${intro}\nOther pages: ${others.map(({ title }) => title).join("; ")}` : intro;
    },
  });
}

function urlOf(source: WikiSource, { query, language }: { query: string; language: string }): URL {
  const url = new URL(source.url.replaceAll("{language}", language));
  const fields = {
    action: "query",
    format: "json",
    formatversion: "2",
    generator: "search",
    gsrsearch: query,
    gsrlimit: String(PAGES),
    prop: "extracts",
    exintro: "1",
    explaintext: "1",
    ...language === "zh" && { variant: "zh-cn" },
  };
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return url;
}

interface Access {
  readonly source: WikiSource;
  readonly signal: AbortSignal;
}

/** A second failure is the machine's, not the agent's, so it is thrown instead of being shown to the model. */
async function searchTwice(url: URL, access: Access): Promise<Page[]> {
  for (let attempt = 1;; attempt++) {
    access.signal.throwIfAborted();
    try {
      return await search(url, access);
    } catch (error) {
      access.signal.throwIfAborted();
      if (error instanceof Refusal) throw error;
      const failure = connectionFailure(url, error);
      if (attempt === 2 || failure?.permanent) {
        const reason = brief(failure?.reason ?? messageOf(error), 500);
        const fullStop = reason.endsWith("?") ? "" : ".";
        throw new Error(`Cannot search ${url.host}: ${reason}${fullStop} For offline runs, add --wiki offline`);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function search(url: URL, { source, signal }: Access): Promise<Page[]> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error(`no answer in ${TIMEOUT_SECONDS} s`)), TIMEOUT_SECONDS * 1000);
  try {
    const headers = { "user-agent": `harnesslab/${VERSION} (an agent evaluation harness)` };
    const request = new Request(url, { headers, signal: AbortSignal.any([signal, late.signal]) });
    const response = await (source.fetch ?? fetch)(request);
    if (!response.ok) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    const { data } = replySchema.safeParse(await response.json());
    if (!data) throw new Error("the reply is not from a MediaWiki API");
    if (!("error" in data)) return data.query?.pages ?? [];
    const { code, info } = data.error;
    throw BAD_QUERY.test(code) ? new Refusal(`${brief(info)} Use a few plain words.`) : new Error(`${code}: ${info}`);
  } finally {
    clearTimeout(timer);
  }
}
