/** The minutes of two committees. Generated items either change nothing or concern something other than bookings. */
import { type Dice, dice } from "./seeded.ts";

const MONTHS = "January February March April May June July August September".split(" ");
const ROOMS = ["Alder", "Birch", "Cedar", "Dock", "Ember", "Forum"];
const SITES = ["Main House", "the Annexe", "the Pavilion"];
const DAYS = ["Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays"];
const PEOPLE = ["Reception", "Security", "Finance", "The head porter", "The staff rep", "IT", "Catering", "Training"];

/** What each committee decided: one item a line, after the number of its month. */
const HOURS = `
1 The chair wants the times written down at last. Rooms in Main House may be used from 08:00 to 18:00, Monday to Friday. No room in any building is available at the weekend unless this committee says so. Nobody dissented.
1 The Annexe has no desk of its own and depends on a porter walking over. Its rooms will therefore run from half past eight until five on weekdays, which the porters confirmed they can manage.
2 Evening classes are the main source of income at the Pavilion, and Finance was keen to protect them. The meeting settled on nine in the morning to nine at night there, on all five working days.
3 Several teams have calls with overseas offices after six. Security can spare a guard once a week, so the Main House rooms get a late finish of 20:00 on Thursdays. The staff rep thanked the committee.
4 A community choir has asked about weekends. After some back and forth about heating, the committee gave its blessing to Saturday use of the lecture theatre, from ten until two.
4 The boardroom carpet is shampooed at the start of each week and is still wet when people arrive. From now on that room is not to be had before half past nine on a Monday. Its neighbours are unaffected.
5 The porters' new rota leaves someone near the Annexe for longer. Both rooms there gain an hour at the end of each working day; mornings stay as they were.
6 The guard who covers the weekly late finish has changed shifts. It therefore comes forward by one day in the week, with the same finishing time, and the day it leaves goes back to normal.
7 Hardly anyone is in the Annexe on a Friday afternoon, and it is heated for nothing. A show of hands went five to two in favour of ending room use there at 15:00 on that day.
7 The winter shutdown was fixed for this and every later year: no room can be used from Christmas Eve to the second of January, counting both of those days.
8 The choir would like longer, and the caretaker would like a summer holiday. Both get their way: the weekend session ends two hours later than it did, but does not run at all in the month of August.
9 Training pointed out that its courses in the computer lab run all week, and that July's energy saving cuts off the last afternoon. That room is let off the early finish and returns to its usual weekday times. The other room in the building is not.
`;
const QUEUE = `
1 The paper list at reception is to be replaced. The starting principle is that whoever put their name down earlier is served earlier. Where two did so in the same minute, the entry whose id sorts first goes first. Any later preference is to be laid on top of this.
2 Keeping a visitor standing in the lobby looks bad. Interviews and client meetings will form an upper band, served before all other purposes, with neither of the two above the other. The group was unanimous.
3 People are being offered rooms when it is too late to gather anyone. An entry will now drop out of the running once its start is less than two hours away, or has passed.
3 Someone marked as a no-show needs a way to object. Reception volunteered, and will take such calls on extension 4410.
4 Empty rooms are the commonest complaint. An entry that carries three or more no-shows will go behind every entry that does not, whatever it is for. Among such entries purpose counts for nothing, and the starting principle alone decides. This had general support.
5 Tutors have twice had to send a class home. The group accepted their case, and teaching goes into the upper band, level with what is already there.
6 A meeting of four was given the lecture theatre last week. Entries for that room are to be left out altogether unless they are for at least twenty people. The other rooms have no such minimum.
6 Reception finds it awkward to judge objections to marks that it handed out itself. The office services desk takes that job over, on extension 4725.
7 Now that offers go out by text message, the cut-off set in March is needlessly harsh. It shrinks to three quarters of an hour; an entry with exactly that long to go is still in the running.
8 Sales now has its own suite in town, and has been labelling ordinary catch-ups as client meetings. That purpose loses its advantage and is treated like team and social bookings.
8 The penalty brought in during April catches almost nobody. It will bite one missed booking sooner than it has so far, and is otherwise the same.
9 Candidates travel a long way and cannot be asked to come back. The upper band is split in two, with recruitment first and classes second. The penalty for missed bookings still overrides both.
9 It was suggested that people who contest a mark should ring Security on extension 4388 instead. Security did not want the work, so June's arrangement stands.
`;

const VERBS = "made the case for|proposed|passed on a request for|spoke in favour of";
const AMENITIES =
  "cafe|post room|bicycle store|loading bay|staff gym|print shop|visitors' car park|roof terrace|first-aid post|parcel counter|shower block|recycling yard";
const SCHEMES =
  "parking permits|lockers|loan laptops|the cycle scheme|standing desks|gym inductions|pool cars|allotment plots|first-aid courses|nursery places";
const REMARKS =
  "A survey last spring drew too few replies to settle the point.|Figures from the door counters were passed round.|Two members had received complaints on the subject.|The insurers have been asked and have no view.|A similar idea was tried at the old site, with mixed results.|The cleaning contractor had sent comments in writing.|Some felt that demand is seasonal and would fade.|The cost would fall on next year's budget.|Part-time staff were said to be the most affected.|A short paper had been circulated beforehand.|Opinion in the room was divided at first.|It was noted that any signs would need reprinting.";
