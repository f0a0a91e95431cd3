/** Which certificate authorities `fetch` trusts. */
import { delimiter, join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { FILE_VARIABLES, setVariable, userVariables } from "./variables.ts";

/** `openssl rehash` gives names such as 1a2b3c4d.0. */
const CERTIFICATE_NAME = /\.(pem|crt|\d+)$/;

/** Trusts the system's authorities, and those that the usual variables name. */
export function useCertificates(): void {
  useFiles();
  useFolders();
}

/** The folders of SSL_CERT_DIR that are outside harnesslab's permissions. */
export function unreadFolders(): string[] {
  return folders().filter((path) => !mayUse(path, "read"));
}

/** Deno reads the files itself, so they need no permission. It takes one file from each of three variables. */
function useFiles(): void {
  const files = [...new Set(FILE_VARIABLES.map((name) => userVariables[name]).filter(Boolean))];
  const { DENO_TLS_CA_STORE: stores } = userVariables;
  // SSL_CERT_FILE replaces the system's store, so it stays as it is for a user who chose the stores.
  // The Deno of the offline binary ignores the third, and crashes if the file of the second is missing.
  const slots = stores ? ["DENO_CERT", "NODE_EXTRA_CA_CERTS"] : ["DENO_CERT", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];
  setVariable("SSL_CERT_FILE", userVariables.SSL_CERT_FILE);
  slots.forEach((slot, index) => setVariable(slot, files[index]));
  setVariable("DENO_TLS_CA_STORE", stores ?? "mozilla,system");
}

/** Deno has no variable for a folder, so its certificates go in with each request. */
function useFolders(): void {
  const caCerts = folders().filter((path) => mayUse(path, "read")).flatMap(certificatesIn);
  if (caCerts.length === 0) return;
  const plainFetch = fetch;
  let client: Deno.HttpClient | undefined;
  globalThis.fetch = async (input: RequestInfo | URL, init?: RequestInit) => {
    client ??= Deno.createHttpClient({ caCerts });
    return await plainFetch(input, { ...init, client });
  };
}

function certificatesIn(folder: string): string[] {
  try {
    const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => CERTIFICATE_NAME.test(name));
    return names.map((name) => Deno.readTextFileSync(join(folder, name)));
  } catch {
    throw new UsageError(`Cannot read the certificates in ${folder}. Check SSL_CERT_DIR`);
  }
}

function folders(): string[] {
  return userVariables.SSL_CERT_DIR?.split(delimiter).filter(Boolean) ?? [];
}
