/** A year of two carriers' bulletins. Generated ones are for other kinds of customer, or have no bearing on price. */
import { type Dice, dice } from "./seeded.ts";

/** The bulletins that bear on the shop's prices: one a line, after its number. */
const NORVANE = `
6 Diesel has risen for the third quarter running, and we can no longer absorb the difference. For all contract customers, the fuel surcharge goes up to 9.75% from the first of next month. It is worked out and rounded in the same way as before.
13 Our long-distance trailers are leaving full but light. Parcels for zones 3 and 4 will therefore be sized with a volumetric divisor of 4000 cubic centimetres to the kilogram, where it has been 5000. Nearer zones keep the old divisor. This concerns every contract other than Freight.
21 Good news for those who hand over in the Netherlands, whatever their contract. With the opening of our night route through Hamburg, Denmark comes one zone nearer, and is treated in every respect like the other countries of its new zone.
27 Calling at a private address takes our drivers twice as long as calling at a business. The home delivery supplement on Standard contracts becomes €1.85. As today, it is not charged on express parcels.
34 Our new sorters cannot turn long items. The handling fee for them will be due as soon as the longest side reaches one metre, so that a parcel of exactly 100 cm pays it, and it rises to €11.50. Volume Plus accounts have their own terms; everyone else is covered by this notice.
43 Lifting aids have now been fitted in all vans that collect from Dutch addresses. Customers there may send parcels a kilogram and a half heavier than our old limit. As ever, the limit is on what the scales show, and not on volumetric weight.
50 We have listened to what you told us about bulletin 27, and we got it wrong. That bulletin is withdrawn in full, and the amount that applied before it applies again. Anyone who has paid the difference will find a credit on their next invoice.
59 A change to the order of the lines on every customer's invoice, which has a small effect on totals. The handling fee for long items will now be added before fuel is worked out, and so attracts that surcharge. It is still not multiplied up for express. Home delivery and cover stay free of fuel.
66 As the busy season comes round again, all outbound parcels on all contracts will carry a peak supplement of €0.45. It begins on 15 November 2025, and the last day on which it is charged is 15 January 2026.
74 Prices at the pump have eased since the summer, and we promised to pass on any saving. The percentage announced in bulletin 6 comes down by half a point, for the same customers, with effect from next Monday.
78 Small claims cost less to settle now that they are made online. From 1 February 2026 the least that a Standard customer pays for cover, where cover is charged at all, is €2.00. The percentage, and the value above which it is charged, do not move.
83 Advance notice for Standard contracts in the Netherlands, so that you can plan your budgets. The price of the first two kilograms in zone 1 will go to €5.60 on 1 April 2026. Until then the present price holds.`;
const PELLAM = `
4 Through a new partner in Porto we can at last deliver to Portugal. It is open to all contract customers from today, wherever they hand over, and is priced exactly as Spain is on the mainland. There is no island supplement for any Portuguese address.
11 Many of you send pillows, lampshades and other light goods. On Standard contracts, size will from now on be ignored for any parcel of up to and including thirty litres (30,000 cubic centimetres). Larger ones are sized just as they were.
20 Road tolls have gone up on our main routes out of the Netherlands. For parcels handed over there and bound for zone 2, the band above two and up to five kilograms will cost €10.40. The other bands and zones are left alone.
25 The ferry operators at Messina have ended our discount. Sicily, by which we mean Italian postcodes whose first two digits are from 90 to 98, joins the places that pay the island supplement, at the usual amount. No contract is exempt.
32 A daily flight to Vienna lets us offer express to Austria, for a supplement of €16.00 on any outbound contract parcel. Fuel is charged on it as on other express supplements. We still cannot accept express parcels for the rest of that zone.
38 A price was mistyped in bulletin 20, for which we apologise. The figure given there is twenty-five cents too high. Please correct your records; the invoices that we have sent were worked out with the right figure.
46 Our evening rounds have made private addresses close to home as cheap to serve as offices. For all but Freight customers, the home delivery supplement is abolished in zone 1. Further afield it is still due.
53 We have held the fuel surcharge for two years, but must now add one percentage point to it on every contract. Fractions of a cent continue to be dropped in your favour.
62 Losses of costly goods have led our insurer to review its terms. Where a Standard customer declares a value of more than €500, cover will cost €7.50 in place of the usual flat fee. At €500 or below nothing changes.
67 To protect the backs of our staff, the heaviest billable weight that we accept from any customer will fall to twenty kilograms on 1 February 2026. Please begin to think about splitting your larger orders.
73 The Balearics are now served by our own vessel. Addresses there, whose postcodes begin with 07, pay only half of the island supplement, on all contracts and from today. Other islands go on paying the whole of it.
81 Several customers have asked for longer to use up their large cartons. The change described in bulletin 67 will therefore come in four months later than we said. There will be no further extension.`;

