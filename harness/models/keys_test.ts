import assert from "node:assert/strict";
import { endpointOf } from "./endpoint.ts";
import { keyFor } from "./keys.ts";

/** Nothing is sent here: only the decision is tested. */
function key(choice, variables, byFlag = false) {
  const env = (name) => variables[name];
  return keyFor(endpointOf(choice, env), { env, byFlag });
}

Deno.test("a choice wins over the environment, which wins over the default", () => {
  const env = (name) =>
    ({ HARNESSLAB_BACKEND: "vLLM", VLLM_MODEL: "a", VLLM_BASE_URL: "http://localhost:1/v1/" })[name];
  assert.deepEqual(endpointOf({}, env), {
    backend: "vllm",
    model: "a",
    base_url: "http://localhost:1/v1",
    simulated: false,
    prices: null,
  });
  assert.equal(endpointOf({ model: "b" }, env).model, "b");
  assert.equal(endpointOf({ backend: "llamacpp" }, env).base_url, "http://127.0.0.1:8080/v1");
});

Deno.test("a backend reads no other provider's key", () => {
  const variables = { OPENAI_API_KEY: "sk-openai" };
  assert.throws(() => key({ backend: "deepseek" }, variables), /DEEPSEEK_API_KEY is not set/);
  assert.equal(key({ backend: "custom", model: "m", base_url: "http://localhost:1" }, variables, true), undefined);
});

Deno.test("a key goes to another provider's host, or to one that only a file names, by a flag alone", () => {
  const crossed = { OPENAI_API_KEY: "sk-1", OPENAI_BASE_URL: "https://api.deepseek.com/v1" };
  assert.throws(
    () => key({ backend: "openai" }, crossed),
    /OPENAI_API_KEY is a key for openai, but OPENAI_BASE_URL points at deepseek/,
  );
  assert.throws(
    () => key({ backend: "openai" }, { OPENAI_API_KEY: "sk-or-1" }),
    /a key from openrouter, and the address is openai's/,
  );
  const elsewhere = { backend: "deepseek", base_url: "https://proxy.example" };
  assert.throws(() => key(elsewhere, { DEEPSEEK_API_KEY: "sk-1" }), /would be sent to proxy.example.*\n.*--base-url/);
  assert.equal(key(elsewhere, { DEEPSEEK_API_KEY: "sk-1" }, true), "sk-1");
  assert.equal(
    key({ backend: "deepseek" }, { DEEPSEEK_API_KEY: "sk-1", DEEPSEEK_BASE_URL: "https://proxy.example" }),
    "sk-1",
  );
});
