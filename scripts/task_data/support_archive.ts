/**
 * The year of threads in long/support-archive. Only the hand-written exchanges change a rule. The generated ones make
 * exceptions for one customer, turn ideas down, or change habits that the code does not model.
 */
import { dice } from "./seeded.ts";

const d = dice("support-archive");
const lines = (text: string): string[] => text.trim().split("\n");
const any = (text: string): string => d.pick(text.trim().split(/[|\n]/));

/** Each is "quarter|subject|the agent's note|the lead's reply", in order of date. */
const ROUTING = lines(`
1|delivery|We only forward these to the people who deal with the carriers, and that loses a day.|Then cut out the middle step. Tickets about delivery belong to logistics, and so do the ones about damage.
1|login|I cannot reset anything myself. Should these, and the privacy requests too, start out with identity?|They should. Treat that as the way we work.
1|delivery|This is the third time they have had to get in touch about it, and it sat at the bottom of the pile.|That must stop. Whatever the topic, a third contact or any after it is high priority.
1|warranty|Every warranty question ends up with the workshop anyway.|So let them land there to begin with.
1|billing|A mistake on a big order hurts more. I would make billing tickets high when the order comes to 250.00 or more.|I was doubtful last week, but the figures have persuaded me. Adopted.
2|damage|Logistics writes off goods that could be mended. The dear ones at least should be looked at.|Agreed. Where the order is worth 120.00 and up, damage is for the workshop. Cheaper orders stay where they are.
2|howto|This is a restaurant on the trade plan, and their account manager never saw the ticket.|Wholesale is to get everything from trade customers, ahead of any other queue, except for login and privacy matters.
2|safety|This waited four hours behind questions about recipes.|Never again. Anything on the safety topic goes to incidents and is urgent, whoever sends it, trade included.
2|delivery|It is held at the border, like most of what we send to Norway and Switzerland.|Give customs the delivery tickets from those two countries in future. Trade customers keep their own desk.
3|privacy|Identity says that it has no authority to answer these, and there is a deadline in law.|They move to legal, for every plan, and they are always at least high.
3|howto|The academy has offered to take how-to questions off us, if they come by chat or by phone.|Let us try it until I say otherwise. It does not apply to trade.
3|warranty|Plus members are promised faster help, yet they have to chase us as often as anyone before they move up.|Fair. For them the step up comes one contact sooner than for the others.
3|delivery|Parcels for Britain now get stuck just as the Norwegian ones do.|Then route GB as we route Norway.
4|howto|The academy says that its summer arrangement with us works well in writing, but that it cannot staff the calls.|It keeps the chats for good, then. The calls go back where they used to go.
4|billing|With the new prices, half of all billing tickets are over the line that makes them high.|Move the line. The order has to be more than 400.00; exactly that is not enough.
4|delivery|Our new Swiss carrier clears everything in advance, so the border desk has nothing to do with these.|Take Switzerland off its list. They are ordinary deliveries again.
4|billing|Wholesale passes every invoice query from a trade customer straight on to accounts.|Make billing one more exception for trade, so that it goes where everyone else's does.
4|damage|Someone who has had to chase us and finally picks up the phone is about to leave.|True. A phone ticket that has reached its plan's number of contacts for high is urgent instead. Being high for another reason does not count.`);

