import { ProviderFault } from "./faults.ts";

/** Explains why no answer came from `baseUrl`. */
export function unreachable(baseUrl: string, _cause: unknown): ProviderFault {
  return new ProviderFault(`Cannot reach ${new URL(baseUrl).origin}. Is the server running?`, "reconnect");
}
