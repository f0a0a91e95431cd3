/** An agent's requests as it sent them, so that the recall question can be added to one and still hit the cache. */
import type { Reply } from "../../agent/seams.ts";
import type { RawRequest } from "../../models/forward.ts";
import { withQuestion } from "../../models/protocols/request_reader.ts";
import { ContentStore } from "../../sandbox/contents.ts";
import type { FileData } from "../../sandbox/file_data.ts";
import { textOf } from "../../sandbox/files.ts";
import type { AgentRequest } from "../gateway/gateway.ts";

export class KeptRequests {
  readonly #store: ContentStore;
  readonly #requests = new Map<Reply, Omit<AgentRequest["raw"], "body"> & { file: FileData }>();

  constructor(folder: string) {
    this.#store = new ContentStore(folder, { memoryMiB: 0 });
  }

  keep(reply: Reply, { raw: { body, ...rest } }: AgentRequest): void {
    this.#requests.set(reply, { ...rest, file: this.#store.add(body, { executable: false }) });
  }

  /** The request that got `reply`, with `question` after it. */
  withQuestion(reply: Reply, question: string): RawRequest {
    const { file, ...rest } = this.#requests.get(reply)!;
    const fields = withQuestion(rest.api, { body: JSON.parse(textOf(file)), question });
    const body = new TextEncoder().encode(JSON.stringify(fields));
    return { ...rest, body, onResponse: (response) => void response.body?.cancel().catch(() => {}) };
  }

  close(): void {
    this.#store.close();
  }
}
