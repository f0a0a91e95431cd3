import type { z } from "zod";
import { isUserTurn, type Message } from "../agent/messages.ts";
import type { Conversation, Hook, Tool } from "../agent/seams.ts";
import type { SideModel } from "../models/consult.ts";

/** Facts that an answer may state: pairs of names, by the words that stand between them. */
export interface Graph {
  readonly entities: readonly string[];
  readonly relations: Readonly<Record<string, readonly (readonly [string, string])[]>>;
}

/** What a variant is given for one episode. It never sees the task's checks or constraints. */
export interface VariantContext {
  readonly tools: readonly Tool[];
  /** The arm's model. The arm pays, and waits. */
  readonly model: SideModel;
  readonly graph: Graph | undefined;
  /** Who is speaking now. */
  user(): string;
  /** Records that it stepped in, or `failed` to. */
  notice(detail: string, outcome?: "failed"): void;
  onEnd(cleanUp: () => unknown): void;
}

export interface Variant<Options = unknown> {
  readonly options: z.ZodType<Options>;
  /** The options' globs of tool names. One that matches no tool is refused, since a typing mistake would switch it off. */
  toolGlobs?(options: Options): readonly string[];
  create(options: Options, context: VariantContext): Hook | Promise<Hook>;
}

/** Infers the type of the options. */
export function defineVariant<Options>(variant: Variant<Options>): Variant<Options> {
  return variant;
}

/** The user's messages in this conversation, the current one last. */
export function userTurns({ history }: Conversation): Message[] {
  return history.filter(isUserTurn);
}

/** Makes a function that counts how often it has been called in the current turn, from 1. */
export function countInTurn(): (conversation: Conversation) => number {
  let turn: Message | undefined;
  let count = 0;
  return ({ history }) => {
    const current = history.findLast(isUserTurn);
    count = current === turn ? count + 1 : 1;
    turn = current;
    return count;
  };
}

/** A hook that chooses the tools once a turn, so that the cached prefix holds within it. They keep their order. */
export function choosingTools(
  notice: VariantContext["notice"],
  choose: (
    tools: readonly Tool[],
    conversation: Conversation,
    signal: AbortSignal,
  ) => Promise<readonly Tool[]> | readonly Tool[],
): Hook {
  const requests = countInTurn();
  let chosen: readonly Tool[] = [];
  return {
    async beforeRequest(offer, conversation, signal) {
      if (requests(conversation) === 1) {
        chosen = await choose(offer.tools, conversation, signal);
        if (chosen.length < offer.tools.length) notice(`${chosen.length} of ${offer.tools.length} tools`);
      }
      return { ...offer, tools: offer.tools.filter((tool) => chosen.includes(tool)) };
    },
  };
}
