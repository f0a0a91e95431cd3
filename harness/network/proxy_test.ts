import assert from "node:assert/strict";
import { UsageError } from "../input/errors.ts";
import { proxyFor } from "./proxy.ts";

const HTTPS = new URL("https://api.example.com/v1");

Deno.test("a scheme's own variable comes before ALL_PROXY, in either letter case", () => {
  const variables = { ALL_PROXY: "socks5://all:1080", https_proxy: "secure:3128" };
  assert.equal(proxyFor(HTTPS, variables).address, "http://secure:3128");
  assert.equal(proxyFor(new URL("http://api.example.com"), variables).address, "socks5://all:1080");
  assert.equal(proxyFor(HTTPS, { HTTP_PROXY: "plain:3128" }), undefined);
});

Deno.test("NO_PROXY takes domains, ports, addresses and ranges, and is loopback when unset", () => {
  for (
    const [NO_PROXY, host, direct] of [
      ["example.com", "api.example.com", true],
      ["a.test, .EXAMPLE.com", "example.com", true],
      ["*.example.com", "api.example.com", true],
      ["ample.com", "example.com", false],
      ["example.com:443", "example.com", true],
      ["example.com:8443", "example.com", false],
      ["*", "192.0.2.7", true],
      ["192.0.2.0/24", "192.0.2.7", true],
      ["192.0.2.0/30", "192.0.2.7", false],
      ["192.0.2.0/24,2001:db8::/32", "[2001:db8::7]", true],
      ["192.0.2.0/24", "example.com", false],
      [undefined, "localhost:8080", true],
      [undefined, "[::1]:8080", true],
      ["example.com", "localhost:8080", false],
    ]
  ) {
    const proxy = proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: "proxy:3128", NO_PROXY });
    assert.equal(proxy === undefined, direct, `${NO_PROXY} and ${host}`);
  }
});

Deno.test("a login is encoded, and kept out of the address that is shown", () => {
  const { address, addressWithLogin } = proxyFor(HTTPS, { HTTPS_PROXY: "http://me:p@ss word@proxy:3128/" });
  assert.deepEqual([address, addressWithLogin], ["http://proxy:3128", "http://me:p%40ss%20word@proxy:3128"]);
  assert.equal(proxyFor(HTTPS, { HTTPS_PROXY: "token@proxy:3128" }).addressWithLogin, "http://token:@proxy:3128");
});

Deno.test("a value that is no proxy's address is refused, and not quoted", () => {
  for (const HTTPS_PROXY of ["ftp://me:4711@proxy", "http://me:4711#x@proxy", "me:4711/x@proxy", "me:4711@"]) {
    assert.throws(
      () => proxyFor(HTTPS, { HTTPS_PROXY }),
      (error) =>
        error instanceof UsageError && /^HTTPS_PROXY is not/.test(error.message) && !/4711/.test(error.message),
    );
  }
});
