/** The support tickets of the invoice task: a few rulings by finance, in order, among tickets that change no rule. */
import { type Dice, dice } from "./seeded.ts";

// A ticket is "subject ~ what support asks ~ what finance answers". {name} is a slot, and {a|b} a choice of words.
const ROUNDING = [
  "A cent out on cable by the metre ~ {account} bought 2.5 metres at 1.01 and was billed 2.52, while their own sheet says 2.53. ~ We are chopping the fraction off, which is wrong. Go to the nearest cent. For an exact half, take the even cent for now; I will ask the auditors.",
  "Rows do not add up ~ Adding the printed rows by hand gives {account} a different figure from the one at the foot. ~ Each row has to be settled to whole cents by itself. The subtotal is simply those rows added together.",
  "Ten minutes on site ~ An engineer spent ten minutes at {account} and we billed a sliver of an hour. Is that what the terms say? ~ No. Where the unit is hours, the time goes up to the next quarter of an hour before it is priced. A whole number of quarters stays as it is, and other units are billed as entered.",
  "The auditors have answered ~ You were going to ask about exact halves. It has come up again, on a return from {account}. ~ Forget the even cent. A half goes away from zero, so a sale and its return cancel: 252.5 cents becomes 253, and minus 252.5 becomes minus 253.",
];
const DISCOUNTS = [
  "Renewal letter disagrees with the bill ~ {account} has a letter promising gold members more than the tenth they got. ~ The letter is right and the system is behind. Everyone at that level should be getting twelve in the hundred.",
  "Two reductions on one order ~ {account} typed in a percent code on top of their membership and both came off. ~ Those two were never meant to add up. The buyer gets whichever is worth more, and the other is ignored. That goes for everybody.",
  "Tiny orders ~ A silver account is placing dozens of orders for a few euros each and getting money off every one. ~ The programme does have a floor for that level, and only that one: the membership gives nothing until the subtotal reaches 150.00. Codes work at any size.",
  "Resellers want more ~ Sales would like partner accounts moved to 20% and says it is as good as agreed. ~ It went to the board and was turned down. They keep what they have.",
  "Voucher for a member ~ After the ticket about two reductions, {account} fears that a fixed 10.00 voucher will cancel their membership saving. ~ It will not. A voucher for a set sum comes off in addition, and the membership share is still worked out on the full subtotal.",
  "We owe them for shopping ~ {account} used a 50.00 voucher on a 30.00 basket, and the discount shows as 50.00. ~ All reductions together can bring the subtotal to nothing but no further. If it is already nil or negative, as with returns, there is no discount at all.",
  "Misprint in the renewal letter ~ Marketing says that the figure in the letter to gold members was a draft. ~ So it was, and I repeated it here. The signed terms are one point lower than I said then. Use the signed terms for all of them.",
  "Reseller with a newsletter code ~ {account} is a partner and has been trying the codes from our consumer mailings. ~ Their contract price is all that a reseller gets. Neither kind of coupon does anything on such an account; just ignore it.",
  "Short by a cent ~ {account} noticed that money off always seems to be cut down, never up. ~ They are right. A percentage saving is turned into cents the same way as any other amount, with the usual treatment of halves.",
  "Floor is putting people off ~ Several silver members just missed the floor this month, and complained. ~ We have agreed to bring it down by thirty euros for all of them. Landing exactly on it counts.",
];
const TAX = [
  "Notice from the coast revenue office ~ {account} says that we charge too little on ordinary goods delivered to the coast. ~ We do. The standard rate there went to 21 per cent and nobody told engineering. The reduced one did not move.",
  "Groceries at the full rate ~ {account} was charged as much on a pallet of flour as on tools. ~ Anything to eat belongs on its region's reduced rate, and always has. Please get that corrected for everyone.",
  "School library order ~ A school disputes the charge on forty atlases. ~ The school is right. Our books category no longer bears any tax, wherever it is sent.",
  "Delivery charge ~ {account} wonders why nothing is added to the shipping row. Their other suppliers add it. ~ So should we. Carriage is treated just like ordinary goods, in every region.",
  "Offshore customers ~ A shop on the islands says that it is in a free zone and should be paying nothing. ~ Nearly. Out there only services are taxed, at the standard rate that we already hold. Every other category is free, carriage too.",
  "Anyone can tick the box ~ {account} ticked the charity box at sign-up and has paid no tax since. ~ A claim is not enough. The exemption starts when we have seen the certificate and the account shows as verified. Until then they pay like anyone else.",
  "Many small rows ~ On an order of sixty cheap items, {account} gets a tax figure several cents from ours. ~ We should not round row by row. Add up the rows that bear the same rate, work out the tax on that sum and round it, then add the results for the different rates.",
  "Assessment from the highland office ~ They have written about untaxed atlases and novels that we sent up there. ~ I spoke too broadly to the school. That one region did not join the scheme, and reading matter stays on its reduced rate. The rest of what I said stands.",
  "Rumour about the north ~ {account} has read that the north is going to 25% and wants to know when we will follow. ~ That bill was dropped. Both of the figures we hold for the north are correct.",
  "Coast rise partly undone ~ The revenue office on the coast has sent a second circular. Does it affect us? ~ Yes. The appeal took half a point off the figure I gave after their first notice. Bill the lower figure from now on.",
];

