import { UsageError } from "../input/errors.ts";
import { BACKENDS } from "./backends.ts";
import {
  backendOf,
  type Endpoint,
  type EndpointChoice,
  type Endpoints,
  type ModelId,
  type ReadVariable,
} from "./endpoint.ts";

export const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/**
 * The key to send to `endpoint`, if it takes one. Only the backend's own variable is read, and the key goes to a host
 * that may be someone else's only when `byFlag` says that the user typed that address for this very command.
 */
export function keyFor(
  endpoint: Endpoint,
  { env, byFlag }: { env: ReadVariable; byFlag: boolean },
): string | undefined {
  const row = backendOf(endpoint);
  const variable = `${row.env}_API_KEY`;
  const key = row.env && env(variable);
  if (!key && row.hosted) {
    throw new UsageError(
      `The ${endpoint.backend} backend needs a key, and ${variable} is not set.\n` +
        `Set it in the environment, or put ${variable}=... in a file named .env in this folder`,
    );
  }
  if (!key) return undefined;
  if (!/^[\x21-\x7e]+$/.test(key)) throw new UsageError(`${variable} holds a space or an odd character. Copy it again`);
  if (byFlag) return key;

  const host = hostOf(endpoint.base_url);
  const hosted = Object.entries(BACKENDS).filter(([, other]) => other.hosted);
  const owner = hosted.find(([, other]) => hostOf(other.baseUrl) === host)?.[0];
  const issuer = hosted.find(([, other]) => other.keyPrefix && key.startsWith(other.keyPrefix))?.[0];
  const insist = `If you mean it, pass --base-url ${endpoint.base_url}`;
  if (owner && issuer && issuer !== owner) {
    throw new UsageError(
      `${variable} holds a key from ${issuer}, and the address is ${owner}'s.\nUse --backend ${issuer}. ${insist}`,
    );
  }
  const urlVariable = `${row.env}_BASE_URL`;
  const fromEnvironment = hostOf(env(urlVariable)) === host;
  const source = fromEnvironment ? urlVariable : "the stored or configured base_url";
  if (row.hosted && owner && owner !== endpoint.backend) {
    throw new UsageError(
      `${variable} is a key for ${endpoint.backend}, but ${source} points at ${owner}.\nRemove that, or use --backend ${owner}. ${insist}`,
    );
  }
  // A config or a result folder may come from someone else, so it cannot choose where a key goes.
  if (!fromEnvironment && host !== hostOf(row.baseUrl) && !LOOPBACK.includes(host!)) {
    throw new UsageError(
      `${variable} would be sent to ${host}, which only ${source} names.\n${insist}, or set ${urlVariable} to it`,
    );
  }
  return key;
}

export type Keys = Readonly<Record<ModelId, string | undefined>>;

/** An address that the user typed for this very command, and the backend that it was typed for. */
export type TypedAddress = Pick<EndpointChoice, "backend" | "base_url">;

/** Each model's own key. */
export function keysFor(
  models: Endpoints,
  { env, typed }: { env: ReadVariable; typed: readonly TypedAddress[] },
): Keys {
  const entries = Object.entries(models).map(([id, endpoint]) => {
    const byFlag = typed.some(({ backend = endpoint.backend, base_url }) =>
      backend.trim().toLowerCase() === endpoint.backend && hostOf(base_url) === hostOf(endpoint.base_url)
    );
    return [id, keyFor(endpoint, { env, byFlag })];
  });
  return Object.fromEntries(entries);
}

function hostOf(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : undefined;
}
