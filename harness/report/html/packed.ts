/** What a page holds for its script. Most is gzipped and in base64, so that the page opens without parsing it. */
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { oneLine } from "../blocks.ts";
import { h, Markup } from "./markup.ts";

export function packed(id: string, { text }: Markup): Markup {
  return stored(id, gzipSync(new TextEncoder().encode(text), { level: 1 }));
}

export function stored(id: string, gzipped: Uint8Array): Markup {
  return h`<script type="application/gzip" id="${id}">${new Markup(Buffer.from(gzipped).toString("base64"))}</script>`;
}

/** What the script needs at once, to list and filter. */
export function indexHtml(index: object): Markup {
  const json = JSON.stringify(index, (_, value) => typeof value === "string" ? oneLine(value) : value);
  // With no "<", no text can end the script.
  return h`<script type="application/json" id="index">${new Markup(json.replaceAll("<", "\\u003c"))}</script>`;
}