const ROUTINE_ROUNDING = [
  "Bank transfer a cent short ~ {account} paid {invoice} {one cent|two cents|three cents} short and {keeps getting reminders|has been put on hold}. ~ {Their bank rounded a currency conversion|They keyed the amount by hand}. I have written off the difference on that account.",
  "Quantity queried ~ {account} says that {invoice} shows {count} {metres|boxes|hours} and that it should be fewer. ~ The {signed docket|order form} has the same number as we do. {Send them a scan|Ask who signed it}; the row stands.",
  "Decimals in a spreadsheet ~ The subtotal of {invoice} looks like a round number when {account} opens it. ~ Their {sheet|viewer} is hiding the cents. The {PDF|paper copy} shows {money}, which is what is due.",
  "Old price on a row ~ {account} expected {last year's|the catalogue} unit price on {invoice}. ~ Their quote had {lapsed|been replaced} by the order date. {Sales will call them|I have sent the current list}.",
];
const ROUTINE_DISCOUNTS = [
  "Code not accepted ~ {account} tried {code} {at the checkout|over the phone} and was told that it is not valid. ~ That campaign {closed last month|was for first orders|ran out of uses}, so the shop never passed it on to billing. {Marketing can offer another|Nothing is owed}.",
  "Wrong level on the account ~ {account} believes they are {tier}, but {invoice} shows no membership. ~ They ordered {as a guest|from a second login}. I have {joined the two records|moved the order across} and reissued it.",
  "Backdating request ~ {account} became {tier} {last week|on the first} and wants the saving on {count} earlier orders too. ~ {No, sorry|I have to refuse}. An order is priced with the level held on the day, and the shop sends us that already.",
  "A rival gives more ~ {account} says that another supplier takes {percent} off everything, and asks us to match it for {tier} members. ~ {We will not be matching it|That is not something we will do}. {Their list prices are higher to begin with|Pass it to the account manager}.",
  "Voucher mail went missing ~ {account} was promised a {10.00|25.00|40.00} voucher after {a late delivery|a damaged parcel} and cannot find it. ~ It was issued and is unspent. {Resend the mail|Read them the code} once you have confirmed the address.",
  "Where is the saving shown? ~ {account} cannot see the discount on {invoice} and thinks that it was left off. ~ It is {on the second page|under the fold of the letter}. {Design knows that it is easy to miss|Send a copy with the row marked}.",
  "Statement of savings ~ {account} would like the total that {tier} membership saved them {last year|this quarter}, for {a budget meeting|their auditors}. ~ It came to {money} as billed. I have put a letter in their portal.",
  "Code posted on a forum ~ {code} has turned up on a bargain site, and {count} new accounts used it {overnight|over the weekend}. ~ {Let those orders go through|Those orders can stand}. Marketing has withdrawn the code in the shop, so billing will not see it again.",
  "Membership for a sister firm ~ {account} asks whether a {subsidiary|branch} can share their {tier} level. ~ {Only if it orders on the same account|It would have to apply for itself}. That is a matter for sales, and the sums are no different.",
  "Idea from a sales meeting ~ Could we take a further {percent} off for {paying early|orders placed online|a member's anniversary}? {account} would sign at once. ~ I costed it at {money} a week for them alone. {The answer is no|We are not going ahead}.",
  "Goodwill after a complaint ~ {account} waited {count} days for an order and wants {percent} back. ~ I have refunded {money} by bank transfer, this once. It is outside the invoice, and {sets no precedent|changes nobody's terms}.",
  "Lapsed membership ~ {account} did not get the {renewal notice|reminder} and has dropped out of {tier}. ~ {The mail bounced|It went to someone who has left}. I have restored the level from today, on the same terms as other members.",
];
const ROUTINE_TAX = [
  "Wrong region on the account ~ {account} has moved to the {region}, but {invoice} was taxed for the old address. ~ The {address book|customer record} was stale; the calculation used what it was given. {Corrected and reissued|I have sent a replacement}.",
  "Item in the wrong category ~ {account} spotted {a drill|a ladder|a desk lamp} listed under {food|books|services} on {invoice}. ~ A slip in the catalogue. {Purchasing has|The product team has} moved it to goods, and I have reissued that invoice.",
  "Our registration number ~ The accountant at {account} needs our tax number for the {region} before paying {money}. ~ It is {in the footer|on the back page} of every invoice. {Send the certificate too|I have mailed it again}.",
  "Yearly summary ~ {account} wants all the tax that they paid on {category} {last year|since they joined}, in one figure. ~ As billed, {money} over {count} invoices. The {breakdown|statement} is in their portal.",
  "Asks to be let off ~ {account} feels that {a small firm|a new business|a sports club} should not have to pay tax on {category}. ~ {Being one earns no exemption|There is no such relief}. They can take it up with the office for the {region}.",
  "Charity certificate unreadable ~ The scan from {account} is {cut off at the bottom|too dark to read}. ~ Ask for {a new one|the original by post}. {I have kept their place in the queue|It takes about a week once it arrives}.",
  "Rate quoted from abroad ~ The head office of {account} expected {percent} on {category}, as they pay at home. ~ That is another country's figure and has no bearing on us. {Explain that we go by the delivery region|No change on our side}.",
  "Prices with tax included ~ {account} would like the {web shop|catalogue} to show {category} with tax already added. ~ That is for the {web|print} team. Billing will go on receiving net amounts whatever they display.",
  "Inspection in the {region} ~ An inspector has asked {account} for {count} of our invoices, starting with {invoice}. ~ {It is a routine visit|They are looking at the customer, not at us}. Send the copies as issued, and {do not regenerate them|keep a list of what went}.",
  "Paid the net amount only ~ {account} left the tax off when paying {invoice}, so {money} is open. ~ {Their clerk read the wrong row|Their system dropped a column}. The rest is promised for {Friday|the next payment run}; hold the reminders.",
  "Proposal from a consultant ~ An adviser to {account} suggests that we relabel {category} to get a rate of {percent}. ~ {Certainly not|We will do nothing of the kind}. {Decline politely|I have told them so in writing}.",
  "Split between two sites ~ {account} wants part of an order sent to the {region} and the rest to their main site. ~ Raise two orders, since each invoice has one region. {The shop can copy the basket|Sales can do it for them}.",
];
const ENDINGS = [
  "Passed on by {phone|mail}; {they had no more questions|they will tell their accounts team}.",
  "{Left a message|Wrote} for their {buyer|bookkeeper}, and will close this if nothing comes back in {three|five|ten} days.",
  "Thanks. I have {copied this to|talked it over with} the account manager for the {region}.",
  "{Understood|Noted}. {They had asked twice, so I apologised for the wait|I will use this wording if others ask}.",
  "Replied {this morning|just now}. They also asked for a copy of {invoice}, which I {attached|posted}.",
];

