import { ProviderFault } from "./faults.ts";
import type { WireChunk } from "./wire.ts";

type Likeness = (texts: readonly string[], options: { model: string; signal: AbortSignal }) => Promise<WireChunk>;

interface Embeddings {
  readonly data?: readonly { index: number; embedding: readonly number[] }[];
  readonly usage?: object;
}

/** Answers with each text's cosine to the last. Vectors stay here, out of the trace, and only the last is sent twice. */
export function embedder(post: (body: unknown, signal: AbortSignal) => Promise<Embeddings>): Likeness {
  const vectors = new Map<string, readonly number[]>();
  return async (texts, { model, signal }) => {
    const [others, query] = [texts.slice(0, -1), texts.at(-1)!];
    const input = [...others.filter((text) => !vectors.has(text)), query];
    const { data, usage } = await post({ model, input, encoding_format: "float" }, signal);
    if (data?.length !== input.length) throw new ProviderFault("The server did not embed every text", "halt");
    for (const { index, embedding } of data) vectors.set(input[index]!, embedding);
    const content = JSON.stringify(others.map((text) => cosine(vectors.get(text)!, vectors.get(query)!)));
    return {
      choices: [{ delta: { content }, finish_reason: "stop" }],
      usage: { ...usage, prompt_cache_hit_tokens: 0, completion_tokens: 0, embedded: true },
    };
  };
}

function cosine(a: readonly number[], b: readonly number[]): number {
  const dot = (x: readonly number[], y: readonly number[]): number => x.reduce((sum, n, at) => sum + n * y[at]!, 0);
  return Number((dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0).toFixed(4));
}
