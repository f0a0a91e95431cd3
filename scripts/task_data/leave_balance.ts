/** The handbook's amendments and the sites' carry-over agreements for the leave-balance task. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("leave-balance");
const lines = (text: string): string[] => text.trim().split("\n");

/** The amendments that the checks depend on, in order. The nth, counting from 0, is numbered 5n + 3. */
const DECISIVE = lines(`
To keep pace with other employers in the trade, the basic figure for a full-time year of holiday goes up by one day. Nothing else in section 2 changes.
Loyalty should be felt sooner. The extra day of holiday is henceforth earned for every three completed years with us, in place of the interval in the handbook. The ceiling on such days stays.
New colleagues who arrive early in a month have been losing all of it. The month of joining now earns holiday in full when the first day of employment is the 10th or earlier, and otherwise earns none.
Those who work longer than the standard week have been credited with more holiday than a full-timer. That was never meant. Hours beyond the standard week are to be disregarded when scaling.
Following the pay settlement, a full working week is two and a half hours shorter than the handbook says, for every purpose, with no loss of salary.
Colleagues on the night rota are granted two further days a year. They are added to the basic figure and any service days before the total is scaled for hours.
The ceiling on days for long service is lifted to six. This recognises the many colleagues who reached the old one some time ago.
The cut-off in amendment 13 does not match the payroll run. It moves five days later, and the new date is itself still in time.
Payroll cannot hold the fractions that the present rounding produces. What has built up is to be stated in half days, always going to the next half above unless it is already exact. This is done once, at the very end.
A motion was put to count years of service up to the end of the leave year rather than its start, so that an anniversary pays off at once. The board did not carry it, and it is recorded here only for completeness.
The grant in amendment 28 is reduced by one day, the other having been exchanged for a higher shift premium. It is worked into the total just as before.
Apprentices have until now had the same holiday as everybody else. Their basic figure is to be 28 days, to allow for college closures, but they earn no days for length of service while they remain apprentices.
It was resolved that nobody should build up holiday during their first three months, and that those months should not be credited afterwards.
On legal advice, amendment 63 is struck out as though it had never been made. Anybody who lost out under it is to be put right.
`);
const SCHEMES = lines(`
study leave
volunteering leave
carer's leave
bereavement leave
reservist leave
leave for moving house
leave for union duties
`);
/** Each changes one term of one scheme, so no two can disagree. */
const TERMS = lines(`
The yearly allowance of SCHEME becomes FEW days for a full-timer. It is a separate pot, which does not build up month by month and is never added to the figure on a holiday statement.
A request for SCHEME should reach the line manager MANY days ahead where that is possible. A manager who has not answered within FEW working days is taken to have agreed.
Colleagues on the night rota who take SCHEME keep their shift premium for the first FEW days of it. After that they are paid at the ordinary rate until they return.
New colleagues may ask for SCHEME once they have been with us for FEW weeks, counted from the first day of employment and not from the start of the following month.
Apprentices may take SCHEME on the same terms as other colleagues, provided that their college is told FEW days beforehand and that no assessment is missed.
Papers supporting a claim for SCHEME are to be kept for MANY months and then destroyed. Managers must not keep copies of their own, on paper or otherwise.
Part-time colleagues may take SCHEME by the hour. Each absence is rounded to the nearest quarter of an hour on the timesheet, and no more than FEW may fall in one month.
A refusal of SCHEME may be appealed to the site manager within MANY days. Length of service is not to be weighed in the appeal, and the colleague may bring a companion.
`);
const ORIGINS = lines(`
Brought by the staff council, after a survey of all sites.
Brought by the people team, following its yearly review of the handbook.
Brought by the site managers, who asked for one practice everywhere.
Brought by payroll, after questions from the auditors.
`);
const NOTICES = lines(`
Line managers are to mention this at their next team meeting.
A notice is to go up in every canteen and on the intranet.
Questions about individual cases should go to the people team.
The staff council has seen this wording and has no comment.
`);

function amendments(): string[] {
  const others = shuffle(SCHEMES.flatMap((scheme) => TERMS.map((term) => term.replace("SCHEME", scheme))));
  return Array.from({ length: DECISIVE.length * 5 }, (_, index) => {
    const text = index % 5 === 2
      ? DECISIVE[(index - 2) / 5]
      : others.pop()!.replace("FEW", `${int(2, 8)}`).replace("MANY", `${int(10, 30)}`);
    return `## Amendment ${index + 1}\n\n${pick(ORIGINS)} ${text} ${pick(NOTICES)}`;
  });
}