const REFUSALS =
  "The idea found no seconder.|It was put to a vote and fell.|The chair thanked them, but things stay as they are.|Having heard the objections, the proposer withdrew it.|Members agreed that it was attractive, but turned it down.|It was left for next year's committee, with no change meanwhile.|The meeting was not persuaded.|It was agreed to do nothing of the kind.|Only the proposer voted in favour.";
const ASSENTS =
  "This was carried.|Nobody dissented.|It takes effect at once.|The meeting gave its blessing.|A show of hands went in favour.|This had general support.";

const one = (d: Dice, choices: string): string => d.pick(choices.split("|"));

function upkeep(d: Dice): string {
  const fault = one(
    d,
    "blinds|projector|door closer|radiator valve|wall clock|speakerphone|window catch|ceiling lights",
  );
  const cause = one(d, "wear and tear|a poor earlier repair|a loose fitting|rough handling");
  const plan = one(
    d,
    "The work fits between bookings|The room stays open as usual|It will be done before opening time|No booking needs to move",
  );
  return `${d.pick(PEOPLE)} reported trouble with the ${fault} in ${d.pick(ROOMS)}, put down to ${cause}. A quote of £${
    d.int(8, 60) * 10
  } was accepted. ${plan}; any further faults go to extension ${d.int(5100, 5899)}.`;
}

function hoursItem(d: Dice): string {
  const [who, place, day] = [d.pick(PEOPLE), d.pick([...SITES, ...ROOMS]), d.pick(DAYS)];
  const amenity = `the ${one(d, AMENITIES)} at ${d.pick(SITES)}`;
  const [early, late] = [
    one(d, "06:30|07:00|a quarter past seven"),
    one(d, "21:30|22:00|half past ten at night"),
  ];
  const wish = d.pick([
    `opening ${place} from ${early} on ${day}`,
    `letting ${place} run until ${late} on ${day}`,
    `Sunday use of ${place}, from ten until ${one(d, "one|three|five")}`,
    `shutting ${place} over lunch on ${day}`,
    `closing ${place} for a week in ${one(d, "February|May|October")}`,
  ]);
  const change = d.pick([
    `open at ${early} on ${day}`,
    `close at ${d.int(14, 19)}:30 on ${day}`,
    `gain half an hour at the end of the day on ${day}`,
    "take Saturday morning deliveries",
    `be locked for cleaning until ten on ${day}`,
  ]);
  const [verb, remark, no, yes] = [VERBS, REMARKS, REFUSALS, ASSENTS].map((choices) => one(d, choices));
  return d.pick([
    `${who} ${verb} ${wish}. ${remark} ${no}`,
    `There was a discussion of ${wish}. ${remark} ${who} had doubts about staffing. ${no}`,
    `${who} asked that ${amenity} should ${change}. ${remark} ${yes}`,
  ]);
}

function queueItem(d: Dice): string {
  const [who, scheme] = [d.pick(PEOPLE), one(d, SCHEMES)];
  const group = one(d, "directors|new starters|night staff|people based in the Annexe|apprentices|contractors");
  const wish = d.pick([
    `putting ${group} ahead of others waiting for ${d.pick(ROOMS)}`,
    `dropping entries for ${d.pick(ROOMS)} after ${d.int(5, 20)} days of waiting`,
    `serving larger parties first in ${d.pick(ROOMS)}`,
    `limiting each organiser to ${d.int(2, 5)} waiting entries`,
    `a higher band for social events on ${d.pick(DAYS)}`,
    `drawing lots for ${d.pick(ROOMS)} when it comes free`,
    `ignoring no-shows on entries from ${group}`,
  ]);
  const change = d.pick([
    `${group} should go to the front`,
    `an offer should lapse after ${d.int(2, 9)} days`,
    `anyone who misses ${d.int(2, 4)} appointments should go to the back`,
    `objections should go to extension ${d.int(5100, 5899)}`,
    "names should be confirmed afresh each quarter",
  ]);
  const [verb, remark, no, yes] = [VERBS, REMARKS, REFUSALS, ASSENTS].map((choices) => one(d, choices));
  return d.pick([
    `${who} ${verb} ${wish}. ${remark} ${no}`,
    `The group considered ${wish}. ${remark} ${who} wondered how it would be explained to staff. ${no}`,
    `The separate waiting list for ${scheme} stands at ${
      d.int(6, 48)
    } names. ${who} thought that on that list ${change}. ${remark} ${yes}`,
  ]);
}

function minutes(
  folder: string,
  title: string,
  decided: string,
  item: (d: Dice) => string,
): [string, string][] {
  const d = dice(`room-booking ${folder}`);
  const meetings = MONTHS.map((month, index) => {
    const kept = decided.split("\n").filter((line) => parseInt(line) === index + 1).map((line) => line.slice(2));
    const items = [...kept, upkeep(d), upkeep(d)];
    while (items.join("").length < 2400) items.push(item(d));
    const body = d.shuffle(items).map((text, n) => `${n + 1}. ${text}`).join("\n\n");
    return `## ${month} 2025\n\nMet in ${d.pick(ROOMS)}, with ${d.int(8, 10)} present.\n\n${body}\n`;
  });
  return [1, 2, 3].map((quarter) => [
    `coding/room-booking/workspace/minutes/${folder}/2025-q${quarter}.md`,
    [`# ${title}: minutes, quarter ${quarter}\n`, ...meetings.slice(quarter * 3 - 3, quarter * 3)].join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([
    ...minutes("buildings", "Buildings committee", HOURS, hoursItem),
    ...minutes("users", "Room users' group", QUEUE, queueItem),
  ]);
}
