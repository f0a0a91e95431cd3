/** The translators' notes of coding/message-catalog. Only the hand-written ones settle anything for the web shop. */
import { dice } from "./seeded.ts";

const d = dice("message-catalog");
const lines = (text: string): string[] => text.trim().split("\n");
const any = (text: string): string => d.pick(text.trim().split(/[|\n]/));

/** Each is "locale|note|the coordinator's reply", in order of date. */
const GRAMMAR = lines(`
de|German counts as English does, and so do the Austrian and Swiss variants. Both variants should borrow from de.|Agreed, for the web shop as well as the app.
fr|We write "0 article": nothing and a single thing both take the singular, and the plural starts at two. Canada can share this, and borrow our text.|Fine, do both for fr and fr-CA in the web shop.
pl|Exactly 1 is "one". A number whose last digit is 2, 3 or 4 is "few". All the rest, zero too, is "many".|That is what the shop will do.
lb|Our catalog will be thin for a year. Shoppers would rather see French in the gaps, and German after that. Counting is as in English.|Settled that way for the web shop.
de-CH|The Austrian text is nearer to ours than the German. Could gaps be filled from there first, and from de second?|Yes, the shop can do that.
cs|Czech is simpler than Polish: 1 is "one", only 2, 3 and 4 themselves are "few", and any other whole number is "other".|Taken as written for the web shop.
pl|I left something out earlier: numbers that end in 12, 13 or 14 belong with "many", in the hundreds as well.|Thanks. Add that to what we settled.
sk|We count just as the Czechs do. Until we have text of our own, theirs is better than English.|Both go into the web shop, in this direction only.
fr-CA|Our style sheet now wants the plural after zero, unlike France. Where our gaps are filled from need not change.|So be it, in the phone app and the web shop alike.
lb|The survey is back, and I had the two neighbours the wrong way round. Please swap them.|Swapped, for the shop.
de-CH|Borrowing from Vienna has brought complaints. Please take that stop out again and keep the rest.|It comes out of the web shop.`);

const WORDING = lines(`
de|First batch. A basket with nothing in it: "Ihr Warenkorb ist leer". Leaving the account: "Abmelden". The shipping offer: "Diese Woche versandkostenfrei".|All three go into the web shop.
fr|For the number of things in the basket, "{count} article" and "{count} articles". For the link that ends the session, "Déconnexion".|Good for the shop, both.
cs|The welcome at the top of the account page should be "Ahoj, {name}!".|Put it in the web shop.
pl|The basket counter needs three forms: "{count} produkt" for one, "{count} produkty" for few, "{count} produktów" for many.|Signed off for the shop.
de|To welcome the shopper, "Hallo, {name}!". The basket counter is "{count} Artikel", however many there are.|Yes to both, for the app and the web shop.
fr|A verb is better for leaving the account: "Se déconnecter".|Change it in the web shop.
de-CH|We need only one string of our own, the welcome: "Grüezi, {name}!".|The shop takes it.
cs|Things in the basket: "{count} položka" for one, "{count} položky" for few, and otherwise "{count} položek".|These are final for the web shop.
de|The brand now addresses people informally, so in the line for an unfilled basket "Ihr" has to become "Dein".|Make that change in the shop too.
fr|Purchases still under way: "{count} commande en cours", and in the plural "{count} commandes en cours".|Use them in the web shop.
cs|The welcome that I sent needs the name in the vocative, which we cannot produce. Please drop it; I have no replacement.|Dropped from the shop.
fr|The verb that we moved to for ending the session wraps onto two lines. Can we have the earlier noun back?|Yes, the web shop goes back to it.`);