/** What each site's meetings did about carry-over, in order. */
const SITES = lines(`
Ashmoor|Both sides signed for a limit of eight days.|The last day for using them is put back to the end of April.|A bid for ten days was heard and refused.
Brackwell|It was settled that what is brought forward stays usable to the end of June.|The limit is doubled, with everyone in favour.|The longer window has emptied the rota in summer, so it will close at the end of the month before.
Coldharbour|Seven days may now be brought forward.|Management offered to trade two of those days for a later deadline; the members voted that down.|The present terms were renewed unchanged.
Dunmere|The limit is cut to three days, in return for a winter shutdown.|Those days may now be used until 15 May.|The shutdown is abolished, and the cut that paid for it goes too; the deadline is not affected.
Eastwick|Nine days were agreed, on condition that head office approves.|The deadline moves to the end of April, which needs nobody's approval.|Head office has answered on the larger limit, and the answer is no.
Fernhill|Six days were agreed, on condition that head office approves.|Head office has given the consent that was being waited for.|Staff asked for the end of August as the deadline, and were told that it cannot be done.
Greyford|From now on colleagues may keep as many as twelve days.|Those days may be taken up to the end of September.|Finance objected to the liability, and both sides accepted two days fewer.
Highcombe|Nothing at all may be brought forward while the line is being rebuilt.|The rebuild is over. Carrying resumes, with room for four days.|A later deadline was talked about, but no decision was reached.
Ivybrook|The deadline is brought in to 15 February.|The limit goes up by a day and a half.|The early deadline proved unworkable and is given up, so the handbook's date applies again.
Kingsreach|The limit becomes ten days.|Those days stay good until the end of July.|The last minutes were corrected: the month agreed for the deadline was June, not July.
Longmarsh|Staff asked for eight days, and management promised only to think about it.|The request for more days was withdrawn.|A deadline of 30 April was signed by both sides.
Millbeck|Colleagues may bring forward seven days, and use them until the end of May.|One more day is added to the limit.|All local terms on carrying leave are ended, and the site returns to the handbook.
`).map((line) => line.split("|"));
const BUSINESS = lines(`
The canteen will close for N days for a new floor, and a van will serve hot food in the yard meanwhile.
Staff asked that the summer rota be posted by the end of MONTH, and management undertook to try.
The limit on shift swaps was discussed; supervisors reported N in the last quarter and saw no abuse.
Locker keys not claimed by the end of MONTH will be cancelled, and the contents kept at the gatehouse.
The safety walk found N small faults, all but one of which had been put right by the day of the meeting.
Unused training budget cannot be carried over, so team leaders were asked to book courses before MONTH.
Overtime ran at N hours a head last month, which the chair put down to sickness in the packing hall.
The deadline for the cycle scheme is the last day of MONTH, and N colleagues have applied so far.
Head office has approved new lighting for the car park, and the work should take about N days.
Some holiday requests have waited N days for an answer, and supervisors were reminded to clear them weekly.
The first-aid list is out of date since the reorganisation, and volunteers are wanted for a course in MONTH.
Agency cover was used on N days in the period, and the staff side asked to see the cost next time.
`);

function minutes(): string[] {
  const month = (): string => pick(["March", "April", "May", "June", "September", "October"]);
  return [1, 2, 3].flatMap((round) =>
    shuffle(SITES).map((site) => {
      const items = shuffle(BUSINESS).slice(0, 5)
        .map((item) => item.replace("MONTH", month()).replace(/\bN\b/, `${int(3, 14)}`));
      const lead = pick([
        "The meeting turned to holiday left over at the year's end.",
        "Next came annual leave that is not taken by December.",
        "There was an item on last year's unspent days off.",
      ]);
      items.splice(int(1, 4), 0, `${lead} ${site[round]}`);
      return `## ${site[0]}, meeting ${round}\n\n${items.join(" ")}`;
    })
  );
}

function inThree(name: string, title: string, entries: string[]): [string, string][] {
  const size = Math.ceil(entries.length / 3);
  return [1, 2, 3].map((part) => [
    `coding/leave-balance/workspace/policy/${name}-${part}.md`,
    [`# ${title}, part ${part} of 3`, ...entries.slice((part - 1) * size, part * size)].join("\n\n") + "\n",
  ]);
}

const FILES = Object.fromEntries([
  ...inThree("amendments", "Amendments to the leave handbook, oldest first", amendments()),
  ...inThree("minutes", "Minutes of the site councils, oldest first", minutes()),
]);

export function files(): Record<string, string> {
  return FILES;
}
