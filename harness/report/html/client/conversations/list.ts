/** The script of the page of logs, and its list of conversations. */
import { dollars, plural, tokens } from "../../../../text/format.ts";
import { type Address, linkTo } from "../../address.ts";
import type { ConversationEntry, ConversationIndex } from "../../conversations/listed.ts";
import { element, link, one } from "../dom.ts";
import { start } from "../start.ts";
import { showRows } from "../tables.ts";
import { conversationText, readConversation } from "./conversation.ts";

export function startConversations(): void {
  const { entries }: ConversationIndex = JSON.parse(one("#index").textContent!);
  const texts = new Map<string, Promise<string>>();
  start({
    noun: "conversation",
    entries,
    nameOf: conversationName,
    contentFor: ({ id }) => readConversation(id),
    filtered: (wanted) => sortedBy(entries.filter((entry) => isWanted(entry, wanted)), wanted.sort),
    async hasText(entry, text): Promise<boolean> {
      if (`${entry.id} ${entry.log} ${entry.agent} ${conversationName(entry)}`.toLowerCase().includes(text)) {
        return true;
      }
      if (!texts.has(entry.id)) texts.set(entry.id, conversationText(entry));
      return (await texts.get(entry.id)!).includes(text);
    },
    showMatches: (matches) => showConversations(matches, 15),
  });
}

export function conversationName({ started, project, title }: ConversationEntry): string {
  return [started, project, title].filter(Boolean).join(" · ");
}

export function isWanted(entry: ConversationEntry, { agent, project, has, since, until }: Address): boolean {
  const isInTime = (day: string): boolean => (!since || day >= since) && (!until || day <= until);
  return (!agent || entry.agent === agent) && (!project || entry.project === project) &&
    (!has || entry.has.includes(has)) && (!(since || until) || entry.days.some(isInTime));
}

/** Among equals, what cost most comes first. */
export function sortedBy(entries: readonly ConversationEntry[], order: string | undefined): ConversationEntry[] {
  const byCost = entries.toSorted((a, b) => b.figures.usd - a.figures.usd);
  if (order === "newest") return byCost.sort((a, b) => (b.started ?? "").localeCompare(a.started ?? ""));
  if (order === "oldest") return byCost.sort((a, b) => (a.started ?? "9").localeCompare(b.started ?? "9"));
  const figure = ({ figures }: ConversationEntry): number => figures[order as keyof typeof figures] ?? 0;
  return byCost.sort((a, b) => figure(b) - figure(a));
}

export function showConversations(entries: readonly ConversationEntry[], most: number): void {
  const rows = entries.slice(0, most).map(({ id, title, started, agent, project, cost, has, figures }) => {
    const about = element("small", "", [started, agent, project].filter(Boolean).join(" · "));
    if (figures.incidents) {
      about.append(" ", element("span", "badge fail", `✗ ${plural(figures.incidents, "incident")}`));
    }
    if (has.includes("loss")) about.append(" ", element("span", "badge broke", "lost an instruction"));
    if (figures.compactions) {
      about.append(" ", element("span", "badge", `◆ ${plural(figures.compactions, "compaction")}`));
    }
    const cells = [cost, String(figures.calls), tokens(figures.context), figures.breaks ? dollars(figures.breaks) : ""];
    const name = element("td", "label words", link(linkTo({ conversation: id }), title), about);
    return element("tr", "", name, ...cells.map((cell) => element("td", "figure", cell)));
  });
  showRows(rows, { total: entries.length, showMore: () => showConversations(entries, most + 50) });
}
