/** The vendor's errata and scan-code bulletins for the api-client task. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("api-client");
const lines = (text: string): string[] => text.trim().split("\n");

/** The errata that the checks depend on, in order. The nth, counting from 0, is numbered 4n + 2. */
const DECISIVE = lines(`
The guide shows a package's weight as a JSON number rounded to the nearest hundredth. The gateway in fact wants a string with exactly two decimals, and billing never rounds down: go up to the next multiple of 10 g unless the parcel is already on one.
Several integrators have had a booking refused over the length of their own order number. What you put in client_ref may be 20 characters at most. Keep the beginning and drop the rest. The idempotency key has no such limit and must stay whole.
The member of the recipient that the guide calls locality was renamed shortly before launch. Send it as town. Its content is unchanged, and the printed label looks the same.
Our sorters measure the longest side first. Whatever order your warehouse records them in, length must be the largest of the three sides and height the smallest. Fractions of a centimetre are refused, so take each side up to a whole number.
The routing table is matched byte for byte. Put the letters of the recipient's postal code in capitals and take out every space before booking. Hyphens are significant and stay where they are.
The amount in a charge is described as the total. It is net. What the account is actually billed is that figure plus the one in tax, a sibling member in the same notation, which is missing or null on zero-rated lanes.
A label has room for two lines of street address, not for any number as the guide implies. Discard lines that are empty or only spaces. If more than two are left, the second and all that follow it become one line, joined by a comma and a space.
The increment given in E-2 came from a draft tariff. The published tariff goes in steps of 50 g. The direction of rounding and the notation are as E-2 has them.
An empty list of extras fails validation when booking, although the guide tells you to send one. Where nothing applies, leave the options member out altogether.
E-10 was published in error and is withdrawn. That change was reverted before launch, and the guide was right all along. We apologise to those who had already shipped a fix.
Every consignment is covered free of charge up to and including 50.00, in either currency. Asking for cover that you already have is an error, so send the insurance object only for values above that, and then for the full value.
After a reprint, the old paperwork stays in the documents list, flagged with superseded: true. Its barcode is dead. Never hand such an entry to a customer, even if there is no other.
The column behind E-6 has been widened, and holds four more characters than that note says. Anything longer is still to be shortened in the same way.
Two more values of state can come back. One is held, meaning that our credit desk has not yet released the booking: treat it just as you treat queued. The other, expired, is a label that went unused for a month, and should be handled like a voided one.
An exception to E-18: for destinations with the country code GB, the inner space carries meaning. Leave the spaces of those codes exactly as the customer typed them. Capitals are still required.
Our underwriter will not pay out without proof of handover. Whenever a booking carries the insurance object, it must ask for the signature extra too, once, whether or not the customer chose it.
For accounts enrolled in the v2.1 preview, and only for those, weight is given in whole grams under the name weight_g and the limit on your order number is lifted. Accounts on plain v2 should change nothing.
The guide promises that packages come back in the order in which you sent them. They come back in whatever order the labels finished rendering. Each carries a number, sequence, counting from 1, that gives its original place.
Very light envelopes were being rejected by the belt scales. The least that can be declared for any one package is a tenth of a kilogram; declare anything lighter as that.
`);
const RESOURCES = lines(`
end-of-day manifest
monthly invoice
damage claim
customs declaration
pallet tender
depot directory
packaging order
account statement
`);
const SLIPS = lines(`
The guide says that the THING endpoint pages by offset. It pages by cursor, with at most COUNT rows to a page, and a cursor goes stale after an hour. Lists of shipments embedded in a row are never split across pages.
In the chapter on the THING, created_on is shown with a time of day. It is a bare date in the time zone of the depot that holds the account, so two records made COUNT minutes apart may carry different dates.
The free-text note on each THING may be COUNT characters long, not unlimited. A longer note is refused outright rather than shortened, and the error names the wrong member.
The total weight printed on the PDF form of the THING is rounded to the nearest kilogram. That is for display only. It says nothing about how packages are declared or billed.
Fetching the THING straight after a change can return the earlier version for up to COUNT seconds. Compare the revision member before you act on it, rather than sending the change again.
The CSV export of the THING separates columns with semicolons, not commas, and begins with a byte order mark. Postal codes in it are quoted so that spreadsheets keep their leading zeros.
A key with the read-only role cannot fetch the THING, although the table of roles has a tick there. Ask the owner of your account for the back-office role. Keys that only book and track are unaffected.
Attachments to the THING are kept for COUNT days, not for a year. After that the link answers 410, while the record itself stays readable and still lists the name of the file.
The sample response for the THING has a member called legacy_id. It is present only on records that were carried over from v1, and should not be used to match a record to an order or its reference.
Searching the THING archive by country takes one code at a time. Where several are given, all but the first are silently ignored, and at most COUNT matches are returned.
`);
const SOURCES = lines(`
Raised by an integrator during certification.
Found when the examples were replayed against production.
Reported through the partner forum, and confirmed by the platform team.
Came to light in a support case.
Noticed by our own documentation review.
`);
const CLOSINGS = lines(`
The guide will not be reissued, so keep this note with it.
Test mode behaves in the same way as production here.
Calls to v1 are not affected for as long as v1 stays up.
The translated editions of the guide have the same fault.
`);

