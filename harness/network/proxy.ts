/** Which proxy a request goes through. */
import ipaddr from "ipaddr.js";
import { UsageError } from "../input/errors.ts";
import { PROXY_VARIABLES, setVariable, userVariables, type Variables } from "./variables.ts";

export interface Proxy {
  /** The variable that names it. */
  readonly variable: string;
  /** Without the login, so it can be shown. */
  readonly address: string;
  readonly addressWithLogin: string;
}

const SCHEMES = ["http:", "https:", "socks5:", "socks5h:"];
/** A proxy on another machine cannot reach a server on this one. */
const DEFAULT_NO_PROXY = "localhost,127.0.0.1,::1";

/** The proxy for `url`, if it has one. A value that is no proxy's address throws `UsageError`. */
export function proxyFor(url: URL, variables: Variables = userVariables): Proxy | undefined {
  const own = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const variable = [own, own.toLowerCase(), "ALL_PROXY", "all_proxy"].find((name) => variables[name]);
  if (!variable || exceptions(variables).some((entry) => matches(entry, url))) return undefined;
  return parseProxy(variable, variables[variable]!);
}

/**
 * Makes `fetch` follow `proxyFor` for these URLs. Left alone, Deno puts ALL_PROXY first, knows fewer forms of NO_PROXY,
 * and silently goes around a proxy whose address it cannot parse.
 */
export function useProxies(urls: readonly URL[]): void {
  for (const name of PROXY_VARIABLES) setVariable(name, undefined);
  const direct = exceptions(userVariables);
  for (const url of urls) {
    const proxy = proxyFor(url);
    if (proxy) setVariable(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", proxy.addressWithLogin);
    else direct.push(withoutBrackets(url.hostname));
  }
  setVariable("NO_PROXY", direct.join(","));
}

function parseProxy(variable: string, value: string): Proxy {
  const text = value.includes("://") ? value : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // With a bare / ? or # in the password, its first part would be taken for the port, and shown.
  if (!url?.hostname || !SCHEMES.includes(url.protocol) || (url.pathname + url.search + url.hash).includes("@")) {
    throw new UsageError(
      `${variable} is not the address of an http, https or socks5 proxy.\n` +
        "Write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT. In the login, write / ? # \\ as %2F %3F %23 %5C",
    );
  }
  const login = url.username || url.password ? `${url.username}:${url.password}@` : "";
  return {
    variable,
    address: `${url.protocol}//${url.host}`,
    addressWithLogin: `${url.protocol}//${login}${url.host}`,
  };
}

function exceptions(variables: Variables): string[] {
  const list = variables.NO_PROXY ?? variables.no_proxy ?? DEFAULT_NO_PROXY;
  return list.toLowerCase().split(/[,\s]+/).filter(Boolean);
}

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function matches(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const host = withoutBrackets(url.hostname);
  if (ipaddr.isValidCIDR(entry)) {
    return ipaddr.isValid(host) && ipaddr.subnetMatch(ipaddr.parse(host), { in: ipaddr.parseCIDR(entry) }) === "in";
  }
  const domain = entry.replace(/^\*?\./, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const names = [host, url.hostname, `${url.hostname}:${port}`];
  return names.some((name) => name === domain || name.endsWith(`.${domain}`));
}

function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}
