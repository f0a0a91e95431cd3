/** A whole HTML file that needs no network. */
import { createHash } from "node:crypto";
import baseStyle from "./styles/base.css" with { type: "text" };
import { h, Markup } from "./markup.ts";

/** The policy lets only `script` run and loads nothing, should any text ever get through as markup. */
export function htmlDocument(
  name: string,
  { body, style, script }: { body: Markup; style: string; script?: string },
): string {
  const scriptSource = script ? `'sha256-${createHash("sha256").update(script).digest("base64")}'` : "'none'";
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src ${scriptSource}`;
  const css = new Markup(baseStyle + style);
  return h`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${name}</title><style>${css}</style></head>
<body>${body}${script && h`<script>${new Markup(script)}</script>`}</body></html>
`.text;
}
