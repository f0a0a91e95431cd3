/** The data stewards' notes of the contacts-merge task: policies, in order, among cases that set no policy. */
import { type Dice, dice } from "./seeded.ts";

// A note is "title ~ what was found ~ what the steward made of it". {name} is a slot, and {a|b} a choice of words.
const SPELLING = [
  "One firm, five spellings ~ Capitals and punctuation are hiding duplicates of {firm}. ~ A name's key is in lower case. An ampersand becomes the word and, with a space each side. Full stops and apostrophes vanish, and any other character that is not a letter or digit becomes a space. Words end up one space apart, with none at the ends.",
  "Legal forms ~ Half of our sources write the company form and half do not. ~ Once the punctuation is dealt with, take off the last word if it is ltd, limited, inc, gmbh or group, and go on doing so while it is. Take off an opening the, too. Such words stay anywhere else in a name.",
  "Web addresses ~ People paste whatever is in the browser. ~ The domain is the host in lower case: trim the text, then lose http:// or https://, a leading www. and everything from the first slash or question mark after the host. Other subdomains stay. No address gives the empty string.",
  "A parent taken for its subsidiary ~ {firm} and the group that owns it ended up with one key. ~ The word group is part of a name after all, so it comes off my list of endings. While I am at it, plc goes on.",
];
const MATCHING = [
  "Renamed last spring ~ {firm} is in twice under quite different names, with one tax number typed two ways. ~ Equal tax numbers make two records the same company, whatever they are called. Disregard spaces, hyphens and letter case in comparing them. For this and every other field, two blanks are not agreement.",
  "Sisters in one building ~ Two records share a name, a site and a switchboard, yet each has its own tax number. ~ Then they are two legal persons. Where both have a number and the numbers differ, no other evidence can ever join them.",
  "Namesake abroad ~ {firm} was joined to a foreign record, whose tax office had happened to issue the same digits. ~ Records from different countries stay apart, however alike they are. This comes before every test that could join them.",
  "Trading name ~ {firm} and its shop brand have nothing in common but the website. ~ That is sufficient. Unless something forbids the pair, one domain, as our spelling rules work it out, means one company.",
  "Nothing but a name ~ Two bare entries for {firm} have the same name key. ~ For now, let an equal key be enough by itself, unless something forbids the pair. Names that are merely similar count for nothing.",
  "Forty bakers in one ~ Small traders with pages on pagenest.example or shopfront.example have all run together. ~ Those two domains belong to the hosting firm. For matching, a record on either of them has no domain.",
  "Serviced offices ~ Unrelated tenants give the same reception line, with and without the dialling prefix. ~ A telephone number never joins records by itself. Where we do compare two, keep just the digits and look at the last seven; a number with fewer than we look at is as good as blank.",
  "The form demands a number ~ To get past it, sales types a row of zeros, or the word pending. ~ Once tidied for comparison, a tax number of nothing but zeros, or that word, is no number at all. It can neither join a pair nor hold one apart.",
  "Two plumbers with one name ~ We joined strangers from opposite ends of the country, and one got the other's statement. ~ I take back what I said about bare names. An equal key now counts only when the telephone numbers agree as well.",
  "Outlets of a chain ~ Separately owned outlets all give the brand's website. ~ If even one record of a pair has the tag franchise, written just so, their domains prove nothing. The other ways of matching are still open to them.",
  "Neighbouring exchanges ~ Two towns have numbers that differ only in the digit before the part that we compare. ~ From today, look at one more digit than we have been doing.",
  "Across the Irish Sea ~ {firm} is filed once under GB and once under IE, with the very same tax number. ~ I will make one exception about borders. That pair of countries may be joined, in either order, but only on equal tax numbers and never on weaker evidence.",
  "Hosting firms again ~ The shopfront people have closed their hosting arm and are now our customer, in three copies. Meanwhile traders have moved to tradecard.example. ~ Treat the former as an ordinary domain again, and put the newcomer on the list in its place. The other entry stays.",
];
const MERGING = [
  "Broken links ~ Old orders for {firm} point at a record that a merge did away with. ~ The merged record always bears the smallest id in its group, wherever its other values come from.",
  "Whose name? ~ Four feeds spell {firm} in four ways. ~ We trust the registry most, then billing, then the crm, and an import least. The name, the country and the source all come from the most trusted record. Copy values exactly as they are written; tidied forms are only for comparing.",
  "Two from one feed ~ Both candidates for {firm} came from the same place. ~ Between equally trusted records, prefer the one updated later. Whenever a choice of any field is still tied, the smaller id wins.",
  "Good data thrown away ~ The registry has no website for {firm}, and its blank wiped out the one we had. ~ Website and tax number each go by trust too, but pass over records where the field is empty. If nobody has a value, the result is the empty string.",
  "Ringing a dead line ~ The official number for {firm} is years old. ~ Trust is the wrong guide for telephones. Take the number from the most recently updated record that has one at all, or leave it empty if none does.",
  "Head count ~ The feeds give {firm} anything from twelve to ninety staff. ~ Keep the largest figure. Null means that we do not know, and is the result only when every record says so.",
  "Labels lost ~ Marketing's segments vanished from {firm} in a merge. ~ Keep the tags of all the records. Unlike other values they are put in lower case, then listed once each, in alphabetical order.",
  "A complaint to the regulator ~ {firm} had opted out on an old import row, and was rung after a merge. ~ One refusal anywhere in a group marks the merged record as not to be contacted. Age and trust do not come into it.",
  "Accounts payable is not a name ~ Billing's clerks keep adding notes to the company's name, while sales has cleaned up its own system. ~ Those two feeds change places in our order of trust, for every field that goes by it. The top and the bottom are as before.",
  "Bought lists look fresh ~ An import is stamped with the day we load it, so its stale telephone numbers always win. ~ For that one field, turn to import rows only when no other record has a number. Among themselves they go by date as usual.",
  "Shrinking firms ~ {firm} is dormant and has no staff, but we still show its peak. ~ Biggest was a mistake. Use the figure from the latest-updated record that knows one, whatever its feed. Nought is a figure like any other.",
  "Zeros on a statement ~ A dummy tax number from a trusted feed displaced the real one. ~ The dummies that matching ignores, all zeros or the word pending, tidied in the same way, count as empty here too.",
  "Scratch labels, and the date ~ Working tags such as TMP-recheck have leaked to sales, and merged records look older than they are. ~ After lowering the case, leave out any tag that begins with tmp and a hyphen. And the merged record's updated date is the latest in its group.",
];

