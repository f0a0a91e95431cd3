import { connectionFailure } from "../network/failures.ts";
import { ProviderFault } from "./faults.ts";

/** Explains why no answer came from `baseUrl`. `cause` is the error that `fetch` threw, or has it as its own cause. */
export function unreachable(baseUrl: string, cause: unknown): ProviderFault {
  const url = new URL(baseUrl);
  const failure = connectionFailure(url, cause);
  if (!failure) return new ProviderFault(`Cannot reach ${url.origin}. Is the server running?`, "reconnect");
  return new ProviderFault(`Cannot reach ${url.origin}: ${failure.reason}`, failure.permanent ? "halt" : "reconnect");
}
