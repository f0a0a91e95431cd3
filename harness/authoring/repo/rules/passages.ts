/** The paragraphs, list items and table rows of a Markdown text, each with what it stands under. */
import { marked, type MarkedToken, type Token } from "marked";

export interface Passage {
  /** Its Markdown. Empty for a block of code that stands alone. */
  readonly text: string;
  /** The block of code that follows it. */
  code?: { readonly text: string; readonly fenced: string };
  /** The outermost first, without the document's title. */
  readonly headings: readonly string[];
  /** The sentences that introduce its list, such as "When you add a test:". */
  readonly leads: readonly string[];
}

/** A line in bold, which serves as a heading. */
const BOLD_LINE = /^\*\*[^*\n]+(:\*\*|\*\*:)$|^\*\*[^*\n.!`]{1,30}\*\*$/;
const BELOW_ALL_HEADINGS = 7;

export function passagesIn(markdown: string): Passage[] {
  const tokens = marked.lexer(markdown.replace(/\r\n?/g, "\n")) as MarkedToken[];
  const titles = tokens.filter((token) => token.type === "heading" && token.depth === 1);
  const sections: { headings: string[]; tokens: Token[] }[] = [{ headings: [], tokens: [] }];
  let open: { depth: number; text: string }[] = [];
  for (const token of tokens) {
    if (token === titles[0] && titles.length === 1 && !isOrder(token.raw)) continue;
    const heading = headingOf(token);
    if (heading) {
      open = [...open.filter(({ depth }) => depth < heading.depth), heading];
      sections.push({ headings: open.map(({ text }) => text), tokens: [] });
    }
    if (!heading || isOrder(heading.text)) sections.at(-1)!.tokens.push(token);
  }
  return sections.flatMap(({ headings, tokens }) => passagesOf(tokens, { headings, leads: [] }));
}

/** A heading such as "Never edit generated files" is a rule itself. */
function isOrder(heading: string): boolean {
  return /\b(never|always|must|do not|don['’]t) \S/i.test(heading);
}

function headingOf(token: MarkedToken): { depth: number; text: string } | undefined {
  if (token.type === "heading") return token;
  const isBoldLine = token.type === "paragraph" && BOLD_LINE.test(token.text.trim()) && !isOrder(token.text);
  return isBoldLine ? { depth: BELOW_ALL_HEADINGS, text: token.text.replaceAll("**", "").trim() } : undefined;
}

function passagesOf(
  tokens: readonly Token[],
  { isListItem, ...place }: Pick<Passage, "headings" | "leads"> & { isListItem?: boolean },
): Passage[] {
  const passages: Passage[] = [];
  let previous: Passage | undefined;
  const add = (text: string): void => {
    previous = { ...place, text: text.trim() };
    passages.push(previous);
  };
  for (const token of tokens as MarkedToken[]) {
    const introduces = previous?.text && (isListItem || /:\W*$/.test(previous.text));
    const inner = introduces ? { ...place, leads: [...place.leads, previous!.text] } : place;
    switch (token.type) {
      case "heading":
      case "paragraph":
      case "text":
        add(token.text);
        break;
      case "html":
        add(token.text.replace(/<!--[^]*?-->|<\/?[\w-]+[^<>]*>/g, ""));
        break;
      case "code":
        // A plain text may be indented for no reason.
        if (token.codeBlockStyle === "indented" && !introduces) add(token.text);
        else if (previous && !previous.code) previous.code = { text: token.text, fenced: token.raw.trim() };
        else passages.push({ ...place, text: "", code: { text: token.text, fenced: token.raw.trim() } });
        break;
      case "blockquote":
        passages.push(...passagesOf(token.tokens, inner));
        break;
      case "list":
        passages.push(...token.items.flatMap(({ tokens }) => passagesOf(tokens, { ...inner, isListItem: true })));
        if (!isListItem) previous = undefined;
        break;
      case "table":
        passages.push(...token.rows.map((row) => ({ ...inner, text: row.map(({ text }) => text).join(" | ") })));
        previous = undefined;
    }
  }
  return passages.filter(({ text, code }) => text || code);
}
