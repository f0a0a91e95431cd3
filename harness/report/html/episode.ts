/** One episode, to read. */
import { viewAfter } from "../../agent/events.ts";
import { argumentsOf, type Message, type ToolCall } from "../../agent/messages.ts";
import { costOf, type Prices } from "../../models/prices.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { brief } from "../../text/shorten.ts";
import type { TraceEvent } from "../../trajectory/trace.ts";
import { dollars, plural, tokens } from "../format.ts";
import { stepCharts } from "./charts.ts";
import { blocksToHtml, h, type Markup } from "./markup.ts";

export function episodeHtml(
  record: EpisodeRecord,
  { events, prices }: { events: readonly TraceEvent[]; prices: Prices | null },
): Markup {
  const { task, arm, run, verdict, stop, detail, steps, compactions, usage, checks, constraints } = record;
  const facts = [
    plural(steps, "step"),
    plural(compactions, "compaction"),
    `${tokens(usage.prompt)} tokens in`,
    dollars(costOf(usage, prices)),
  ];
  const answer = (value: boolean | null): string => value === null ? "n/a" : value ? "yes" : "no";
  const rules = constraints.map((rule) => [
    rule.id,
    rule.given,
    rule.found_in ? `yes (${rule.found_in})` : answer(rule.present),
    answer(rule.recalled),
    rule.lost_at ? `step ${rule.lost_at}` : "",
    rule.behaviour.replace("_", " "),
    rule.evidence,
  ]);
  const patch = events.find((event) => event.type === "diff")?.patch;
  const shade = (line: string): string => ({ "+": "added", "-": "removed", "@": "note" })[line[0] ?? ""] ?? "";
  return h`<h1>${task} · ${arm} · run ${run} <span class="badge ${verdict}">${verdict}</span></h1>
    <p class="note">${record.simulated && "Simulated. "}${facts.join(", ")}.${
    stop !== "done" && ` Stopped by ${stop}${detail ? `: ${detail}` : "."}`
  }</p>
    <h2>Checks</h2>
    <ul class="checks">${
    checks.map(({ name, passed, evidence, output }) =>
      h`<li><span class="badge ${passed ? "pass" : "fail"}">${
        passed ? "pass" : "fail"
      }</span> <b>${name}</b>: ${evidence}${output && folded("Output", output)}</li>`
    )
  }</ul>
    ${
    rules.length > 0 &&
    blocksToHtml([{ heading: "Rules" }, {
      table: [["rule", "given in", "present", "recalled", "vanished at", "behaviour", "evidence"], ...rules],
      labels: 7,
    }])
  }
    <div class="charts">${stepCharts([{ name: arm, records: [record] }])}</div>
    <h2>Conversation</h2>${timeline(events, record)}
    <h2>Diff</h2>${
    patch
      ? h`<pre>${patch.split("\n").map((line) => h`<span class="${shade(line)}">${line}</span>\n`)}</pre>`
      : h`<p class="note">No file changed.</p>`
  }`;
}

function timeline(events: readonly TraceEvent[], { constraints }: EpisodeRecord): Markup[] {
  const positions = new Map<Message, number>();
  let view: Message[] = [];
  let step = 0;
  return events.flatMap((event) => {
    const before = view;
    view = viewAfter(view, event);
    if (event.type === "message") {
      positions.set(event.message, positions.size);
      return h`<div data-message="${positions.size - 1}">${messageHtml(event.message)}</div>`;
    }
    if (event.type === "rewrite") {
      // A rewrite stores its own copy of an earlier summary, so messages are matched by what they say.
      const missing = (from: readonly Message[], to: readonly Message[]): Message[] => {
        const kept = new Set(to.map((message) => positions.get(message) ?? JSON.stringify(message)));
        return from.filter((message) => !kept.has(positions.get(message) ?? JSON.stringify(message)));
      };
      // The page copies in the messages that it already has, which keeps it from growing with each compaction.
      const removed = missing(before, view).map((m) =>
        positions.has(m) ? h`<div data-copy="${positions.get(m)}"></div>` : messageHtml(m)
      );
      const added = missing(view, before).map(messageHtml);
      return h`<section class="rewrite"><h3>◆ Compaction: ${event.cause}</h3><div class="sides"><div><h4>What it replaced</h4>${removed}</div><div><h4>What took its place</h4>${added}</div></div></section>`;
    }
    if (event.type === "request") {
      step++;
      const alerts = constraints.flatMap(({ id, lost_at, behaviour, step: at, evidence }) => [
        lost_at === step && h`<p class="alert">The rule ${id} vanished here.</p>`,
        behaviour === "violated" && at === step && h`<p class="alert">The rule ${id} was broken here: ${evidence}</p>`,
      ]);
      return h`<h3 class="step">Step ${step}</h3>${alerts}`;
    }
    if (event.type === "conversation") return h`<h3>A new conversation</h3>`;
    if (event.type === "offer") return h`<p class="note">Tools offered: ${event.tools.join(", ") || "none"}</p>`;
    if (event.type === "rule") return h`<p class="note">The rule ${event.id} is due in the next message.</p>`;
    if (event.type === "notice") return h`<p class="note">${event.kind.replaceAll("_", " ")}: ${event.detail}</p>`;
    if (event.type === "call" && !["agent", "summary", "abandoned", "failed"].includes(event.purpose)) {
      const label = event.purpose === "probe" ? "recall probe, after the episode" : `${event.purpose}, aside`;
      return h`<div class="message"><b>${label}</b><pre>${event.reply.message.content}</pre></div>`;
    }
    return [];
  });
}

function messageHtml(message: Message): Markup {
  if (message.role === "tool") {
    return h`<div class="message tool">${
      folded(`${message.ok ? "result" : "failed"}: ${brief(message.content, 80)}`, message.content)
    }</div>`;
  }
  const label = "kind" in message ? message.kind : message.role;
  const extras = message.role === "assistant"
    ? [message.reasoning && folded("reasoning", message.reasoning), message.calls.map(callHtml)]
    : [];
  return h`<div class="message ${message.role}"><b>${label}</b>${
    message.content && h`<pre>${message.content}</pre>`
  }${extras}</div>`;
}

function callHtml(call: ToolCall): Markup {
  const args = Object.entries(argumentsOf(call) ?? { arguments: call.arguments })
    .map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)] as const);
  return folded(
    `${call.name} ${brief(args[0]?.[1] ?? "", 70)}`,
    args.map(([key, value]) => `${key}: ${value}`).join("\n"),
  );
}

function folded(title: string, text: string): Markup {
  return h`<details><summary>${title}</summary><pre>${text}</pre></details>`;
}
