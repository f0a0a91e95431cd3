/** One episode, to read. */
import { argumentsOf, type Message, type ToolCall } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { type Compaction, compactionsOf } from "../../analysis/compactions.ts";
import { isSameList, type Step, stepsOf } from "../../analysis/steps.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { brief } from "../../text/shorten.ts";
import { type Call, type Hash, messageAt, type Trajectory } from "../../trajectory/trajectory.ts";
import { dollars, plural, tokens } from "../format.ts";
import { timelineOf } from "../timeline.ts";
import { stepCharts } from "./charts.ts";
import { blocksToHtml, h, type Markup } from "./markup.ts";

/** Makes the markup for the whole text of a tool's result. */
export type ResultHtml = (text: string) => Markup;

export const resultInPlace: ResultHtml = (text) => h`<pre>${text}</pre>`;

export function episodeHtml(record: EpisodeRecord, trajectory: Trajectory, resultHtml = resultInPlace): Markup {
  const { task, arm, run, verdict, stop, detail, steps, compactions, usage, checks, constraints } = record;
  const facts = [
    plural(steps, "step"),
    plural(compactions, "compaction"),
    `${tokens(usage.prompt)} tokens in`,
    dollars(record.cost_usd),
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
  const patch = trajectory.finalFiles?.patch;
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
    <h2>Conversation</h2>${conversationHtml(trajectory, { ...record, resultHtml })}
${printedHtml(trajectory)}
    <h2>Diff</h2>${
    patch
      ? h`<pre>${patch.split("\n").map((line) => h`<span class="${shade(line)}">${line}</span>\n`)}</pre>`
      : h`<p class="note">No file changed.</p>`
  }`;
}

function conversationHtml(
  trajectory: Trajectory,
  { constraints, resultHtml }: EpisodeRecord & { resultHtml: ResultHtml },
): Markup[] {
  const steps = stepsOf(trajectory);
  const compactions = new Map(compactionsOf(trajectory, steps).map((compaction) => [compaction.step, compaction]));
  const positions = new Map(trajectory.history.map(({ item }, position) => [item, position]));
  const shown = (hash: Hash): Markup => messageHtml(messageAt(trajectory, hash), resultHtml);
  // The page copies in the messages that it already has, which keeps it from growing with each compaction.
  const copied = (hash: Hash): Markup =>
    positions.has(hash) ? h`<div data-copy="${positions.get(hash)}"></div>` : shown(hash);
  const compactionHtml = ({ cause, removed, added }: Compaction): Markup => {
    const before = h`<div><h4>What it replaced</h4>${removed.map(copied)}</div>`;
    const after = h`<div><h4>What took its place</h4>${added.map(shown)}</div>`;
    return h`<section class="rewrite"><h3>◆ Compaction: ${cause}</h3><div class="sides">${before}${after}</div></section>`;
  };
  const stepHtml = (step: Step): Markup => {
    const { number, call } = step;
    const compaction = compactions.get(step);
    const isNewOffer = call.hints.hiddenToolTokens !== undefined &&
      !isSameList(call.tools, steps[number - 2]?.call.tools ?? null);
    const offered = isNewOffer ? call.tools!.map((hash) => (trajectory.items.get(hash) as ToolSpec).name) : undefined;
    const alerts = constraints.flatMap(({ id, lost_at, behaviour, step: at, evidence }) => [
      lost_at === number && h`<p class="alert">The rule ${id} vanished here.</p>`,
      behaviour === "violated" && at === number && h`<p class="alert">The rule ${id} was broken here: ${evidence}</p>`,
    ]);
    const offer = offered && note(`Tools offered: ${offered.join(", ") || "none"}`);
    return h`${compaction && compactionHtml(compaction)}${offer}<h3 class="step">Step ${number}</h3>${alerts}`;
  };
  return timelineOf(trajectory, steps).flatMap((entry) => {
    switch (entry.type) {
      case "message":
        return h`<div data-message="${entry.position}">${shown(entry.hash)}</div>`;
      case "step":
        return stepHtml(entry.step);
      case "conversation":
        return h`<h3>A new conversation</h3>`;
      case "delivery":
        return note(`The rule ${entry.rule} is due in the next message.`);
      case "notice":
        return note(`${entry.kind.replaceAll("_", " ")}: ${entry.detail}`);
      case "call":
        return sideCallHtml(entry.call);
    }
  });
}

function printedHtml({ turns }: Trajectory): Markup | undefined {
  const parts = turns.flatMap(({ printed }, index) =>
    (["stdout", "stderr"] as const).flatMap((name) =>
      printed?.[name] ? folded(`Turn ${index + 1}, ${name}`, printed[name]) : []
    )
  );
  return parts.length > 0 ? h`<h2>What the agent printed</h2>${parts}` : undefined;
}

function note(text: string): Markup {
  return h`<p class="note">${text}</p>`;
}

function sideCallHtml({ role, purpose, reply }: Call): Markup[] {
  if (!["side", "subagent", "probe", "judge"].includes(role)) return [];
  const label = role === "probe" ? "recall probe, after the episode" : `${purpose}, aside`;
  return [h`<div class="message"><b>${label}</b><pre>${reply!.message.content}</pre></div>`];
}

function messageHtml(message: Message, resultHtml: ResultHtml): Markup {
  if (message.role === "tool") {
    const title = `${message.ok ? "result" : "failed"}: ${brief(message.content, 80)}`;
    return h`<div class="message tool"><details><summary>${title}</summary>${
      resultHtml(message.content)
    }</details></div>`;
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
