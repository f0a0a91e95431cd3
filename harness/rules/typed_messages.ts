/** The user's messages of one conversation, to look for a change of mind in. */
import { cut } from "../text/shorten.ts";
import { WordIndex } from "./presence.ts";

/** The rest of a longer message is pasted. */
const MAX_CHARACTERS = 10_000;

export class TypedMessages {
  /** Few conversations need any, so each is made when it is first asked for. */
  readonly #indexes: WordIndex[] = [];

  constructor(readonly texts: readonly string[]) {}

  /** All but `text` of the message at `place`, and the later ones before `end`. */
  after(text: string, { place, end }: { place: number; end: number }): WordIndex[] {
    const found = [new WordIndex(cut(this.texts[place]!.replace(text, ""), MAX_CHARACTERS))];
    for (let later = place + 1; later < end; later++) {
      this.#indexes[later] ??= new WordIndex(cut(this.texts[later]!, MAX_CHARACTERS));
      found.push(this.#indexes[later]!);
    }
    return found;
  }
}