const REFUNDS = lines(`
1|faulty|It failed after five months, and by our terms I have to say no.|The terms were wrong. A faulty item can be claimed through day 365, and we return the shipping along with the price.
1|changed-mind|We cannot sell it as new now that the box is open. Could we keep back 15 percent of the price on opened goods?|Yes, where they have simply changed their mind, and only then. Round what we keep down to a whole cent.
1|wrong-item|It feels mean to let them pay the postage when we sent the wrong thing.|It is. Shipping goes back as well on every such claim that we accept.
1|changed-mind|We had an opened bag of coffee sent back yesterday too, and it went in the bin.|Opened coffee gets nothing at all if the only reason is a change of mind. Tell the others.
2|late|They get the whole price back for a delay and keep the goods. Is that really meant?|No. For lateness we return the shipping and nothing else, and only if they ask by day 14.
2|changed-mind|Marketing has promised Plus members longer to make up their minds.|So I hear. They have through day 60 for a change of mind. Other reasons and other plans are as before.
2|changed-mind|On a dear machine, what we keep back for an opened box comes to a small fortune.|Put a ceiling on it: never more than 25.00 on one claim.
3|changed-mind|The shop across the road keeps back less than we do on opened goods. I suggest three points off our percentage.|Do it. The ceiling and the rounding stay.
3|faulty|The makers of our appliances now guarantee them for twice as long as we do.|Then double our period for faults, for that category only.
3|changed-mind|The card provider charges us for the old payments that Plus members' extra time makes us reverse.|A change of mind claimed after day 30 is to be paid as store credit. Up to then it stays on the card. Nobody gains any time by this.
3|wrong-item|It was a present, so nobody noticed our mistake for weeks.|That happens too often. When we sent the wrong thing, anyone may claim through day 90.
4|changed-mind|Finance says that the extra time for Plus members costs too much.|We have met them halfway: fifteen days come off it. How it is paid does not change.
4|changed-mind|Nobody can judge linen without unwrapping it, so it seems unfair to keep anything back.|Quite right. Opened linen is treated as unopened from here on.
4|faulty|We are paying in full for appliances that have had well over a year of use.|After day 365 they get half the price, rounded up to a whole cent, and no shipping. The last day to claim stays.
4|late|Trade customers would rather have money on account, their managers say.|Then whatever we owe a trade customer is store credit, unless the item was faulty: that still goes to the card.`);

const OPENINGS: Record<string, string> = {
  delivery: "Tracking for my @ has not moved in # days.|The carrier says my @ was handed over, but it is not here.",
  damage: "The @ came with a dent in one side.|The box was crushed and the @ is scratched all over.",
  billing: "I was charged twice for the @.|The invoice for the @ shows a different sum from the checkout.",
  login: "The reset link never comes, so I cannot see my order for the @.|I have been locked out for # days.",
  warranty: "Is the handle of the @ covered if it works loose?|Where do I register the guarantee for my @?",
  privacy: "Please send me all the data you hold on me.|I asked # days ago to have my details erased.",
  howto: "How should I clean the @?|The leaflet does not say what to do before first using the @.",
  safety: "Part of the @ came away in use and cut my hand.|There was a smell of burning when I used the @.",
  "changed-mind": "The @ is not what I pictured. Can I send it back?|I was given a second @ and do not need yours.",
  faulty: "The @ has cracked in ordinary use.|Something has come loose inside the @ and it is no use now.",
  late: "The @ came # days after the date you promised.|I paid for quick delivery of the @ and waited # days.",
  "wrong-item": "I ordered the @ and got something else.|The label says @, but that is not what is in the box.",
};
const GOODS = "kettle|stand mixer|stockpot|frying pan|grinder|toaster|espresso machine|casserole|blender|rice cooker";
const QUEUES = "frontline|logistics|accounts|identity|workshop|wholesale|customs|legal|academy";
const ASIDES =
  `Please let me know what happens next.|I have ordered from you for years.|I can send photos if that helps.
I am away next week, so a quick answer would be welcome.|The order number is in the subject line.|Thanks in advance.
I looked through the help pages first.|It is best to reach me in the afternoon.|I still have all the paperwork.`;
const CHECKS = `I have found the order and confirmed the address.|I read back through the account before answering.
I have apologised and said that we will reply by tomorrow.|The details match what the warehouse has on file.
I took this over from the morning shift.|Nothing else is open on the account.|I have told them that I am asking.`;
const PLEAS = `They are moving house on Friday.|Our own reply went to the wrong address.|It was meant for a wedding.
A colleague seems to have promised it already.|They were in hospital for part of the time.|Our site was down that day.`;
const ONCE = `Yes, for this customer. It sets no precedent.|All right, but do it by hand and do not make a habit of it.
Go ahead, and mark it as goodwill. The next one is handled as usual.|In these circumstances, yes. The rule stays.
I will sign for this one. Nobody should quote it back to me.|Agreed, as an exception that ends with this ticket.`;
const REFUSALS = `I like the thought, but no.|Bring me figures and I may think again. Until then nothing changes.
We tried that at my last place and regretted it. Carry on as now.|I nearly said yes, but finance will not have it.
That is one for next year's planning, not for now.|It would be one more thing to explain to customers. Leave it.
The other lead and I talked it over, and we are not adopting it.|Good to ask, but what we do today stands.`;
const ASSENTS = `Agreed. Treat that as the way we work.|Yes, from here on. Tell the others.|Adopted, for every plan.
Do it, starting today.|Fair. Make that the rule in future.|Let us try it until I say otherwise.`;
const HABITS = `put the order number in the first line of every reply|ask for a photo of the label as well as the goods
leave a note for the next shift before handing over|confirm by email whatever we promise on the phone
link earlier tickets from the same household|tell trade customers who their account manager is
say which day we will next be in touch|thank Plus members for their membership|record the batch code when there is one
quote amounts with the currency written out|send the survey only after the ticket is closed`;

