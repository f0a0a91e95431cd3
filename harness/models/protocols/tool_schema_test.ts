import assert from "node:assert/strict";
import { Validator } from "@cfworker/json-schema";
import { asAnthropic } from "../../testing/anthropic.ts";
import { asOpenAi } from "../../testing/openai.ts";
import { ask, HELLO } from "../../testing/requests.ts";
import { assistant } from "../../testing/scripted.ts";
import { delta, events } from "../../testing/stand_in.ts";
import { anthropicSchemaFault, openAiSchemaFault } from "../../testing/tool_schemas.ts";
import { acceptedSchema } from "./tool_schema.ts";

const text = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const union = {
  anyOf: [
    object({ kind: { const: "id" }, id: { type: "integer" } }, { required: ["kind", "id"] }),
    object({ kind: { const: "name" }, name: text }, { required: ["kind", "name"] }),
  ],
};

/** Each with arguments that it allows, and some that it does not. */
const REJECTED = [
  [{ type: "object" }, { any: 1 }],
  [union, { kind: "name", name: "Ann" }, { kind: "other" }],
  [object({ a: text, b: text }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }), { b: "x" }, { b: 1 }],
  [{ allOf: [{ $ref: "#/$defs/A" }, object({ b: text })], $defs: { A: object({ a: text }) } }, { a: "x" }, { a: 1 }],
  [{ $ref: "#/$defs/N", $defs: { N: object({ next: { $ref: "#/$defs/N" } }) } }, { next: {} }, { next: 1 }],
  [{ anyOf: [{ $ref: "#" }, object({ a: text })] }, { a: "x" }],
  [{ anyOf: [object({ a: text }), object({ b: { $ref: "#/anyOf/0/properties/a" } })] }, { b: "x" }, { b: 1 }],
  [object({ a: text }, { not: { required: ["b"] } }), { a: "x" }],
  [object({ list: { type: ["array", "null"] } }), { list: [1, "x"] }, { list: 1 }],
  [object({ pair: { type: "array", items: [text, { type: "number" }] } }), { pair: ["x", 1] }, { pair: [1, 1] }],
  [object({ n: { type: "number", minimum: 0, exclusiveMinimum: true } }), { n: 1 }, { n: 0 }],
  [object({ a: { type: "any", required: true, description: null }, type: "object" }, { required: null }), { a: 1 }],
  [object({ a: { $ref: "#/$defs/Gone" } }), { a: 1 }],
  [object({ word: { type: "string", pattern: "^\\p{L}+$" } }), { word: "é" }],
  [object({ $top: text, "ids[]": text }, { additionalProperties: false }), { $top: "1", "ids[]": "2" }, { $top: 1 }],
];

const answer = () => events(delta({ content: "Hi" }, "stop"));

for (const [api, wrap] of [["chat", asOpenAi], ["responses", asOpenAi], ["anthropic", asAnthropic]]) {
  Deno.test(`${api}: schemas that providers reject are adapted, and allow the same arguments`, async () => {
    assert.ok(REJECTED.every(([schema]) => openAiSchemaFault(schema) ?? anthropicSchemaFault(schema)));
    const tools = REJECTED.map(([parameters], index) => ({ name: `t${index}`, description: "", parameters }));
    const before = JSON.stringify(tools);
    const { error, sent } = await ask(wrap(answer), { options: { api }, tools });
    assert.equal(error, undefined);
    assert.equal(JSON.stringify(tools), before, "traces name requests by the tools as they are");
    for (const [index, [, good, bad]] of REJECTED.entries()) {
      const tool = sent[0].body.tools[index];
      const validator = new Validator(tool.input_schema ?? (tool.function ?? tool).parameters, "2020-12");
      assert.ok(validator.validate(good).valid, JSON.stringify(tool));
      if (bad) assert.ok(!validator.validate(bad).valid, JSON.stringify(tool));
    }
  });
}

Deno.test("a union requires what all its branches do, and its description keeps the rest", () => {
  const { properties, required, description } = acceptedSchema(union, { isClaude: false });
  assert.deepEqual([Object.keys(properties), required], [["kind", "id", "name"], ["kind"]]);
  assert.ok(description.endsWith(JSON.stringify(union)));
});

Deno.test("a schema that providers take is sent as it is, whatever its parameters are named", () => {
  const properties = { items: text, type: text, anyOf: union, free: { type: "object", default: { type: "array" } } };
  const schema = { required: ["items"], properties, type: "object", additionalProperties: false };
  assert.equal(JSON.stringify(acceptedSchema(schema, { isClaude: true })), JSON.stringify(schema));
});

Deno.test("beside thinking from format version 1, tools go as they went when it was signed", async () => {
  const old = { ...assistant("Hi"), opaque: { thinking: [{ type: "thinking", thinking: "", signature: "s" }] } };
  const tools = [{ name: "a", description: "", parameters: { type: "object" } }];
  const { sent } = await ask(answer, { options: { api: "anthropic" }, tools, messages: [...HELLO, old, ...HELLO] });
  assert.deepEqual(sent[0].body.tools[0].input_schema, { type: "object" });
});
