/** Puts one logged conversation together, from its transcript and the notes on it. */
import type { TranscriptEvent } from "../../../../analysis/transcript.ts";
import { brief } from "../../../../text/shorten.ts";
import { inert } from "../../../blocks.ts";
import { linkTo } from "../../address.ts";
import type { ConversationEntry } from "../../conversations/listed.ts";
import { all, element, link, one } from "../dom.ts";
import { quotedTexts, readStored, unpack, whenParsed } from "../store.ts";
import { type OpenConversation, placeOf } from "./events.ts";
import { timelineFigure } from "./timeline.ts";
import { transcriptNodes } from "./transcript.ts";

export async function readConversation(id: string): Promise<DocumentFragment> {
  // The transcript comes later in the page.
  const events = await readTranscript(id);
  const page = await readStored(`conversation:${id}`);
  const notes = new Map<string, HTMLElement[]>();
  for (const note of all("[data-of]", page)) notes.set(note.dataset.of!, [...notes.get(note.dataset.of!) ?? [], note]);
  const conversation: OpenConversation = {
    events,
    calls: events.filter((event) => event.type === "call"),
    messages: events.filter((event) => event.type === "message"),
    notesOn: (place) => notes.get(place) ?? [],
    addressOf: (at) => linkTo({ conversation: id, at }),
  };
  one(".notes", page).remove();
  const transcript = one(".transcript", page);
  for (const node of transcriptNodes(conversation)) transcript.append(node);
  if (conversation.calls.length > 0) one(".timeline", page).append(timelineFigure(conversation));
  one(".outline", page).append(...outlineLinks(conversation));
  const narrowOutline = element("div", "pane", ...outlineLinks(conversation).slice(1));
  transcript.before(element("details", "outline-fold", element("summary", "", "Go to a message"), narrowOutline));
  return page;
}

export async function readTranscript(id: string): Promise<TranscriptEvent[]> {
  await whenParsed(`transcript:${id}`);
  return JSON.parse(await unpack(document.getElementById(`transcript:${id}`)!.textContent!));
}

/** What was said and done, in lower case. Only the notes on a compaction or an incident add to the transcript. */
export async function conversationText({ id, figures }: ConversationEntry): Promise<string> {
  const events = await readTranscript(id);
  const noted = figures.compactions + figures.incidents > 0 ? quotedTexts(await readStored(`conversation:${id}`)) : [];
  const texts = noted.map(({ textContent }) => textContent);
  for (const event of events) {
    if ("text" in event) texts.push(event.text);
    if (event.type === "call") texts.push(...event.tools.flatMap(({ name, text }) => [name, text]));
  }
  return texts.join("\n").toLowerCase();
}

export function outlineLinks({ events, notesOn, addressOf }: OpenConversation): HTMLElement[] {
  const links = [element("b", "", link(addressOf("top"), "Timeline"))];
  for (const event of events) {
    const place = placeOf(event);
    const add = (content: Node | string): number => links.push(link(addressOf(place), content));
    if (event.type === "message") add(`${event.turn} ${inert(brief(event.text, 60))}`);
    if (event.type === "compaction" && place) add(element("i", "broke", `◆ compaction ${event.number}`));
    if (notesOn(place).some(({ dataset }) => dataset.mark === "incident")) add(element("i", "fail", "✗ incident"));
  }
  return links;
}