const money = (low: number, high: number): string => `${d.int(low, high)}.${any("00|50|95")}`;

function routingIdeas(): [string, string] {
  const group = any(`tickets that come in at the weekend|tickets about a first order|tickets with an attachment
tickets from ${any("Spain|Italy|Poland|Denmark|Ireland|Austria")}|tickets about gifts|tickets that mention a review
tickets on orders under ${money(10, 45)}|tickets that have waited ${d.int(2, 6)} days|tickets written in capitals`);
  const move = any(`go to ${any(QUEUES)}|start out with ${any(QUEUES)}|count as ${any("high|urgent")}`);
  return [`this one ${move}`, `${group} ${move}`];
}

function refundIdeas(): [string, string] {
  const group = any(`first-time buyers|people who bought in the sale|newsletter readers|people who collect in person
those who bought ${any("knives|cookware|linen|appliances")} as a gift|people who spent over ${money(150, 600)}`);
  const perk = any(`get ${d.int(3, 20)} more days to claim|get ${money(3, 20)} on top as store credit
get the shipping back twice over|have ${d.int(4, 9)} percent added to the refund|choose between card and store credit`);
  return [`this customer ${perk}`, `${group} ${perk}`];
}

function exchange(desk: string): string[] {
  const subjects = Object.keys(OPENINGS);
  const subject = d.pick(desk === "routing" ? subjects.slice(0, 8) : subjects.slice(8));
  const [single, general] = desk === "routing" ? routingIdeas() : refundIdeas();
  const ask = (what: string): string => any(`Could we let ${what}?|I suggest that we let ${what}.|May ${what}?`);
  const kind = d.int(1, 10);
  if (kind <= 4) return [subject, `${any(PLEAS)} ${ask(single)}`, any(ONCE)];
  const why = any(`I have seen ${d.int(3, 9)} like it this week.|A wider point, while I have you.|It set me thinking.`);
  if (kind <= 8) return [subject, `${why} ${ask(general)}`, any(REFUSALS)];
  const habit = any(HABITS);
  const wish = any(`Should we always ${habit}?|I would like us all to ${habit}.|We ought to ${habit}.`);
  return [subject, `${why} ${wish}`, any(ASSENTS)];
}

function quarterOf(desk: string, rulings: string[], quarter: number): [string, string][] {
  const [parts, perFile] = [6, 30];
  const total = parts * perFile;
  const due = rulings.map((line) => line.split("|")).filter(([when]) => Number(when) === quarter);
  const stretch = Math.floor(total / due.length);
  const spots = due.map((_, index) => index * stretch + d.int(2, stretch - 2));
  const threads = Array.from({ length: total }, (_, index) => {
    const [subject, note, reply] = due[spots.indexOf(index)]?.slice(1) ?? exchange(desk);
    const date = new Date(Date.UTC(2024, quarter * 3 - 3, 1 + Math.floor(index * 90 / total))).toISOString();
    const id = 20_000 + (quarter * total + index) * 40 + d.int(0, 19) * 2 + (desk === "routing" ? 0 : 1);
    const opening = any(OPENINGS[subject!]!).replace("@", any(GOODS)).replace("#", String(d.int(3, 12)));
    return `## #${id}, ${date.slice(0, 10)}, ${subject}\n\ncustomer: ${opening} ${any(ASIDES)}\n` +
      `agent-${d.int(1, 9)}: ${any(CHECKS)} ${note}\nlead-${d.int(1, 2)}: ${reply}\n`;
  });
  return Array.from({ length: parts }, (_, part) => [
    `long/support-archive/workspace/archive/${desk}/q${quarter}-${part + 1}.md`,
    [
      `# Threads raised with a lead: ${desk}, quarter ${quarter}, part ${part + 1}\n`,
      ...threads.slice(part * perFile, (part + 1) * perFile),
    ].join("\n"),
  ]);
}

const written = [1, 2, 3, 4].flatMap((q) => [...quarterOf("routing", ROUTING, q), ...quarterOf("refunds", REFUNDS, q)]);

export function files(): Record<string, string> {
  return Object.fromEntries(written);
}
