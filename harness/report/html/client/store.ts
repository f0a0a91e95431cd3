/** Reads what the page holds. */
import { all, one } from "./dom.ts";

export function isStored(id: string): boolean {
  return document.getElementById(`episode:${id}`) !== null;
}

/** Waits until the browser has read the whole of the element `key`. */
export async function whenParsed(key: string): Promise<void> {
  if (document.readyState !== "loading" || document.getElementById(key)?.nextSibling) return;
  await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
}

export async function readStored(key: string): Promise<DocumentFragment> {
  const source = document.getElementById(key)!;
  const template = document.createElement("template");
  template.innerHTML = source instanceof HTMLScriptElement ? await unpack(source.text) : source.textContent!;
  return template.content;
}

export function unpack(base64: string): Promise<string> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body!.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** With the results and messages that the page holds only once put in their places. */
export async function readEpisode(id: string): Promise<DocumentFragment> {
  const episode = await readStored(`episode:${id}`);
  await Promise.all(
    all("[data-result]", episode).map(async (gap) => gap.replaceWith(await readStored(`result:${gap.dataset.result}`))),
  );
  for (const gap of all("[data-copy]", episode)) {
    gap.append(one(`[data-place="message-${gap.dataset.copy}"] > .message`, episode).cloneNode(true));
  }
  return episode;
}

/** The text of the user, the model, the tools and the checks. The page's own labels would match every episode. */
export function quotedTexts(root: ParentNode): HTMLElement[] {
  return all("pre, samp, code", root);
}

/** Makes a function that says whether an episode has some lower-case text. Each one is unpacked only once. */
export function textSearcher(): (id: string, wanted: string) => Promise<boolean> {
  const cache = new Map<string, Promise<{ text: string; results: string[] }>>();
  const read = async (key: string): Promise<{ text: string; results: string[] }> => {
    const stored = await readStored(key);
    return {
      text: quotedTexts(stored).map(({ textContent }) => textContent).join("\n").toLowerCase(),
      results: all("[data-result]", stored).map(({ dataset }) => `result:${dataset.result}`),
    };
  };
  const has = async (key: string, wanted: string): Promise<boolean> => {
    if (!cache.has(key)) cache.set(key, read(key));
    const { text, results } = await cache.get(key)!;
    if (text.includes(wanted)) return true;
    return (await Promise.all(results.map((result) => has(result, wanted)))).includes(true);
  };
  return async (id, wanted) => isStored(id) && await has(`episode:${id}`, wanted);
}