const CASES_SPELLING = [
  "Name in the wrong box ~ Record {id} from {feed} has {a street|a job title} where {firm} should be. ~ Retyped from {the contract|their letterhead}. It is a slip at entry, and no rule could have caught it.",
  "Request for short forms ~ {team} would like {Bros|Intl|Mfg} to be spelt out in keys. ~ I looked at {count} examples and {too many are ambiguous|it would find no new pairs}. We will not expand abbreviations.",
  "Site has gone ~ The address on file for {firm} {no longer answers|now shows an advertisement}. ~ {team} will ask for the new one. Whether a site is alive is not our code's concern.",
];
const CASES_MATCHING = [
  "Query on {firm} ~ {team} thinks that records {id} and {other} are one company, because {the same person signed for both|the logos look alike}. ~ We hold no such field and will not guess. I have asked them to get {the tax number|a letterhead} from the customer.",
  "Mistyped tax number ~ Record {id} from {feed} has two digits {swapped|doubled}, as the certificate of {firm} shows. ~ Put right at the source. Matching should not try to forgive typing errors, and {the next run will see the new value|nothing else was affected}.",
  "Offer of a scoring tool ~ A vendor showed {team} a product that rates names by {sound|edit distance}, and claims {count} more pairs. ~ I checked a sample and {a third|about half} were strangers. {We are not buying it|Our tests stay as they are}.",
  "Wrong country picked ~ {firm} was entered under {DE|FR|NL} in {feed}, because {the form remembered the last choice|the caller was travelling}. ~ I corrected record {id} after seeing the contract. The form's owner has been told.",
  "Monthly sample ~ I drew {count} proposed pairs from {feed} and went through them with {team}. ~ Each came out as the policy of the day says it should. {One needed a call to the customer to be sure|It took most of the afternoon}, and I have filed the sheet.",
  "Same street address ~ {team} suggests joining {firm} to record {other}, as the {postcode|building} is the same. ~ No. Addresses are kept in the delivery system and {are far too untidy|change too often} to be evidence here.",
  "Takeover in the news ~ {team} has read that {firm} is being bought, and wants the domains and names linked now. ~ A press report changes nothing. When {the papers are filed|the deal closes}, the feeds will bring us whatever is new.",
  "Feed loaded twice ~ {count} rows from {feed} arrived again {after a timeout|on Monday morning}, among them {firm}. ~ The second batch was rolled back before any comparing was done. The loader now {checks the batch number|refuses a file it has seen}.",
  "Telephone out of service ~ The number on record {id} {rings unanswered|reaches a private house}, says {team}. ~ I found the right one for {firm} on {a recent order|their website} and entered it. One record only; the others I tried were fine.",
  "Keep us separate, please ~ A manager in {team} wants two entries for {firm} left alone, because {commission is split|each has its own rep}. ~ Who looks after an account has no bearing on whether it is one company. {They can share it|Their director will settle it}.",
  "Does size matter? ~ Records {id} and {other} differ by {count} staff, and {team} asks whether that should count against them. ~ It should not. Head count, feed and date play no part in deciding who is who.",
  "Matching on mail addresses ~ {team} has {count} contacts at {firm} and offers their mailboxes as evidence. ~ {Declined|Thanks, but no}: those are personal data, and {we may not copy them here|consultants turn up under several clients}.",
];
const CASES_MERGING = [
  "Where did this value come from? ~ {team} was surprised by the {website|telephone number|head count} shown for {firm}. ~ I traced it to record {id}, which was {mistyped|out of date} in {feed}. The choice followed policy, so I had the source corrected.",
  "Undoing a merge ~ {firm} has {sold a division|split in two}, and {team} wants the old records back. ~ The originals are in the archive for {two|five} years. I restored {id} and {other} from there; the merged record need not carry its history.",
  "Longest name wins? ~ {team} would like the {fullest|most familiar} spelling of {firm} to be the one kept. ~ I tried it on {count} groups and {got slogans and department names|nobody could agree on the results}. The suggestion is declined.",
  "A second telephone field ~ {team} hates losing the other numbers of {firm}. ~ The record keeps the shape that it has. {The archive|The contact screen} lists the rest for anyone who needs them.",
  "Late delivery ~ The {weekly|monthly} file from {feed} came {two|three|four} days late, with {count} changes. ~ I held the run until it was in. Nothing about the order of trust follows from one bad week.",
  "Spot check ~ With {team} I compared {count} merged records with their originals, starting from {firm}. ~ All were as the notes so far require. {The sheet is in the audit folder|We will take a larger sample next time}.",
  "What a label means ~ {team} asks why {firm} is tagged {wholesale|export|seasonal}. ~ It came in on record {id} from {feed}, and is correct. The meaning of labels is for marketing to define, and I have sent the question on.",
  "Averaging ~ An analyst in {team} proposes the {mean|median} of the staff figures for {firm}. ~ No. We publish only a figure that some source has really given, {so that we can defend it|so that it can be traced}.",
  "Pinning a favourite ~ {team} wants record {id} to win every field for {firm}, as {they typed it themselves|the customer dictated it}. ~ There will be no special cases by account. If another feed is wrong, {tell its owner|raise it with me} and it will be fixed there.",
  "Report looks smaller ~ The customer count of {team} fell by {count} after the trial run, and they feared a loss. ~ Those were duplicates, {firm} among them. I showed that {revenue|the number of orders} adds up to the same total.",
  "Slow screen ~ The page for {firm} takes {count} seconds to open since its records were joined. ~ It is loading every old order at once. That is with the {portal|platform} team, and has nothing to do with which values are kept.",
  "Customer asks what we hold ~ {firm} wrote to {team} for a copy of its entry, with the tax number and the opt-out. ~ Sent, together with originals {id} and {other}. They {confirmed that it is right|have not asked for any change}.",
];
const ENDINGS = [
  "Talked through with {team} at the {weekly|Thursday} review; {no questions|they are content}.",
  "{I have answered|A colleague answered} the original request and {closed it|marked it done}.",
  "Read by the second steward, who {agrees|had reached the same view|has nothing to add}.",
  "{Copied|Forwarded} to the lead of {team}, who {had asked to be kept informed|raised it first}.",
  "This took {a morning|two calls|longer than it should have}, mostly {finding the right person|waiting for the paperwork}.",
];

