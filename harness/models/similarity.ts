/** Serves requests that name an `embedding` model. */
import type { Model } from "../agent/seams.ts";
import { ProviderFault } from "./faults.ts";
import { decodeEmbeddings, embeddingsRequest, type Vector } from "./protocols/embeddings.ts";
import type { Send } from "./transport.ts";
import { type TimeLimits, withTimeLimits } from "./watchdog.ts";

/** Answers with each text's cosine to the last. Vectors stay here, out of the trace, and only the last is sent twice. */
export function similarityModel(send: Send, limits: TimeLimits): Model {
  const known = new Map<string, Vector>();
  return async ({ messages, embedding, signal }) => {
    const texts = messages.map(({ content }) => content);
    const query = texts.pop()!;
    const missing = [...texts.filter((text) => !known.has(text)), query];
    const started = performance.now();
    const { vectors, usage } = await withTimeLimits({ ...limits, signal }, async (signal) => {
      const response = await send(embeddingsRequest(missing, embedding!), signal);
      return decodeEmbeddings(await response.json());
    });
    if (vectors.length !== missing.length) throw new ProviderFault("The server did not embed every text", "halt");
    for (const [index, text] of missing.entries()) known.set(text, vectors[index]!);
    const content = JSON.stringify(texts.map((text) => cosine(known.get(text)!, known.get(query)!)));
    const totalMs = Math.round(performance.now() - started);
    const message = { role: "assistant", content, reasoning: "", calls: [] } as const;
    return { message, cutOff: false, usage, servedBy: "", firstTokenMs: totalMs, totalMs };
  };
}

function cosine(a: Vector, b: Vector): number {
  const dot = (x: Vector, y: Vector): number => x.reduce((sum, n, at) => sum + n * y[at]!, 0);
  return Number((dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0).toFixed(4));
}
