/** The Embeddings API. */
import type { Usage } from "../../agent/seams.ts";
import type { ApiRequest, Fields } from "./protocol.ts";
import { readUsage } from "./usage.ts";

export type Vector = readonly number[];

export interface Embeddings {
  /** In the order of the texts. */
  readonly vectors: readonly Vector[];
  readonly usage: Usage;
}

export function embeddingsRequest(texts: string[], model: string): ApiRequest {
  return { api: "embeddings", body: { model, input: texts, encoding_format: "float" } };
}

export function decodeEmbeddings(body: unknown): Embeddings {
  const { data = [], usage = {} } = body as { data?: { index: number; embedding: Vector }[]; usage?: Fields };
  const vectors = data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  const counted = readUsage(usage ?? {}).usage;
  const { prompt } = counted;
  return { vectors, usage: prompt === null ? counted : { ...counted, cached: 0, embedded: prompt, output: 0 } };
}
