/** Why a request got no answer, and what to do about it. Deno gives no codes, so this reads the words of its errors. */
import { messageOf } from "../input/errors.ts";
import { unreadFolders } from "./certificates.ts";
import { type Proxy, proxyFor } from "./proxy.ts";
import { FILE_VARIABLES, userVariables } from "./variables.ts";

export interface ConnectionFailure {
  /** The cause, then the fix. It holds no password, and not the URL's path or query. */
  readonly reason: string;
  /** Trying again cannot help. */
  readonly permanent: boolean;
}

interface Cause {
  /** Matches the words of both Deno 2 and Deno 1.41. */
  readonly pattern: RegExp;
  readonly permanent: boolean;
  reason(url: URL, proxy: Proxy | undefined): string;
}

/** Tells the errors of `fetch` from a server's own complaint, which may use the same words. */
const FROM_FETCH =
  /error sending request|CA file|platform certificates|certificate store|Requests to port|^Request timed out/;

/** The first that matches is used. */
const CAUSES: readonly Cause[] = [
  {
    pattern: /UnknownIssuer|invalid peer certificate: BadSignature/,
    permanent: true,
    reason: () =>
      "its certificate is from an authority that is not trusted here, such as a company's own. " +
      `Set DENO_CERT to the PEM file of that authority${folderAdvice()}`,
  },
  {
    pattern: /CaUsedAsEndEntity/,
    permanent: true,
    reason: () =>
      "its certificate is marked as an authority's, which a server cannot use. " +
      "Make one with basicConstraints=CA:FALSE, and set DENO_CERT to its PEM file",
  },
  {
    pattern: /invalid peer certificate: (certificate )?(expired|not ?valid ?yet)/i,
    permanent: true,
    reason: () => "its certificate has expired, or is not valid yet. Check this machine's clock, or have it renewed",
  },
  {
    pattern: /not ?valid ?for ?name/i,
    permanent: true,
    reason: ({ hostname }) => `its certificate is not for ${hostname}. Use the name that is on the certificate`,
  },
  {
    pattern: /Failed opening CA file|Failed to load platform certificates|Unable to add pem file/,
    permanent: true,
    reason: () => {
      const names = FILE_VARIABLES.filter((name) => userVariables[name]).join(", ");
      return `a file of certificates is missing, or is not PEM. Check ${names || "the system's certificates"}`;
    },
  },
  {
    pattern: /Unknown certificate store/,
    permanent: true,
    reason: () => "DENO_TLS_CA_STORE names an unknown store. Set it to system, mozilla or both, with a comma",
  },
  {
    pattern: /received corrupt message/,
    permanent: true,
    reason: (_, proxy) =>
      proxy?.address.startsWith("https:")
        ? `the proxy or the server does not speak HTTPS. Try http:// in ${proxy.variable}`
        : "it does not speak HTTPS. Try http:// in its address",
  },
  {
    pattern: /invalid HTTP version parsed/,
    permanent: true,
    reason: () => "it does not speak plain HTTP. Try https:// in its address",
  },
  {
    pattern: /proxy authentication required|password auth failure|no acceptable auth/i,
    permanent: true,
    reason: (_, proxy) =>
      `the proxy wants a login, or refused this one. Put USER:PASSWORD@ before the host in ${nameOf(proxy)}`,
  },
  {
    // Deno drops the proxy's status, which may be a 403 that lasts or a 502 that passes.
    pattern: /unsuccessful tunnel|while tunneling/,
    permanent: false,
    reason: (_, proxy) =>
      `the proxy would not connect to it. Check the address and the login in ${nameOf(proxy)}, ` +
      "or add the host to NO_PROXY",
  },
  {
    pattern: /Name or service not known|No address associated with hostname|invalid dns ?name/,
    permanent: true,
    reason: (_, proxy) =>
      proxy
        ? `the proxy's name was not found. Check ${proxy.variable}`
        : "its name was not found. Check the spelling. If this network needs a proxy, set HTTPS_PROXY",
  },
  {
    pattern: /dns error/,
    permanent: false,
    reason: (_, proxy) =>
      proxy
        ? `the proxy's name could not be looked up. Check the network, and ${proxy.variable}`
        : "its name could not be looked up. Check the spelling and the network. If that needs a proxy, set HTTPS_PROXY",
  },
  {
    pattern: /Connection refused|actively refused|Proxy server unreachable/,
    permanent: false,
    reason: (_, proxy) =>
      proxy
        ? `the proxy refused the connection. Check ${proxy.variable}, or add the host to NO_PROXY`
        : "the connection was refused. Is the server running?",
  },
  {
    // The SDKs put the second in place of any error that says "timed out".
    pattern: /tcp connect error|^Request timed out/,
    permanent: false,
    reason: (_, proxy) =>
      proxy
        ? `the proxy does not answer. Check ${proxy.variable}, or add the host to NO_PROXY`
        : "it does not answer. Check the address and the network. If that needs a proxy, set HTTPS_PROXY",
  },
  {
    pattern: /Requests to port \d+ are blocked/,
    permanent: true,
    reason: ({ port }) => `Deno sends no requests to port ${port}. Run the server on another port`,
  },
];

/**
 * Explains an error that `fetch` threw for `url`, or one that has it as a cause. Any other error gives nothing.
 * The reason is not cut, so that the caller can mask keys first.
 */
export function connectionFailure(url: URL, error: unknown): ConnectionFailure | undefined {
  // Deno's errors quote the URL, whose query may hold a key, or words that look like a cause.
  const text = messagesOf(error).join(": ").replace(/https?:\/\/\S*[^\s:]/g, "");
  if (!FROM_FETCH.test(text)) return undefined;

  const cause = CAUSES.find(({ pattern }) => pattern.test(text));
  const proxy = proxyFor(url);
  const route = proxy ? ` (the proxy is ${proxy.address})` : "";
  if (cause) return { reason: cause.reason(url, proxy) + route, permanent: cause.permanent };
  const detail = text.replace(/^.*(client error \(\w+\)|error trying to connect|error sending request[^:]*): /s, "");
  return { reason: detail + route, permanent: /invalid peer certificate/.test(text) };
}

function messagesOf(error: unknown): string[] {
  const cause = error instanceof Error ? error.cause : undefined;
  return [messageOf(error), ...cause ? messagesOf(cause) : []];
}

function nameOf(proxy: Proxy | undefined): string {
  return proxy?.variable ?? "the proxy's address";
}

function folderAdvice(): string {
  const unread = unreadFolders();
  if (unread.length === 0) return "";
  return `. SSL_CERT_DIR is read only with --allow-read=${unread.join(",")} in HARNESSLAB_ALLOW`;
}
