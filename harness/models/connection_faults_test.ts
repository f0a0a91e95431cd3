import assert from "node:assert/strict";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { authority, httpsServer } from "../testing/certificates.ts";
import { greeting } from "../testing/network.ts";
import { standIn } from "../testing/stand_in.ts";
import { unreachable } from "./connection_faults.ts";

const company = authority();

Deno.test("a cause that no retry can fix halts, any other is tried again, and neither shows the query", async () => {
  await using valid = httpsServer(company.valid);
  await using expired = httpsServer(company.expired);
  await using wrongName = httpsServer(company.wrongName);
  await using selfSigned = httpsServer(company.selfSigned);
  await using plain = standIn(greeting);
  const gone = standIn(greeting);
  await gone[Symbol.asyncDispose]();
  using rude = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  rude.accept().then((connection) => connection.close());
  using client = Deno.createHttpClient({ caCerts: [Deno.readTextFileSync(company.file)] });

  for (
    const [origin, message, remedy] of [
      [expired.url, /has expired/, "halt"],
      [wrongName.url, /is not for localhost/, "halt"],
      [selfSigned.url, /CA:FALSE/, "halt"],
      [plain.url.replace("http", "https"), /Try http:/, "halt"],
      [valid.url.replace("https", "http"), /Try https:/, "halt"],
      ["http://127.0.0.1:6000", /another port/, "halt"],
      [gone.url, /refused. Is the server running\?/, "reconnect"],
      [`http://127.0.0.1:${rude.addr.port}`, /:\d+: connection (closed|error)/, "reconnect"],
    ]
  ) {
    const url = `${origin}/v1?key=planted-UnknownIssuer`;
    const fault = unreachable(url, await fetch(url, { client }).catch((error) => error));
    assert.match(fault.message, message);
    assert.doesNotMatch(fault.message, /planted/);
    assert.equal(fault.remedy, remedy, fault.message);
  }
});

Deno.test("an unknown authority is found inside either SDK's error", async () => {
  await using server = httpsServer(company.valid);
  for (const Sdk of [OpenAI, Anthropic]) {
    const sdk = new Sdk({ baseURL: server.url, apiKey: "unused", maxRetries: 0 });
    const fault = unreachable(server.url, await sdk.get("/models").catch((error) => error));
    assert.match(fault.message, /^Cannot reach https:\/\/localhost:\d+: .* a company's own. Set DENO_CERT/);
    assert.equal(fault.remedy, "halt");
  }
});

Deno.test("a name that does not exist halts, but not a failure of the name server", () => {
  // Deno's own words. A real lookup would leave this machine.
  const url = "https://api.example.com/v1";
  const start = `error sending request for url (${url}): client error (Connect): dns error`;
  const remedyFor = (words) =>
    unreachable(url, new Error(`${start}: failed to lookup address information: ${words}`)).remedy;
  assert.equal(remedyFor("Name or service not known"), "halt");
  assert.equal(remedyFor("Temporary failure in name resolution"), "reconnect");
});
