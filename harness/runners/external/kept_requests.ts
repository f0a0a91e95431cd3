/** An agent's requests as it sent them, so that the recall question can be added to one and still hit the cache. */
import { Buffer } from "node:buffer";
import type { Reply } from "../../agent/seams.ts";
import type { RawRequest } from "../../models/forward.ts";
import { withQuestion } from "../../models/protocols/request_reader.ts";
import { ContentStore } from "../../sandbox/contents.ts";
import type { FileData } from "../../sandbox/file_data.ts";
import type { AgentRequest } from "../gateway/gateway.ts";

/** A request mostly repeats the one before, so only the rest of it is stored. */
interface KeptRequest {
  readonly sent: Omit<AgentRequest["raw"], "body">;
  readonly earlier: KeptRequest | undefined;
  /** The bytes at its start that `earlier` has too. */
  readonly shared: number;
  readonly rest: FileData;
}

const BLOCK_BYTES = 4096;

export class KeptRequests {
  readonly #store: ContentStore;
  readonly #requests = new Map<Reply, KeptRequest>();
  #last: { readonly kept: KeptRequest; readonly body: Uint8Array } | undefined;

  constructor(folder: string) {
    this.#store = new ContentStore(folder, { memoryMiB: 0 });
  }

  keep(reply: Reply, { raw: { body, ...sent } }: AgentRequest): void {
    const shared = this.#last ? sharedBlocks(body, this.#last.body) : 0;
    const rest = this.#store.add(body.subarray(shared), { executable: false });
    const kept = { sent, earlier: this.#last?.kept, shared, rest };
    this.#requests.set(reply, kept);
    this.#last = { kept, body };
  }

  /** The request that got `reply`, with `question` after it. */
  withQuestion(reply: Reply, question: string): RawRequest {
    const kept = this.#requests.get(reply)!;
    const fields = withQuestion(kept.sent.api, { body: JSON.parse(wholeBody(kept).toString()), question });
    const body = new TextEncoder().encode(JSON.stringify(fields));
    return { ...kept.sent, body, onResponse: (response) => void response.body?.cancel().catch(() => {}) };
  }

  close(): void {
    this.#store.close();
  }
}

/** The length of the whole blocks that both start with. */
function sharedBlocks(a: Uint8Array, b: Uint8Array): number {
  let length = 0;
  const next = (bytes: Uint8Array): Uint8Array => bytes.subarray(length, length + BLOCK_BYTES);
  while (length + BLOCK_BYTES <= a.length && Buffer.compare(next(a), next(b)) === 0) length += BLOCK_BYTES;
  return length;
}

function wholeBody(last: KeptRequest): Buffer {
  const parts: Uint8Array[] = [];
  let missing = Infinity;
  for (let kept = last; missing > 0; kept = kept.earlier!) {
    if (kept.shared >= missing) continue;
    parts.push(kept.rest.bytes.subarray(0, missing - kept.shared));
    missing = kept.shared;
  }
  return Buffer.concat(parts.reverse());
}
