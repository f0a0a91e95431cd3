import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ask, HELLO, SPEAKING } from "../../testing/requests.ts";
import { delta, events } from "../../testing/stand_in.ts";
import { APIS } from "./protocol.ts";
import { splitThinkTags, ThinkTagStream } from "./think_tags.ts";

Deno.test("reasoning in tags is parted from the answer", () => {
  for (
    const [written, reasoning, answer] of [
      ["<think>Could be 42. No.</think> It is 36.", "Could be 42. No.", "It is 36."],
      ["\n<THINKING>42</Thinking>\n\n36", "42", "36"],
      ["Could be 42.\n</think>\n\n36", "Could be 42.", "36"],
      ["<think>Only this</think>", "Only this", ""],
      ["<think>Cut off at 42", "Cut off at 42", ""],
      ["<think>a</think>\n<think>b</think>36", "a\nb", "36"],
      ["Well. <think>42</think>36", "42", "Well. 36"],
      ["36\n<think>or 42", "or 42", "36\n"],
      ["Maybe ```42.\n</think>\n```\n36\n```", "Maybe ```42.", "```\n36\n```"],
      ["[THINK]42[/THINK]36", "42", "36"],
      ["◁think▷42◁/think▷36", "42", "36"],
      ["<think>A ` and 42</think>Use `x`", "A ` and 42", "Use `x`"],
      ["<think>42</think>It strips </think> too", "42", "It strips </think> too"],
    ]
  ) assert.deepEqual(splitThinkTags(written), { reasoning, answer }, written);
});

Deno.test("an answer that only speaks of such tags stays whole", () => {
  for (
    const written of [
      "I made the parser strip `</think>`.",
      "```\n<think>x</think>\n```",
      "Like this:\n```\nHm.\n</think>\n```",
      'It splits at "</think>".',
      "The <think> tag is now escaped.",
      "<verdict><reasoning>Fine</reasoning></verdict>",
    ]
  ) assert.equal(splitThinkTags(written), undefined, written);
});

Deno.test("after reasoning that the server gave apart, a closing tag is text", async () => {
  const content = "It is 36. The parser splits at </think> and keeps the rest.";
  const { reply } = await ask(() => events(delta({ reasoning_content: "Hm.", content }, "stop")));
  assert.equal(reply.message.content, content);
});

Deno.test("wherever chunks cut a leading block, the stream shows the same two parts", () => {
  const text = fc.stringMatching(/^[a-z<>/ ]{0,12}$/).map((middle) => `a${middle}z`);
  const property = fc.property(text, text, fc.integer({ min: 1, max: 9 }), (reasoning, answer, size) => {
    const shown = { reasoning: "", text: "" };
    const stream = new ThinkTagStream((channel, piece) => shown[channel] += piece);
    const written = ` <think>${reasoning}</think>\n${answer}`;
    for (let at = 0; at < written.length; at += size) stream.add(written.slice(at, at + size));
    stream.flush();
    assert.deepEqual(shown, { reasoning, text: answer });
  });
  fc.assert(property, { seed: 1 });
});

for (const api of APIS) {
  Deno.test(`${api}: a tag that is split between chunks is reasoning, and goes back as it was written`, async () => {
    const pieces = ["<th", "ink>Could be 42.</thi", "nk> It is 36."];
    const respond = SPEAKING[api](() => events(...pieces.map((content) => delta({ content })), delta({}, "stop")));
    const { reply: { message } } = await ask(respond, { options: { api } });
    assert.deepEqual([message.reasoning, message.content], ["Could be 42.", "It is 36."]);
    const { sent: [{ text }] } = await ask(respond, { options: { api }, messages: [...HELLO, message, ...HELLO] });
    assert.ok(text.includes(pieces.join("")));
    assert.equal(text.split("42").length, 2);
  });
}
