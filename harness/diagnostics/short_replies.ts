import { rejectsOutputLimit } from "../models/rejected_settings.ts";

/** Hosts of reasoning models can demand 16 tokens, room for a thinking budget, or room to finish thinking. */
const LIMITS = [4, 16, 2048, undefined];

/** The lowest output limit that a server takes, for calls whose reply does not matter. */
export class ShortReplies {
  #index = 0;

  /** Runs `work` again with a higher limit for as long as the server rejects the limit. */
  async run<T>(work: (limit: { maxOutput?: number }) => Promise<T>): Promise<T> {
    while (true) {
      const index = this.#index;
      const maxOutput = LIMITS[index];
      try {
        return await work(maxOutput ? { maxOutput } : {});
      } catch (error) {
        if (!maxOutput || !rejectsOutputLimit(error)) throw error;
        this.#index = Math.max(this.#index, index + 1);
      }
    }
  }
}