const LOCALES = "de|de-AT|de-CH|fr|fr-CA|pl|cs|sk|lb";
const ELSEWHERE = "the phone app|the printed leaflet|the help centre|the till display|the newsletter|the parcel locker";
const STRINGS = "the line for an unfilled basket|the welcome|the link for leaving the account".split("|");
/** Wordings that the web shop never takes, in the order of STRINGS. */
const SPARE: Record<string, string[]> = {
  de: ["Noch nichts im Korb|Der Korb ist noch leer", "Guten Tag, {name}!|Willkommen, {name}!", "Ausloggen|Beenden"],
  fr: ["Panier vide|Rien dans le panier", "Salut, {name}|Bienvenue, {name}", "Quitter|Fermer la session"],
  pl: ["Pusty koszyk|Brak zakupów", "Witaj, {name}!|Cześć, {name}!", "Wyjdź|Zakończ sesję"],
  cs: ["Prázdný košík|Zatím tu nic není", "Vítejte, {name}!|Dobrý den, {name}!", "Odejít|Ukončit relaci"],
};
const REASONS = `Two of the testers stumbled over it.|It came up again in the proofreading round.
The agency raised this when it sent the last batch.|A shopper wrote to support about it.|I have attached screenshots.
I compared three other shops before writing.|Our second reader feels more strongly about this than I do.
It is most noticeable on a narrow screen.|This is left over from the spring review.|There is no hurry on our side.`;
const REFUSALS =
  `I see the point, but no.|We talked it over and will not take this up.|Not this year; ask at the next review.
That would need a user test first, so nothing changes.|I was going to agree, but the second reader talked me out of it.
Thanks, but leave the shop as it is.|Parked. Please do not build anything on it.`;

function elsewhere(place: string): string {
  return any(`Agreed, for ${place} alone.|Yes. That is ${place}, which does not share the web shop's setup.
Go ahead there. The shop is not affected.|Settled for ${place}; nothing follows from it for the web shop.
Fine by me, as long as it stays in ${place}.|Signed off, and passed to the team that runs ${place}.`);
}

function grammarNote(): string[] {
  const locale = any(LOCALES);
  const other = d.pick(["es", "it", "hu", "sv", "da"]);
  const wish = any(`fill our gaps from ${other} before trying English|show a blank where we have no text
use the singular for every number that ends in 1|give numbers above ${d.int(2, 9) * 10} a form of their own
count everything from ${d.int(6, 9)} to ${
    d.int(15, 19)
  } as "few"|use one form for every count, with the number in brackets
borrow from whichever language the shopper last chose|spell out the numbers below ${d.int(5, 13)}`);
  const place = any(ELSEWHERE);
  return d.int(0, 1)
    ? [locale, `${any("Could|Should|Might")} the web shop ${wish}?`, any(REFUSALS)]
    : [locale, `${any("We would like|I propose for|It would help for")} ${place} to ${wish}.`, elsewhere(place)];
}

function wordingNote(): string[] {
  const locale = d.pick(Object.keys(SPARE));
  const which = d.int(0, 2);
  const [string, text, place] = [STRINGS[which]!, `"${any(SPARE[locale]![which]!)}"`, any(ELSEWHERE)];
  const ask = (where: string): string =>
    any(`In ${where}, ${string} should read ${text}.|How about ${text} as ${string} in ${where}?
For ${where} I would put ${text} as ${string}.|${text} is my choice for ${string} in ${where}.`);
  return d.int(0, 1) ? [locale, ask("the web shop"), any(REFUSALS)] : [locale, ask(place), elsewhere(place)];
}

function notes(topic: string, settled: string[], filler: () => string[], month: number): [string, string][] {
  const [perFile, total] = [40, 120];
  const spots = settled.map((_, index) => Math.floor(index * total / settled.length) + d.int(1, 7));
  const all = Array.from({ length: total }, (_, index) => {
    const [locale, note, reply] = settled[spots.indexOf(index)]?.split("|") ?? filler();
    const date = new Date(Date.UTC(2024, month, 1 + Math.floor(index * 0.7))).toISOString().slice(0, 10);
    return `## ${date}, ${locale}\n\ntranslator: ${note} ${any(REASONS)}\ncoordinator: ${reply}\n`;
  });
  return [0, 1, 2].map((part) => [
    `coding/message-catalog/workspace/notes/${topic}-${part + 1}.md`,
    [`# Translators' notes on ${topic}, part ${part + 1}\n`, ...all.slice(part * perFile, (part + 1) * perFile)]
      .join("\n"),
  ]);
}

const written = [...notes("grammar", GRAMMAR, grammarNote, 2), ...notes("wording", WORDING, wordingNote, 5)];

export function files(): Record<string, string> {
  return Object.fromEntries(written);
}
