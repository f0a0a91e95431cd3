/** The usual variables for a proxy and for certificates. */
import { hostVariable } from "../sandbox/programs.ts";

export const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
/** Each names a file of certificates. Those that add to the usual authorities come first. */
export const FILE_VARIABLES = [
  "DENO_CERT",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "SSL_CERT_FILE",
];
export const NETWORK_VARIABLES = [...PROXY_VARIABLES, ...FILE_VARIABLES, "SSL_CERT_DIR", "DENO_TLS_CA_STORE"];

export type Variables = Readonly<Record<string, string | undefined>>;

/** As the user set them. Read at load, before a command gives up the environment. An empty one counts as unset. */
export const userVariables: Variables = Object.fromEntries(
  NETWORK_VARIABLES.map((name) => [name, hostVariable(name)?.trim() || undefined]),
);

/** Changes what Deno's `fetch` will see. It reads these variables once, at the first request. */
export function setVariable(variable: string, value: string | undefined): void {
  if (Deno.permissions.querySync({ name: "env", variable }).state !== "granted") return;
  if (value) Deno.env.set(variable, value);
  else Deno.env.delete(variable);
}
