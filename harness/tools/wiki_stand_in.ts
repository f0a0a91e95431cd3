import { rank } from "../text/search.ts";
import type { WikiSource } from "./wiki.ts";

type Intros = Readonly<Record<string, string>>;

/** The only values that it serves. The real API has others, and answers them in other shapes. */
const SERVED = { action: "query", format: "json", formatversion: "2", generator: "search", prop: "extracts" };

/**
 * Answers the `wiki` tool's request from `pages`, by language and then title, with no network. It is more lenient than
 * Wikipedia in one way: a page needs only one of the query's words, not all.
 */
export function wikiStandIn(pages: Readonly<Record<string, Intros>>): WikiSource {
  return {
    url: "http://wiki.invalid/{language}/api.php",
    async fetch(request) {
      if (!request.headers.get("user-agent")) return new Response("Please set a user-agent", { status: 403 });
      const { pathname, searchParams } = new URL(request.url);
      const error = rejection(searchParams);
      // The API reports its errors with status 200.
      return Response.json(error ? { error } : await reply(pages[pathname.split("/")[1]!] ?? {}, searchParams));
    },
  };
}

function rejection(fields: URLSearchParams): { code: string; info: string } | undefined {
  const [wrong] = Object.entries(SERVED).find(([name, value]) => fields.get(name) !== value) ?? [];
  if (wrong) return { code: "badvalue", info: `Unrecognized value for parameter "${wrong}": ${fields.get(wrong)}.` };
  const query = fields.get("gsrsearch");
  if (!query) return { code: "missingparam", info: 'The "gsrsearch" parameter must be set.' };
  if ([...query].length > 300) return { code: "cirrussearch-query-too-long", info: "The search request is too long." };
  if (!/^\d+$/.test(fields.get("gsrlimit") ?? "10")) {
    return { code: "badinteger", info: 'Invalid value for integer parameter "gsrlimit".' };
  }
  return undefined;
}

async function reply(intros: Intros, fields: URLSearchParams): Promise<object> {
  const titles = Object.keys(intros);
  const order = await search(fields.get("gsrsearch")!, intros);
  const pages = order.slice(0, Number(fields.get("gsrlimit") ?? 10)).map((id, place) => {
    const title = titles[id]!;
    const extract = fields.has("explaintext") ? intros[title] : `<p>${intros[title]}</p>`;
    return {
      pageid: id + 1,
      ns: 0,
      title,
      index: place + 1,
      extract: fields.has("exintro") || place === 0 ? extract : undefined,
    };
  });
  // As in the real API, only `index` tells the rank, and only intros come several at once.
  pages.sort((a, b) => a.pageid - b.pageid);
  return { batchcomplete: true, ...pages.length > 0 && { query: { pages } } };
}

/** A match in the title comes before any in the text. */
async function search(query: string, intros: Intros): Promise<number[]> {
  return [...new Set([...await rank(query, Object.keys(intros)), ...await rank(query, Object.values(intros))])];
}
