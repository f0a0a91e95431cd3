/** What the tests ask of every kind of install, on a company's network. */
import assert from "node:assert/strict";
import { NETWORK_VARIABLES } from "../network/variables.ts";
import { authority, httpsServer } from "./certificates.ts";
import type { finish } from "./cli.ts";
import { proxy } from "./proxy.ts";
import { delta, events, standIn } from "./stand_in.ts";

type Variables = Record<string, string>;
export type Run = (args: string[], env: Variables) => ReturnType<typeof finish>;

/** Hides the settings of the machine that runs the tests. */
export const UNSET: Variables = Object.fromEntries(
  NETWORK_VARIABLES.filter((name) => !name.startsWith("DENO_")).map((name) => [name, ""]),
);
/** Without it, loopback goes around the proxy. */
export const PROXY_LOOPBACK = { no_proxy: "elsewhere.invalid" };
/** One label is too long for DNS, so looking it up fails with nothing sent. */
export const NO_SUCH_HOST = `${"x".repeat(70)}.invalid`;

export function greeting(): Response {
  return events(delta({ content: "Hello." }, "stop"));
}

/** All that `doctor` prints for the server at `url`. */
export async function doctor(run: Run, url: string, env: Variables = {}): Promise<string> {
  const args = ["doctor", "--backend", "custom", "--model", "mock", "--base-url", url, "--max-attempts", "1"];
  const { stdout, stderr } = await run(args, { ...UNSET, ...env });
  return stdout + stderr;
}

/** Reaches a server with a company's certificate, through a proxy that wants a login. */
export async function assertConnects(run: Run): Promise<void> {
  const company = authority();
  await using server = httpsServer(company.valid, greeting);
  await using gate = await proxy({ login: "me:p@ss word" });
  const env = { ...PROXY_LOOPBACK, https_proxy: `me:p@ss word@${gate.host}`, SSL_CERT_FILE: company.file };
  assert.match(await doctor(run, server.url, env), /reachable +ok/);
  assert.equal(gate.targets[0], new URL(server.url).host);
}

/** `cwd` is the folder that `run` runs in. */
export async function assertTrustsEachVariable(run: Run, cwd: string): Promise<void> {
  const company = authority();
  const other = authority();
  await using server = httpsServer(company.valid, greeting);
  Deno.renameSync(company.folder, `${cwd}/trusted`);
  const settings = [
    { DENO_CERT: company.file },
    { NODE_EXTRA_CA_CERTS: company.file },
    { REQUESTS_CA_BUNDLE: company.file },
    { CURL_CA_BUNDLE: company.file },
    { SSL_CERT_DIR: `${other.folder}:${cwd}/trusted` },
    { SSL_CERT_FILE: company.file, DENO_TLS_CA_STORE: "system" },
    { SSL_CERT_FILE: company.file, NODE_EXTRA_CA_CERTS: other.file },
    { SSL_CERT_FILE: other.file, REQUESTS_CA_BUNDLE: company.file },
  ];
  for (const env of settings as Variables[]) {
    assert.match(await doctor(run, server.url, env), /reachable +ok/, JSON.stringify(env));
  }
}

export async function assertExplainsFailures(run: Run): Promise<void> {
  const company = authority();
  await using valid = httpsServer(company.valid);
  await using expired = httpsServer(company.expired);
  await using wrongName = httpsServer(company.wrongName);
  await using plain = standIn(greeting);
  await using gate = await proxy({ login: "me:right" });
  await using closed = await proxy({ status: 403 });
  const gone = await proxy();
  await gone[Symbol.asyncDispose]();

  const trusted = { DENO_CERT: company.file };
  const through = (host: string): Variables => ({ ...PROXY_LOOPBACK, HTTPS_PROXY: `http://me:planted@${host}` });
  const cases: [string, Variables, RegExp][] = [
    [valid.url, { SSL_CERT_DIR: company.folder }, /not trusted here.* Set DENO_CERT.* --allow-read=\S+trusted/],
    [valid.url, { SSL_CERT_FILE: `${company.file}.missing` }, /certificates is missing.* Check SSL_CERT_FILE/],
    [expired.url, trusted, /certificate has expired/],
    [wrongName.url, trusted, /certificate is not for localhost/],
    [plain.url.replace("http", "https"), {}, /does not speak HTTPS. Try http:/],
    [valid.url, through(gate.host), /proxy wants a login.* HTTPS_PROXY \(the proxy is http:\/\/127.0.0.2:\d+\)/],
    [valid.url, through(closed.host), /proxy would not connect/],
    [valid.url, through(gone.host), /proxy refused the connection. Check HTTPS_PROXY/],
    [valid.url, through(NO_SUCH_HOST), /proxy's name/],
    [valid.url, { ...PROXY_LOOPBACK, ALL_PROXY: `http://me:planted#1@${gate.host}` }, /ALL_PROXY is not the address/],
  ];
  for (const [url, env, expected] of cases) {
    const printed = await doctor(run, url, env);
    assert.match(printed, expected);
    assert.doesNotMatch(printed, /planted|server running/);
  }
}
