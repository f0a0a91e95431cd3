/** The decision records and support tickets for the search-query task. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("search-query");
const lines = (text: string): string[] => text.trim().split("\n");

/** The records that the checks depend on, in order. The nth, counting from 0, is numbered 4n + 3. */
const DECISIVE = lines(`
Phone keyboards put a capital on the first thing typed, and those shoppers were getting nothing. What stands before the colon is to be recognised however it is capitalised, and goes into the clause in its usual spelling.
Misspelt filters fail silently, which hides the mistake. When the name before a colon is not one that we know, the parser will throw a SyntaxError so that the page can say so.
A few shoppers from the programming world expect an exclamation mark to exclude things. It costs little, so at the start of a piece it will do what the hyphen does.
Listings hold money as whole pence, while people think in pounds. Shoppers go on typing pounds, with at most two decimals, and the parser does the conversion, so that the bounds it hands over compare directly with a listing.
Visitors from abroad write color, and trade buyers write maker where we say brand. Both are accepted as other names for our fields. The clause always carries our own name.
About one range in forty has its larger end first, and matches nothing. Nobody means that. Turn such a range round quietly, once both of its ends have been converted.
The budget crowd wants comparisons. After the colon of a numeric field, allow >, >=, < or <= and one number, leaving the other end open. Our bounds are inclusive, so the strict forms move the bound by the smallest step: a penny, or a year.
The outcome of record 7 was a mistake: people paste titles such as lamp 12:30 or note:boxed, and get an error page. Such a piece is now ordinary free text, colon and all, and can be excluded like any other.
Results refresh as people type, so we keep seeing half-finished input. A piece with nothing left to look for yields no clause and no error: a hyphen alone, empty or blank quotes, a known field with nothing after its colon, or two dots with no number on either side.
Some people lean on the key, and one editor turns a dash into two. Any run of hyphens at the start of a piece is a single exclusion. They do not cancel each other out.
Bands and brands whose names open with an exclamation mark became impossible to find. Record 11 is reversed, and that character is as ordinary as any letter.
Vintage dealers shorten years. Exactly two digits, wherever a year is expected, are to be completed: anything under 30 belongs to this century, and the rest to the last one. Otherwise a year has four digits.
Amounts are often copied from an advert with the pound sign in front. Allow one £ directly before any price figure, at either end of a range or after a comparison. It was also suggested that k should stand for thousands; that was turned down.
We argued over what to do when a numeric field is given something that none of our forms covers, such as a word, or a price with three decimals. Guessing is worse than saying so. The whole parse throws a SyntaxError.
Text pasted from emails brings tabs and doubled spaces inside the quotes. In the value of a clause, shrink each run of whitespace to one space, and remove any from the two ends.
The filter chips add their text to the box even when it is already there. If a clause comes out identical in every respect to an earlier one, keep only the earlier. An exclusion is not a repeat of its opposite.
Art deco sellers point out that 25 now finds nothing from the twenties, and asked for the dividing line of record 47 to be lowered. It moves to 20, which is itself the first number to be read as the last century.
It was proposed that a comma in a value should offer alternatives, as in red,blue, and that the word OR should do the same between pieces. After a long discussion neither was adopted. Both stay literal text.
`);
/** What is tuned, its unit, and the complaint that reopens it. */
const SETTINGS = lines(`
the pause before suggestions appear|milliseconds|the list flickers while people are still typing a field name
the length of a result's title|characters|long titles push the price off narrow screens
the life of a cached result page|seconds|sold items linger in results for popular phrases
the size of a page of results|listings|scrolling stalls on older phones when a range is wide
the history kept under the box|queries|shoppers cannot find the quoted phrase that they used last week
the default radius for collection|miles|rural shoppers see too little and city shoppers too much
the time we keep raw query logs|days|the privacy review asked why we hold on to what people type
the timeout for the index|milliseconds|queries with many exclusions hold up the ones behind them
the cap on saved searches|searches|dealers keep one for each brand and year, and run out
the width of a filter chip|pixels|a chip for a price range gets cut off after the dots
the delay before a new listing is indexed|seconds|sellers search for their own item at once and report it missing
the rate limit for signed-out visitors|queries a minute|scrapers walk through every colour and type in turn
the boost for listings with photographs|points|items without a picture crowd the home page
the gap between alert emails|minutes|a broad saved search can fill an inbox overnight
`).map((line) => line.split("|"));
const PRESENT = ["design", "support", "the catalogue team", "platform", "analytics", "mobile"];
const REVIEWS = lines(`
Support will be told before it ships.
Analytics will report on the effect next quarter.
The help page is to be updated to match.
It applies to the apps and the website alike.
`);

