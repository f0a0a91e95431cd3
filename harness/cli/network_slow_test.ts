import assert from "node:assert/strict";
import { stringify } from "yaml";
import { NETWORK_VARIABLES } from "../network/variables.ts";
import { authority, httpsServer } from "../testing/certificates.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import * as network from "../testing/network.ts";
import { proxy } from "../testing/proxy.ts";
import { standIn } from "../testing/stand_in.ts";
import { FIXED_SCOPE } from "./fixed_scope.ts";

const { doctor, greeting, PROXY_LOOPBACK, UNSET } = network;
const cwd = folder();
const run = (args, env) => cli(args, { cwd, env });

Deno.test("the task may read each variable for proxies and certificates", () => {
  assert.deepEqual(NETWORK_VARIABLES.filter((name) => !FIXED_SCOPE.env.includes(name)), []);
});

Deno.test("a company's proxy and certificate authority are used", () => network.assertConnects(run));

Deno.test("each usual variable for certificates is trusted", () => network.assertTrustsEachVariable(run, cwd));

Deno.test("a failed connection gives its cause and fix, and no password", () => network.assertExplainsFailures(run));

Deno.test("a local server goes around the proxy, unless NO_PROXY is set and leaves it out", async () => {
  await using server = standIn(greeting);
  await using gate = await proxy();
  const env = { http_proxy: gate.host, ALL_PROXY: "127.0.0.2:2", REQUESTS_CA_BUNDLE: "stale.pem" };
  assert.match(await doctor(run, server.url, env), /reachable +ok/);
  assert.match(await doctor(run, server.url, { ...env, no_proxy: "*" }), /reachable +ok/);
  assert.deepEqual(gate.targets, []);
  assert.match(await doctor(run, server.url, { ...env, ...PROXY_LOOPBACK }), /reachable +ok/);
  assert.equal(gate.targets[0], new URL(server.url).host);
});

Deno.test("a SOCKS proxy keeps its permission, or is refused with the step to allow it", async () => {
  const gone = standIn(greeting);
  await gone[Symbol.asyncDispose]();
  const { port } = new URL(gone.url);
  const through = (host) =>
    doctor(run, `https://localhost:${port}`, { ...PROXY_LOOPBACK, all_proxy: `socks5://me:planted@${host}:${port}` });
  assert.match(await through("127.0.0.1"), /the proxy refused the connection. Check all_proxy/);
  assert.match(await through("127.0.0.2"), /HARNESSLAB_ALLOW='--allow-net=127.0.0.2'/);
});

Deno.test("an MCP server and the wiki explain an unknown authority, and use one that is named", async () => {
  const company = authority();
  await using server = httpsServer(company.valid, () => new Response("Connection refused", { status: 418 }));
  const settings = [
    { tasks: "tiny", servers: { remote: { url: server.url } } },
    { tasks: "tiny", servers: { remote: { url: server.url, transport: "sse" } } },
    { tasks: "react", wiki: `${server.url}/api.php`, concurrency: 16 },
  ];
  for (const setting of settings) {
    const cwd = folder({ "config.yaml": stringify({ strategies: "full", runs: 1, ...setting }) });
    const printed = async (env) => {
      const { stdout, stderr } = await cli(["experiment", "--config", "config.yaml"], {
        cwd,
        env: { ...UNSET, ...env },
      });
      return (stdout + stderr).replace(/\s+/g, " ");
    };
    assert.match(await printed({}), /not trusted here/);
    const trusted = await printed({ CURL_CA_BUNDLE: company.file });
    assert.match(trusted, /418|Connection refused/);
    assert.doesNotMatch(trusted, /server running/);
  }
});