function errata(): string[] {
  const slips = shuffle(RESOURCES.flatMap((thing) => SLIPS.map((slip) => slip.replace("THING", thing))));
  return Array.from({ length: DECISIVE.length * 4 }, (_, index) => {
    const text = index % 4 === 1 ? DECISIVE[(index - 1) / 4] : slips[index]!.replace("COUNT", `${int(4, 18) * 10}`);
    return `## E-${index + 1}\n\n${pick(SOURCES)} ${text} ${pick(CLOSINGS)}`;
  });
}

/** Ways to describe each status of src/tracking.ts. */
const MEANINGS = Object.fromEntries(
  lines(`
in_transit|a trailer carrying the parcel has left one hub for the next|the item has passed through a sorter on its way towards the destination|the consignment has cleared the border and is travelling onward
out_for_delivery|the courier has set off with the parcel on today's round|the item is aboard the van that will call at the address today|the driver is a few stops away from the recipient's door
delivered|the recipient has taken the parcel at the door|the addressee has emptied the locker and now has the item|the recipient has signed for the goods and kept them
awaiting_collection|the parcel is sitting in a locker until the recipient fetches it|a partner shop is keeping the item behind its counter for the addressee|the recipient may now come to the depot desk for the goods
failed_attempt|the courier rang, nobody answered, and we will call again|the driver could not get past the gate and will try another day|the premises were shut when the van called, so a second visit is planned
returning|we have given up and the parcel is heading back to the shipper|the addressee refused the goods, which now travel back to their origin|nobody came for the item in time and it is on its way to the sender
`).map((line) => [line.split("|")[0]!, line.split("|").slice(1)]),
);
const STATUSES = Object.keys(MEANINGS);
const INTROS = lines(`
The feed now carries CODE. You will see it when MEANING.
Partners have asked about CODE, which was left out of the launch pack. It tells you that MEANING.
When MEANING, our handhelds record CODE from today.
Please add CODE to your tables. Despite what some forum posts say, all it means is that MEANING.
`);
const BACKGROUND = lines(`
The PLACE depot was the first to get this firmware, and the rest of the network followed within NUMBER days.
During the trial in the PLACE region, about NUMBER scans in a thousand reached the feed late because of poor signal.
Our account managers for the PLACE region have NUMBER sample feeds that they can send on request.
Staff at the PLACE hub have been briefed, and the wall charts there will be replaced over the next NUMBER days.
The public tracking page is updated separately, and its wording may lag behind this bulletin by NUMBER days.
No change to your credentials or polling interval is needed; the PLACE help desk took NUMBER calls about that last time.
`);
const PLACES = ["northern", "coastal", "central", "eastern", "highland", "estuary"];

function bulletins(): string[] {
  const codes = shuffle([..."BDFHKMRT"].flatMap((letter) => [12, 27, 35, 48, 63].map((number) => letter + number)));
  const meaning = (index: number): string => pick(MEANINGS[STATUSES[index % STATUSES.length]!]!);
  const intros = codes.map((code, index) => pick(INTROS).replace("CODE", code).replace("MEANING", meaning(index)));
  const changes = codes.slice(0, 15).map((code, index) =>
    [
      `${code} has been given a new use. Forget its earlier sense: it now says that ${meaning(index + 2)}.`,
      `The code announced in bulletin ${index + 1} is retired. If an old handheld still sends it, it means nothing.`,
      `We consulted on having ${code} say that ${meaning(index + 1)}. Partners objected, and the idea is dropped.`,
      `From now on, read ${code} exactly as you read ${codes[16 + index % 4]}, whatever we told you before.`,
      `Bulletin ${index + 1} had the wrong description. Its code is really sent when ${meaning(index + 3)}.`,
    ][index % 5]!
  );
  return [
    ...intros.slice(0, 20),
    ...shuffle([...intros.slice(20), ...changes]),
    `The new use of ${codes[5]} confused too many systems. It goes back to the sense that it was first given.`,
    `We are bringing ${codes[6]} out of retirement, with a different job. It reports that ${meaning(3)}.`,
  ].map((text, index) => {
    const [before, ...after] = shuffle(BACKGROUND).slice(0, 3)
      .map((line) => line.replace("PLACE", pick(PLACES)).replace("NUMBER", `${int(3, 19)}`));
    return `## Bulletin ${index + 1}\n\n${text} ${before}\n\n${after.join(" ")}`;
  });
}

function inThree(name: string, title: string, entries: string[]): [string, string][] {
  const size = Math.ceil(entries.length / 3);
  return [1, 2, 3].map((part) => [
    `coding/api-client/workspace/docs/${name}-${part}.md`,
    [`# ${title}, part ${part} of 3`, ...entries.slice((part - 1) * size, part * size)].join("\n\n") + "\n",
  ]);
}

const FILES = Object.fromEntries([
  ...inThree("errata", "Errata to the Freightlark v2 guide, oldest first", errata()),
  ...inThree("bulletins", "Freightlark scan-code bulletins, oldest first", bulletins()),
]);

export function files(): Record<string, string> {
  return FILES;
}