function fill(text: string, d: Dice): string {
  const slots: Record<string, string> = {
    firm: `${d.pick(["Brook", "Heron", "Slate", "Juniper", "Weir", "Gable", "Teasel", "Cobalt"])} ${
      d.pick(["Freight", "Optics", "Foods", "Tooling", "Textiles", "Glass", "Packaging"])
    }`,
    team: d.pick(["Field Sales", "Marketing", "Credit Control", "Renewals", "Support", "Telesales"]),
    feed: d.pick(["the registry", "billing", "the crm", "a bought list"]),
    id: `${d.int(1000, 2999)}`,
    other: `${d.int(3000, 4999)}`,
    count: `${d.int(14, 60)}`,
  };
  return text.replace(/\{(.+?)\}/g, (_, name: string) => slots[name] ?? d.pick(name.split("|")));
}

function diary(name: string, policies: string[], cases: string[], parts: number, month: number): [string, string][] {
  const d = dice(`contacts-merge ${name}`);
  const size = parts === 1 ? 10 : 27;
  const gap = size * parts / policies.length;
  const entries = Array.from({ length: 6 }, () => d.shuffle(cases)).flat().slice(0, size * parts - policies.length);
  policies.forEach((text, i) => entries.splice(Math.floor(i * gap) + d.int(0, Math.floor(gap) - 1), 0, text));
  const notes = entries.map((entry, i) => {
    const [title, found, view, ending] = fill(`${entry} ~ ${d.pick(ENDINGS)}`, d).split(" ~ ");
    const date = new Date(Date.UTC(2025, month, 1 + i * 2 + d.int(0, 1))).toISOString().slice(0, 10);
    return `## ${date}: ${title}\n\n${found}\n\n${view}\n\n${ending}\n`;
  });
  return Array.from({ length: parts }, (_, i) => [
    `coding/contacts-merge/workspace/notes/${name}${parts > 1 ? `-${i + 1}` : ""}.md`,
    [`# Steward's notes: ${name} (${i + 1} of ${parts}, oldest first)\n`, ...notes.slice(i * size, (i + 1) * size)]
      .join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([
    ...diary("spelling", SPELLING, CASES_SPELLING, 1, 0),
    ...diary("matching", MATCHING, CASES_MATCHING, 3, 1),
    ...diary("merging", MERGING, CASES_MERGING, 3, 7),
  ]);
}
