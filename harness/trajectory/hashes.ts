/** The identities of messages, tools and requests. Each is worked out once for an object. */
import type { ModelRequest } from "../agent/seams.ts";
import { hash } from "../math/hash.ts";
import { parsableArguments, toChatMessage, toChatTool } from "../models/protocols/chat_format.ts";
import type { Hash, Item } from "./trajectory.ts";

const sentHashes = new WeakMap<Item, string>();
const itemHashes = new WeakMap<Item, Hash>();

/** Equal for two messages or tools exactly when the provider is sent the same. */
export function sentHash(item: Item): string {
  let value = sentHashes.get(item);
  if (value === undefined) {
    const sent = "role" in item ? toChatMessage(item, { name: "reasoning" }) : toChatTool(item);
    const hidden = "hiddenTokens" in item ? item.hiddenTokens : undefined;
    value = hash(JSON.stringify({ ...sent, hidden }));
    sentHashes.set(item, value);
  }
  return value;
}

/** Stored traces name their requests by this, so it must not change. */
export function requestHash({ tools, messages }: Pick<ModelRequest, "tools" | "messages">): string {
  return hash([...tools, ...messages].map(sentHash).join(""));
}

/** An item's key in a trajectory. Unlike `sentHash`, it covers the fields that only we read. */
export function itemHash(item: Item): Hash {
  let value = itemHashes.get(item);
  if (value === undefined) {
    const unsent = unsentPart(item);
    value = unsent === undefined ? sentHash(item) : hash(sentHash(item), JSON.stringify(unsent));
    itemHashes.set(item, value);
  }
  return value;
}

/** Takes an item's hash from a trace, which saves working it out again. */
export function rememberHash(item: Item, value: Hash): void {
  itemHashes.set(item, value);
}

function unsentPart(item: Item): unknown {
  if (!("role" in item) || item.role === "system") return undefined;
  if (item.role === "user") return item.kind;
  if (item.role === "tool") return item.ok ? undefined : "failed";
  // Arguments that do not parse are sent as "{}".
  const malformed = item.calls.filter((call) => parsableArguments(call) !== call.arguments);
  return item.opaque || malformed.length > 0 ? [item.opaque, malformed] : undefined;
}
