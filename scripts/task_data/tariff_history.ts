/**
 * The circulars of long/tariff-history. Only the hand-written ones touch the engine's bills. The generated ones concern
 * other services, other classes, one-off fees or mere proposals, and amend only each other.
 */
import { dice } from "./seeded.ts";

const d = dice("tariff-history");
const any = (text: string): string => d.pick(text.trim().split(/[|\n]/));

/** By number. Twelve circulars go out a month, so the number also gives the month of issue. */
const BINDING = new Map(
  `2017/19|From April 2017 a household pays 9.60 a month for being connected to the electricity network, whatever it uses.
2017/55|Each unit of electricity supplied to a business is to cost 16.8 cents, beginning with July 2017.
2017/68|The change announced in circular 2017/55 will start two months later than was stated there.
2017/103|The levy collected on each unit of electricity becomes 1.1 cents with the November 2017 bills.
2017/126|From the first month of next year, homes may take 240 units of electricity a month before the dearer price begins.
2018/17|From April 2018, power that a household draws at night costs 9.0 cents a unit. Such units stand outside the blocks, and use up no part of the cheaper one. No other class has this price.
2018/58|Agricultural holdings will pay 13.9 cents for a unit of electricity from July 2018.
2018/79|The price in circular 2018/58 was misprinted, and was 0.3 cents too high. The true figure applies from the same starting month.
2018/116|The monthly sum taken off the electricity bills of assisted households becomes 7.50 in December 2018.
2019/14|The electricity levy is fixed at 1.5 cents a unit from April 2019.
2019/33|Circular 2019/14 was made without a quorum, and is to be treated as never having been issued.
2019/75|From August 2019 no levy is collected on the electricity of a household on the assistance register. Registered customers of other classes go on paying it.
2019/122|From January 2020, power fed back into the network earns the present price on the first 300 units of a month, and 3.5 cents on each unit beyond those.
2020/31|For April, May and June 2020, businesses pay half of the fixed monthly charge for electricity.
2020/66|The relief given by circular 2020/31 is to run for three further months, and then lapse.
2020/88|Household electricity beyond the cheaper block is priced at 18.9 cents a unit from October 2020.
2020/113|From December 2020, farms pay for power drawn at night what households pay for it, and will follow that price whenever it moves.
2021/18|The fixed monthly charge on a business's electricity account is 23.40 from April 2021.
2021/53|From July 2021 assisted households have 12.00 a month taken off for electricity, but from then on never more than the energy line of the same bill.
2021/99|In every December, January and February, starting this December, the cheaper block of household electricity is 60 units larger than it would otherwise be.
2021/135|The household price for a unit of power drawn at night moves to 10.4 cents with the new year.
2022/27|From April 2022 until further notice, tax on household electricity is charged at 5 percent. Farms, which have shared the household rate, do not share this cut.
2022/70|From August 2022 a unit of electricity costs homes 16.2 cents within the cheaper block and 23.1 beyond it, and costs businesses 21.5. Night and farm prices do not move.
2022/106|Collection of the electricity levy is suspended for all classes for six months, of which October 2022 is the first.
2022/130|The levy on electricity is fixed at 1.3 cents a unit from January 2023. This does not cut short any suspension or end any exemption.
2023/30|May 2023 is the last month to which circular 2022/27 applies.
2023/63|The appeal tribunal has found that circular 2020/88 gave too little notice. It is to be read as starting three months later than it said, and the months between are to be billed afresh.
2023/94|From October 2023 the levy on an electricity bill is no longer part of the sum on which tax is worked out. It is still payable.
2023/128|Farms pay 15.1 cents a unit for electricity from December 2023, other than at night.
2024/15|Circular 2017/126 ceases to apply after March 2024, and the earlier figure returns. Seasonal additions continue on top of that figure.
2024/50|From June 2024, the credit for power fed back is limited to what the rest of that month's bill comes to, tax included. The excess is forfeited, and is not shown.
2024/82|An audit shows that the sum in circular 2021/18 was 1.00 more than the board had voted. The lower sum applies from that circular's own starting month.
2024/111|From November 2024, the exemption in circular 2019/75 is also enjoyed by farms on the register. They gain no other benefit.`
    .split("\n").map((line) => line.split("|") as [string, string]),
);

const MONTHS = "January February March April May June July August September October November December".split(" ");
const BACKGROUND =
  `The board has reviewed the accounts for the last quarter.|The consumer panel was heard before this was issued.
Several district offices have asked for the position to be put in writing.|This follows the yearly review of costs.
The finance committee reported on the matter at its last sitting.|The board has weighed the letters that it received.
The matter was held over from an earlier meeting for want of time.|The regulator has been told and has raised no objection.
Staff have compared our practice with that of neighbouring districts.|The auditors drew attention to this in their report.
Members were divided, and the matter went to a vote.|A working group has now finished its inquiry into the question.`;
const CLOSING = `Counter staff should keep a copy to hand.|Questions go to the tariff office, quoting the number above.
A notice will be displayed at each district office.|The papers may be inspected at head office on working days.
The call centre will be given a short briefing.|Large-print copies can be had on request.|The minutes record the discussion.
District managers are asked to confirm that they have read this.|A summary will appear in the next customer newsletter.
Complaints on the subject should be logged in the usual way.|The board thanks those who wrote in.`;
const CUSTOMERS = "households|homes|businesses|farms|agricultural holdings|assisted households";
const OTHER_CLASSES = "street lighting|high-voltage sites|the tramway|harbour berths";

