import assert from "node:assert/strict";
import { endpointOf } from "../../models/endpoint.ts";
import { agentOf, routeFor } from "./agent.ts";

function route(preset, choice, options = {}) {
  const endpoint = endpointOf(choice, () => undefined);
  const { api, provider } = routeFor(agentOf({ preset }, { arm: preset }), { endpoint, options });
  return `${api} ${provider}`;
}

Deno.test("an agent gets the protocol that the model needs, and the provider's name", () => {
  for (const preset of ["pi", "codex", "opencode", "qwen-code", "mini-swe-agent"]) {
    assert.equal(route(preset, { backend: "openai" }), "responses openai", preset);
  }
  assert.equal(route("pi", { backend: "deepseek" }), "chat deepseek");
  assert.equal(route("opencode", { backend: "anthropic" }), "anthropic anthropic");
});

Deno.test("an agent is not told of a provider whose own settings would not fit", () => {
  assert.equal(route("pi", { backend: "deepseek" }, { api: "anthropic" }), "anthropic gateway");
  assert.equal(route("pi", { backend: "openai", model: "llama-4" }), "chat gateway");
  assert.equal(route("codex", { backend: "openai", model: "llama-4" }), "responses gateway");
  assert.equal(route("codex", { backend: "vllm", model: "gpt-6-luna" }), "responses gateway");
  assert.equal(route("pi", {}), "chat gateway");
});