function fill(text: string, d: Dice): string {
  const slots: Record<string, string> = {
    account: `${d.pick(["Alder", "Quay", "Tarn", "Copper", "Fenway", "Larch", "Millrace", "Osier"])} ${
      d.pick(["Joinery", "Catering", "Dental", "Print", "Nurseries", "Marine", "Hire"])
    }`,
    invoice: `INV-${d.int(20000, 29999)}`,
    money: `${d.int(40, 900)}.${d.int(10, 99)}`,
    count: `${d.int(6, 40)}`,
    percent: `${d.int(2, 18)}%`,
    code: `${d.pick(["SPRING", "HELLO", "TRADE", "FAIR"])}${d.int(10, 99)}`,
    tier: d.pick(["silver", "gold", "partner"]),
    region: d.pick(["north", "coast", "highland region"]),
    category: d.pick(["goods", "food", "services"]),
  };
  return text.replace(/\{(.+?)\}/g, (_, name: string) => slots[name] ?? d.pick(name.split("|")));
}

function queue(name: string, rulings: string[], routine: string[], parts: number, first: number): [string, string][] {
  const d = dice(`invoice ${name}`);
  const size = parts === 1 ? 12 : 26;
  const decks = Array.from({ length: 7 }, () => d.shuffle(routine)).flat();
  const entries = decks.slice(0, size * parts - rulings.length);
  const gap = Math.floor(size * parts / rulings.length);
  rulings.forEach((text, i) =>
    entries.splice(Math.floor(i * size * parts / rulings.length) + d.int(0, gap - 1), 0, text)
  );
  const tickets = entries.map((entry, i) => {
    const [subject, question, answer, ending] = fill(`${entry} ~ ${d.pick(ENDINGS)}`, d).split(" ~ ");
    const date = new Date(Date.UTC(2025, 0, 6 + i * 3 + d.int(0, 2))).toISOString().slice(0, 10);
    const thread = `support: ${question}\nfinance: ${answer}\nsupport: ${ending}`;
    return `## T-${first + i * 7 + d.int(0, 6)}, ${date}: ${subject}\n\n${thread}\n`;
  });
  return Array.from({ length: parts }, (_, i) => [
    `coding/invoice/workspace/tickets/${name}${parts > 1 ? `-${i + 1}` : ""}.md`,
    [`# Support queue: ${name} (${i + 1} of ${parts}, oldest first)\n`, ...tickets.slice(i * size, (i + 1) * size)]
      .join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([
    ...queue("rounding", ROUNDING, ROUTINE_ROUNDING, 1, 1100),
    ...queue("discounts", DISCOUNTS, ROUTINE_DISCOUNTS, 3, 2100),
    ...queue("tax", TAX, ROUTINE_TAX, 3, 3100),
  ]);
}