/** A month, counted from January 2017. */
const named = (month: number): string => `${MONTHS[month % 12]} ${2017 + Math.floor(month / 12)}`;
const cents = (base: number, month: number): string => `${(base + month / 25 + d.int(0, 12) / 10).toFixed(1)} cents`;
const sum = (base: number, month: number): string => (base + month / 20 + d.int(0, 15) / 10).toFixed(1) + "0";

function measure(service: string, who: string, now: number): string {
  const from = named(now + d.int(2, 4));
  return any(`From ${from}, ${who} pay ${cents(9, now)} for each unit of ${service}.
The fixed monthly charge that ${who} pay for ${service} is ${sum(8, now)} from ${from}.
Each unit of ${service} supplied to ${who} is to cost ${cents(9, now)}, beginning with ${from}.
The levy on ${service} for ${who} becomes ${cents(0.5, now / 4)} a unit with the ${from} bills.
From ${from}, ${who} have ${sum(2, now)} a month taken off their bills for ${service}.
Starting in ${from}, ${service} drawn at night by ${who} is priced at ${cents(6, now)} a unit.
For ${who}, ${service} beyond the first ${d.int(8, 30) * 10} units of a month costs ${cents(12, now)} from ${from}.`);
}

function proposal(now: number): string {
  const idea = any(`a third block above ${d.int(6, 12) * 100} units|a weekend price of ${cents(7, now)} a unit
a summer surcharge of ${sum(1, now)} a month|a discount of ${d.int(2, 6)} percent for paying in advance
a minimum bill of ${sum(14, now)}|a second levy of ${cents(0.2, 0)} a unit|an evening price of ${cents(22, now)}`);
  const what = `${idea} on the electricity of ${any(CUSTOMERS)} from ${named(now + d.int(3, 8))}`;
  return any(`Views are invited on ${what}. Nothing has been decided.|A motion for ${what} was put, and was lost.
The panel has urged ${what}. The board does not intend to act on this.
A newspaper has reported that there will be ${what}. That is mistaken.
Staff were asked to cost ${what}, for illustration only.`);
}

function fee(now: number): string {
  const job = any(`testing an electricity meter|restoring power after a disconnection|a copy of an old electricity bill
moving an electricity meter|inspecting equipment that feeds power back|fitting a meter that records night units`);
  return `From ${named(now + 2)}, ${any(CUSTOMERS)} pay ${sum(18, now)} for ${job}. It is invoiced separately.`;
}

/** Generated measures that no later circular has touched yet. */
const open: { id: string; month: number }[] = [];

function amendment(now: number): string | undefined {
  const recent = d.int(0, 1) === 1;
  const earlier = open.filter(({ month }) => recent ? now - month <= 1 : now - month >= 8);
  if (earlier.length === 0) return undefined;
  const { id } = open.splice(open.indexOf(d.pick(earlier)), 1)[0]!;
  return recent
    ? any(`The change announced in circular ${id} will start ${any("one month|two months|three months")} later.
Circular ${id} is withdrawn, and is to be treated as never having been issued.
The price in circular ${id} was misprinted, and should have been ${any("5|10")} percent lower.`)
    : any(`${named(now + 2)} is the last month to which circular ${id} applies.
Circular ${id} ceases to apply after ${named(now + 1)}, and the earlier figure returns.
The appeal tribunal has ruled that circular ${id} is to be read as starting two months later than it said.`);
}

function generated(id: string, now: number): string {
  const kind = d.int(1, 20);
  if (kind <= 5) return proposal(now);
  if (kind <= 7) return fee(now);
  const amended = kind <= 10 ? amendment(now) : undefined;
  if (amended) return amended;
  open.push({ id, month: now });
  return kind <= 13
    ? measure("electricity", `the operators of ${any(OTHER_CLASSES)}`, now)
    : measure(any("gas|water|district heat"), any(CUSTOMERS), now);
}

function circular(year: number, index: number): string {
  const id = `${year}/${index + 1}`;
  const now = (year - 2017) * 12 + Math.floor(index / 12);
  const two = (text: string): string => d.shuffle(text.split(/[|\n]/)).slice(0, 2).join(" ");
  const record = any(`The sitting was attended by ${d.int(7, 15)} members of the board.
The subject drew ${d.int(4, 90)} letters and ${d.int(4, 200)} telephone calls.
It was item ${d.int(2, 14)} on the agenda, with a paper of ${d.int(3, 40)} pages.`);
  const body = `${two(BACKGROUND)} ${record} ${BINDING.get(id) ?? generated(id, now)} ${two(CLOSING)}`;
  return `## Circular ${id}, issued ${(index % 12) * 2 + d.int(2, 3)} ${named(now)}\n\n${body}\n`;
}

const written = Array.from({ length: 8 * 6 }, (_, file) => {
  const [year, part] = [2017 + Math.floor(file / 6), file % 6];
  const circulars = Array.from({ length: 24 }, (_, index) => circular(year, part * 24 + index));
  const title = `# Circulars of the utilities board, ${MONTHS[part * 2]} and ${MONTHS[part * 2 + 1]} ${year}\n`;
  return [`long/tariff-history/workspace/circulars/${year}/part-${part + 1}.md`, [title, ...circulars].join("\n")];
});

export function files(): Record<string, string> {
  return Object.fromEntries(written);
}
