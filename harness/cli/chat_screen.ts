/** What the interactive agent shows. The model's words go to stdout, and all else to stderr. */
import { argumentsOf } from "../agent/messages.ts";
import { chargesOf, totalOf } from "../analysis/cost.ts";
import type { Arm } from "../experiment/arms.ts";
import { ratio } from "../math/totals.ts";
import { inert } from "../report/blocks.ts";
import { dollars, percent, tokens } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import type { RunnerEvent } from "../trajectory/events.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { write } from "./output.ts";

const COLOURS = { dim: 2, red: 31, green: 32 };

export class ChatScreen {
  #midLine = false;
  #thinking = false;

  note(text: string, colour: keyof typeof COLOURS | null = "dim", end = "\n"): void {
    if (this.#midLine) write(Deno.stdout, "\n");
    this.#midLine = false;
    const coloured = colour && Deno.stderr.isTerminal() && !Deno.noColor;
    write(Deno.stderr, `${coloured ? `\x1b[${COLOURS[colour]}m${inert(text)}\x1b[0m` : inert(text)}${end}`);
  }

  diff(patch: string): void {
    for (const line of patch.trimEnd().split(/\r?\n/)) {
      this.note(line, line[0] === "+" ? "green" : line[0] === "-" ? "red" : null);
    }
  }

  readonly show = (event: RunnerEvent): void => {
    if (event.type === "request") this.#thinking = false;
    if (event.type === "delta" && event.channel === "reasoning" && !this.#thinking) {
      this.#thinking = true;
      this.note("thinking…");
    }
    if (event.type === "delta" && event.channel === "text") {
      write(Deno.stdout, inert(event.text));
      this.#midLine = !event.text.endsWith("\n");
    }
    if (event.type === "rewrite") this.note(`◆ compacted (${event.cause})`);
    if (event.type === "notice" && event.kind !== "over_budget") {
      this.note(`${event.kind.replaceAll("_", " ")}: ${event.detail}`);
    }
    if (event.type === "turn_end" && event.stop !== "done") {
      this.note(`Stopped: ${event.detail || event.stop.replaceAll("_", " ")}`, "red");
    }
    if (event.type !== "message") return;
    const { message } = event;
    for (const call of message.role === "assistant" ? message.calls : []) {
      const args = argumentsOf(call) ?? {};
      this.note(
        `→ ${call.name} ${brief(String(args.pattern ?? args.path ?? Object.values(args)[0] ?? ""), 100)}`,
        null,
      );
    }
    if (message.role === "tool") {
      const lines = message.content.split("\n");
      this.note(`  ${brief(message.ok ? lines[0]! : lines.slice(-3).join(" "), 100)}`, message.ok ? "dim" : "red");
    }
  };

  /** The latest request's size, and the whole conversation's hit rate and cost. */
  status(trajectory: Trajectory, { arm, simulated }: { arm: Arm; simulated: boolean }): void {
    const size = trajectory.calls.findLast(({ role, reply }) => role === "agent" && reply)?.reply?.usage.prompt ?? null;
    const { usage, cost_usd: cost } = totalOf(chargesOf(trajectory), trajectory.models);
    this.note([
      `context ${tokens(size)}${arm.context_budget ? ` of ${tokens(arm.context_budget)}` : ""}`,
      `cache hits ${percent(ratio(usage.cached, usage.prompt))}`,
      cost === null
        ? `${tokens(usage.prompt)} tokens in, no price`
        : `${usage.estimated ? "about " : ""}${dollars(cost)}${simulated ? " (simulated)" : ""}`,
    ].join(" · "));
  }
}
