import assert from "node:assert/strict";
import { APIS } from "../models/protocols/protocol.ts";
import { SPEAKING } from "../testing/requests.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";

for (const api of APIS) {
  Deno.test(`${api}: a program that may read the whole environment sends none of it to another provider`, async () => {
    await using server = standIn(SPEAKING[api](() => events(delta({ content: "Hi" }, "stop"))));
    const program = `import { backendModel } from "${import.meta.resolve("../mod.ts")}";
      const model = backendModel({ backend: "custom", model: "m", base_url: "${server.url}", api: "${api}" });
      await model({ messages: [{ role: "user", content: "Hi" }], tools: [], signal: new AbortController().signal });`;
    const names = ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_AUTH_TOKEN"];
    const env = {
      ...Object.fromEntries(names.map((name) => [name, "planted"])),
      OPENAI_CUSTOM_HEADERS: "x-extra: planted",
      ANTHROPIC_CUSTOM_HEADERS: "x-extra: planted",
    };
    const { success } = await new Deno.Command(Deno.execPath(), { args: ["eval", program], env }).output();
    assert.deepEqual([success, server.requests.length], [true, 1]);
    assert.doesNotMatch([...server.requests[0].headers.values()].join(), /planted/);
  });
}
