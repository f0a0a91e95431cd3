/** A whole HTML file that needs no network. */
import { createHash } from "node:crypto";
import style from "./style.css" with { type: "text" };
import { h, Markup } from "./markup.ts";

/** The policy lets only `script` run and loads nothing, should any text ever get through as markup. */
export function htmlDocument(name: string, { body, script }: { body: Markup; script?: string }): string {
  const scriptSource = script ? `'sha256-${createHash("sha256").update(script).digest("base64")}'` : "'none'";
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src ${scriptSource}`;
  return h`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${name}</title><style>${new Markup(
    style,
  )}</style></head>
<body>${body}${script && h`<script>${new Markup(script)}</script>`}</body></html>
`.text;
}