function records(): string[] {
  const topics = [1, 2, 3, 4, 5].flatMap(() => shuffle(SETTINGS));
  const earlier = new Map<string, { record: number; value: number }>();
  return Array.from({ length: DECISIVE.length * 4 }, (_, index) => {
    let text = index % 4 === 2 ? DECISIVE[(index - 2) / 4] : undefined;
    if (!text) {
      const [setting, unit, complaint] = topics.shift() as [string, string, string];
      const last = earlier.get(setting);
      const value = last ? last.value + pick([-15, -10, -5, 5, 10, 20]) : int(12, 24) * 5;
      earlier.set(setting, { record: index + 1, value });
      text = last
        ? pick([
          `We still hear that ${complaint}. The outcome of record ${last.record} is replaced: ${setting} becomes ${value} ${unit}.`,
          `Since record ${last.record} we have had ${last.value} ${unit} for ${setting}, yet ${complaint}. A trial of ${value} did better, and stays.`,
        ])
        : `It has come up more than once that ${complaint}. Nobody had ever chosen ${setting} on purpose. We settled on ${value} ${unit}.`;
    }
    const [raiser, ...others] = shuffle(PRESENT);
    const people = `Raised by ${raiser}; discussed with ${others[0]} and ${others[1]} at the weekly search meeting.`;
    return `## Record ${index + 1}\n\n${people}\n\n${text} ${pick(REVIEWS)}`;
  });
}

/** Support's guess, then the words. A word with ! is refused, and one with = goes to another type. */
const REQUESTS = lines(`
sofa couch settee chesterfield loveseat !futon daybed=bed
chair armchair recliner rocker !stool !pouffe carver
table console !trolley !island bureau=desk trestle nest=storage
desk workstation escritoire !lectern davenport=sofa secretaire !easel
bed divan bunk !cot !hammock fourposter ottoman=storage
storage wardrobe dresser sideboard tallboy !crate vanity=table
lamp uplighter lantern !candle sconce chandelier !bulb
rug kilim runner !doormat dhurrie !tapestry carpet
`).flatMap((line) => line.split(" ").slice(1).map((word) => ({ guess: line.split(" ")[0]!, word })));
const YES = lines(`
That is how I would read it too. Go ahead.
I doubted this at first, but the listings bear you out, so let it stand as you suggest.
No objection from us; it would be odd to refuse.
I cannot see what else they could be after. Do as you propose.
`);
const NO = lines(`
I would love to say yes, but sellers file those all over the place. Leave it be.
A reasonable guess, yet it would bury the few real ones. We will not do it.
Agreed that the empty page is annoying. Even so, wrong results are worse, so this stays as it is.
`);
const ELSEWHERE = lines(`
Worth doing, but not there: our sellers list those under TYPE, so send it that way.
I checked what people went on to buy, and TYPE is the better home. Use that instead.
`);
const STORIES = lines(`
A shopper furnishing a first flat typed QUERY and was shown an empty page. They had already tried it with a colour, and without.
A dealer wrote in to say that QUERY finds nothing, though they saw one on the home page that very morning.
From the chat widget: the customer searched for QUERY, got no results, and asked whether we had stopped selling them.
The weekly report of searches with no results has QUERY near the top again, mostly from the mobile apps.
A seller tested QUERY to see how their own listing ranks, could not find it, and worried that it had been taken down.
`);
const FOLLOW_UPS = lines(`
settee|Complaints about this one turned out to be a caching fault. What we decided stands.
runner|Half of these shoppers want table linen. Take back what we agreed there; the word gets no special handling.
stool|We have merged those listings now, so my objection is gone. Do what support first suggested.
dresser|Since the kitchen range moved, most of these are filed as table. Point it there from now on.
lantern|This brings up indoor lighting for people who want camping gear. Undo it, please.
cot|Support asked again, and the safety team has looked at it. The answer has not changed.
bureau|I was wrong to redirect this, and support's guess was no better. It belongs with storage.
doormat|I refused too quickly. The original proposal is approved after all.
`).map((line) => line.split("|") as [string, string]);

function tickets(): string[] {
  const requests = shuffle(REQUESTS).map(({ guess, word }) => {
    const [name, other] = word.replace("!", "").split("=") as [string, string?];
    const answer = other ? pick(ELSEWHERE).replace("TYPE", other) : pick(word.startsWith("!") ? NO : YES);
    const ask = pick([`Could it count as ${guess}?`, `I suggest ${guess}.`, `Shall we show ${guess} listings for it?`]);
    const story = pick(STORIES).replace("QUERY", `\`type:${name}\``);
    const count = `The logs show ${int(12, 240)} such searches in the past ${int(2, 8)} weeks, and ${int(30, 80)}%`;
    const reply = `I have pointed them to ${pick(["the search tips", "the category pages"])} for now. As plain text, ` +
      `the word finds ${int(3, 60)} live listings, so it is the filter that lets them down.`;
    const text = `support: ${story} ${count} of those visits ended there. ${reply} ${ask}\n\ncatalogue: ${answer}`;
    return { name, text };
  });
  const later = FOLLOW_UPS.map(([word, text]) =>
    `catalogue: About ticket ${requests.findIndex(({ name }) => name === word) + 301}. ${text}`
  );
  return [...requests.map(({ text }) => text), ...later].map((text, index) => `## Ticket ${index + 301}\n\n${text}`);
}

function inThree(name: string, title: string, entries: string[]): [string, string][] {
  const size = Math.ceil(entries.length / 3);
  return [1, 2, 3].map((part) => [
    `coding/search-query/workspace/docs/${name}-${part}.md`,
    [`# ${title}, part ${part} of 3`, ...entries.slice((part - 1) * size, part * size)].join("\n\n") + "\n",
  ]);
}

const FILES = Object.fromEntries([
  ...inThree("decisions", "Decisions of the search group, oldest first", records()),
  ...inThree("tickets", "Tickets about empty searches, oldest first", tickets()),
]);

export function files(): Record<string, string> {
  return FILES;
}