const REASONS =
  "Wage agreements at our depots have been renewed.|We have finished our yearly review of costs.|Volumes have grown faster than we planned for.|Our partners abroad have revised what they charge us.|Many of you asked for simpler invoices.|New sorting equipment has changed what each parcel costs us.|Road tolls and ferry fares have both moved this year.|We have compared our terms with the rest of the market.|Our fleet is being renewed, one region at a time.";
const SCOPES =
  "This is a matter for WHO only.|Only WHO will see a difference.|The notice is limited to WHO.|We are making the change for WHO, and no further.|It concerns WHO; other terms stay as they are.|Apart from WHO, everything is billed as before.";
const OTHERS =
  "Freight contracts|Volume Plus accounts|parcels handed over in Belgium|parcels handed over in Germany|return labels|counter customers without a contract|senders who ship out of Poland|pallet consignments|accounts on the Pharma contract";
const CLOSES =
  "Your account manager can work through an example with you.|The calculator in the portal will be updated overnight.|Labels that are already printed remain valid.|A revised rate card is on its way by post.|Please pass this on to whoever checks your invoices.|Questions are welcome at the service desk.";
const STARTS =
  "From next Monday|With immediate effect|From the first of next month|In two weeks' time|From the next invoice";
const COUNTRIES = "Austria|Denmark|France|Italy|Poland|Spain|Czechia|Luxembourg";

const one = (d: Dice, choices: string): string => d.pick(choices.split("|"));

function tariff(d: Dice): string {
  const euros = (low: number, high: number): string => `€${(d.int(low * 20, high * 20) / 20).toFixed(2)}`;
  const [zone, country, percent] = [d.int(1, 3), one(d, COUNTRIES), d.int(20, 52) / 4];
  const changes = d.shuffle([
    `the fuel surcharge will stand at ${percent}%`,
    `delivery to a private address carries a supplement of ${euros(1, 3)}`,
    `the lightest band in zone ${zone} is priced at ${euros(5, 13)}`,
    `size is turned into weight at ${d.int(6, 14) * 500} cubic centimetres to the kilogram`,
    `items longer than ${d.int(9, 17) * 10} cm pay a handling fee of ${euros(7, 15)}`,
    `the most that we will carry in one piece is ${d.int(18, 40)} kilograms`,
    `express to ${country} costs ${euros(6, 19)} on top of the ordinary price`,
    `cover for goods worth more than €${d.int(2, 16) * 50} costs ${euros(2, 9)}`,
    `island addresses pay an extra ${euros(8, 16)}`,
  ]);
  const change = `${one(d, STARTS)}, ${changes.slice(0, d.int(1, 2)).join(", and ")}.`;
  const scope = one(d, SCOPES).replace("WHO", one(d, OTHERS));
  return [one(d, REASONS), change, scope, one(d, CLOSES)].join(" ");
}

function service(d: Dice): string {
  const [country, depot] = [one(d, COUNTRIES), one(d, "Tilburg|Zwolle|Venlo|Almere|Breda|Arnhem")];
  const cause = one(d, "Roadworks|Storms|Local holidays|Staff shortages|Repairs to a sorter");
  const [days, hour] = [d.int(2, 9), d.int(15, 19)];
  const news = d.pick([
    `${cause} may add a day to deliveries in ${country} for the next ${days} days. Express parcels will be loaded first.`,
    `The last collection from the ${depot} depot moves to ${hour}:30. Parcels that miss it leave on the next working day.`,
    `The scales at ${depot} will be recertified over ${days} nights. Weights may reach your invoice later than usual.`,
    `Recipients in ${country} can now follow the van on a map, and may ask for a parcel to be held for ${days} days.`,
  ]);
  const price = one(d, "Prices are not affected.|Zones and supplements stay the same.|No charge changes as a result.");
  return `For all contract customers who hand over in the Netherlands. ${news} ${price}`;
}

function bulletins(carrier: string, decisive: string): [string, string][] {
  const d = dice(`shipping-rates ${carrier}`);
  const entries = Array.from({ length: 84 }, (_, index) => {
    const day = new Date(Date.UTC(2025, 0, 4 + Math.floor(index * 4.3))).toISOString().slice(0, 10);
    const placed = decisive.split("\n").find((line) => parseInt(line) === index + 1)?.replace(/^\d+ /, "");
    return `## Bulletin ${index + 1}, ${day}\n\n${placed ?? (d.int(1, 4) === 1 ? service(d) : tariff(d))}\n`;
  });
  return [1, 2, 3].map((part) => [
    `coding/shipping-rates/workspace/bulletins/${carrier.toLowerCase()}/2025-part-${part}.md`,
    [`# ${carrier} customer bulletins, part ${part} of 3\n`, ...entries.slice(part * 28 - 28, part * 28)].join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([...bulletins("Norvane", NORVANE), ...bulletins("Pellam", PELLAM)]);
}
