/** A whole HTML file that needs no network. */
import { createHash } from "node:crypto";
import { h, Markup } from "./markup.ts";
import baseStyle from "./styles/base.css" with { type: "text" };
import episodeStyle from "./styles/episode.css" with { type: "text" };
import overviewStyle from "./styles/overview.css" with { type: "text" };
import printStyle from "./styles/print.css" with { type: "text" };

/**
 * In parts, so that a large page need never be in memory at once. `late` comes after the script, so the page can be used
 * while a browser still reads that. The policy lets only `script` run and loads nothing, should any text ever get through as markup.
 */
export function* htmlDocument(
  name: string,
  { body, script, late = [] }: { body: Markup; script: string; late?: Iterable<Markup> },
): Generator<string> {
  const scriptSource = `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src ${scriptSource}`;
  const css = new Markup(baseStyle + overviewStyle + episodeStyle + printStyle);
  yield h`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${name}</title><style>${css}</style></head>
<body>${body}<script>${new Markup(script)}</script><div hidden>`.text;
  for (const { text } of late) yield text;
  yield "</div></body></html>\n";
}
