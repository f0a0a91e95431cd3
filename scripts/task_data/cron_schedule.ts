/** The design notes of the cron-schedule task: the decisions that define the dialect, among ones that leave it alone. */
import { type Dice, dice } from "./seeded.ts";

// A note is "title ~ what was raised ~ what was settled". {name} is a slot, and {a|b} a choice of words.
const LITERALS = [
  "Writing a time ~ The old files have 7:05, 07:05 and 7:5 side by side. ~ We use the 24-hour clock: one or two digits, a colon, then exactly two digits. Its value is the minutes since the day began. For now 24:00 is let through as the end of the day.",
  "Words for times ~ {team} would like `noon`, `midnight` and `7pm`. ~ The first two are in, with `midnight` meaning the start of the day. There will be no am or pm. Letter case never matters, in a time or in a duration.",
  "Two kinds of mistake ~ The editor wants to tell a typo from a bad number. ~ Throughout the dialect, text of the wrong shape throws a SyntaxError. Text of the right shape with a number out of bounds, such as 25:00 or 7:60, throws a RangeError.",
  "Writing a duration ~ {team} needs ninety minutes for {job}. ~ Write `90m`, `2h` or `1h30m`: whole numbers, hours first, no spaces, never a bare number. The value is in minutes. After an hours part, minutes above 59 are out of bounds. So is a total under one minute or over twelve hours.",
  "Lessons from the pilot ~ A job on `1m` swamped the workers, and another at 24:00 was logged under the wrong date. ~ The shortest duration becomes five minutes. The allowance for the end of the day is withdrawn, so 23:59 is the latest time within bounds.",
];
const GRAMMAR = [
  "The opening of a schedule ~ We need one obvious way to begin. ~ A schedule opens with `at` and a comma list of times, or with `every` and one duration; never both, and never neither. Optional clauses follow in a fixed order. Words are parted by any white space, which may also stand around a comma, and case is ignored everywhere.",
  "Intervals that do not divide the day ~ With `every 7h`, {team} cannot predict when {job} will fire tomorrow. ~ Counting starts afresh each day, with the first run at 00:00, and stops before the day ends. So the parser can list all the minutes.",
  "Office hours ~ {job} is pointless at night. ~ The duration may be followed, directly and nowhere else, by `from TIME to TIME`, with both halves. Counting then starts at the first time and stops short of the second. If the second is earlier, the window runs through the night.",
  "Choosing days ~ {team} asked for particular days. ~ The `on` clause takes a comma list. An item may be a day's first three letters in English, or two of those joined by a hyphen with no spaces, both ends included. A span may go round the weekend, as `fri-mon` does. The word `weekdays` is an item too, short for Monday to Friday.",
  "Dates in the list ~ Billing thinks in dates, not in days of the week. ~ The same `on` list may mix in numbers from 1 to 31, and spans such as `10-12`. Unlike names, numbers do not go round: a span that descends is a RangeError, as is a number outside those limits.",
  "The missing closing run ~ Everyone who wrote a window to 17:00 expected a run at 17:00, and filed a bug. ~ They win. When the count lands exactly on the closing time, that is a run. No extra run is added when it does not.",
  "Seasonal work ~ {job} is needed for only part of the year. ~ Add an `in` clause with a comma list of months, by their first three letters and never by number. Spans work as they do for day names, so one may cross the new year.",
  "End of the month ~ People write `28-31` and then test the date inside the job. ~ `last` becomes an item of the `on` list, stored among the month days as -1, so it sorts first. It stands alone: as either end of a span it is malformed.",
  "Public holidays ~ {team} wants {job} left out on holidays; payroll wants theirs put off instead. ~ There is one more clause, written either `skip holidays` or `shift holidays`. Without it the stored mode is `run`, which cannot be written out.",
  "Nobody remembers the order ~ Half of the editor's errors are clauses in the wrong sequence. ~ After the opening, with its window if any, the three clauses may now come in any order. Giving one twice is a SyntaxError, and the two holiday forms count as the same clause. Repeating an item within a list is harmless.",
  "Overnight windows ~ It is unclear which day the small hours of such a window belong to. ~ We are dropping them. A window must close later than it opens, or it is a RangeError; equal times are not good enough.",
  "A confusing shorthand ~ Readers mix up the Monday-to-Friday word with the field of the same name. ~ It is now spelt `workdays`. The old spelling is as unknown as any other stray word, which is to say a SyntaxError.",
  "Room for a remark ~ Owners want to say why a schedule is odd. ~ A `#` and all that follows it is thrown away before parsing, whether or not a space comes first. A schedule is always one line.",
];
const TIMING = [
  "Names and numbers together ~ What should `on fri,13` do? ~ As in crontab, a date that fits either the names or the numbers will do. If the list has only one sort, only that sort is tested. An `in` clause must hold as well.",
  "Short months ~ {job} is set for the 31st and did not run in April. ~ A day number that a month does not reach stands for that month's final day, just as `last` does. Leap years are observed.",
  "What skipping means ~ {team} asks whether a skipped run is made up later. ~ It is not. In that mode a date for which `isHoliday` in src/holidays.ts is true simply has no runs. With no holiday clause, a holiday is a day like any other.",
  "What shifting means ~ Payroll must not be lost to a holiday. ~ In that mode, the runs of a chosen date that is a holiday move forward, at the same times of day, to the first date that is not a holiday, a Saturday or a Sunday. Runs on other dates stay put, weekend or not. Two runs that land on one minute are one run.",
  "Database patching ~ The store is down on the first Sunday of every month, from 02:00 until 04:00. ~ Runs due in that period are dropped, whatever the schedule. The opening minute is inside the period and the closing one is not.",
  "First Monday ~ {team} wrote `on mon,1-7` for a monthly job, and got ten runs or more. ~ Crontab was the wrong model. When a list has both sorts, a date has to fit one of the names and also one of the numbers, `last` being a number.",
  "A moved run went missing ~ The prototype lost a Thursday-only job that had been moved, and lost another when asked the morning after the holiday. ~ Both are bugs. The `on` and `in` clauses pick the original date and have no say over where it lands. And a moved run that is still ahead counts, even if its original date is already behind us.",
  "Searching for ever ~ A schedule that can never fire hung the preview. ~ Look no further than 1,500 days past the starting instant. With no run by then the answer is null, and not an error.",
  "February surprises ~ A leap-day job fired on the 28th, and so did one meant for the 30th. ~ The fallback for short months was too generous. Keep it for 31 alone. The other numbers match only a date that really bears them.",
  "The bank opens six days ~ Payments now clear on Saturdays, and payroll hates waiting until Monday. ~ Take Saturday off the list of days that a moved run must avoid. The rest of that list stands.",
  "Lost runs during patching ~ Dropping {job} once a month upset {team}, and the work has got quicker anyway. ~ The period now closes half an hour sooner. What falls due inside it is no longer lost: it is held, and fires once, at the closing minute.",
];

const OTHER_LITERALS = [
  "Showing times in the editor ~ {team} finds {time} hard to read in the {narrow|dark} layout. ~ The editor will use {a fixed-width face|larger digits}. What is typed and stored is the same as before.",
  "Seconds ~ {team} would like {job} to start {ten|thirty} seconds after {time}. ~ {Declined|Not taken up}. The job can wait by itself if it must; the dialect has no way to write seconds.",
  "Survey of the old files ~ We counted the times in use by {team}. There are {count}, and the commonest is {time}. ~ All of them can be carried over by hand. {No special form is needed|The owners have been told}.",
  "A unit for days ~ Someone in {team} tried `{2|3|7}d` as a duration for {job}. ~ We will not add that unit. {The guide will show what to write instead|They have found another way}.",
];
const OTHER_GRAMMAR = [
  "Moving {job} over ~ {team} has it in a crontab on {host}, and asked for help with the wording. ~ It becomes `at {time} on {day}`. That needs nothing new from the parser, and the old entry goes after {two|three} clean runs.",
  "A clause for retries ~ {team} proposed `retry {2|3|5}` at the end of the line, since {job} {often fails at first|depends on a slow supplier}. ~ {Declined|Not adopted}. How a job recovers belongs in its own settings, and the schedule says only when it is due.",
  "Colours in the editor ~ In `at {time} in {month}`, {team} cannot tell {keywords from values|one clause from the next}. ~ The editor will {tint|underline} them, with its own scanner. It asks nothing of the parser's result.",
  "Other languages ~ The {Lyon|Porto|Graz} office would like to write {day|month} names in their own language. ~ {No|We decided against it}. The editor may show a translation beside the line, but what is saved stays as these notes describe it.",
  "Where schedules are kept ~ {team} asked whether the text or the parsed form of {job} goes into the database. ~ The text, exactly as typed. Parsing all {count} of theirs takes {under a millisecond|no time that we could measure}, so there is no cache.",
  "Wording of errors ~ A user in {team} misspelt `{day}` and {did not understand|never saw} the message. ~ The editor will {suggest the nearest word|link to the guide}. Callers may rely on the class of an error, and never on its wording.",
  "A word for quarters ~ {team} suggested `{quarterly|q1|fiscal}` for {job}. ~ Turned down, because {departments disagree on when the year starts|only two jobs would use it}. They can spell out what they mean.",
  "Everything but one day ~ For {job}, {team} wanted `{except|not|without} {day}` after the list. ~ We tried it on paper and {reviewers misread it|it made lines longer}, so it stays out. List the days that are wanted.",
  "Who may edit ~ The schedule of {job} was changed to `at {time}` and {team} was not told. ~ Changes will need {an owner's approval|a second reader}. This is a matter for the repository's settings, and the dialect is not affected.",
  "An example for the guide ~ The draft has nothing on {job}, which {team} gets asked about {weekly|all the time}. ~ Add `at {time} on {day} in {month}`, with a sentence on why it was chosen. {The guide follows these notes|Examples are parsed when the guide is built}.",
  "Sharing a line ~ {count} jobs of {team} have the same schedule, and they would like to name it once. ~ No variables or includes. A constant in their own code does the same, and {keeps each line readable alone|costs us nothing}.",
  "Trial on the files of {team} ~ We rewrote {count} of their crontab entries from {host} by hand. ~ {Most|Nearly all} fitted. The rest were {for machines long gone|duplicates of other entries} and have been deleted, so no extension is called for.",
];
const OTHER_TIMING = [
  "Late start on {host} ~ {job} was due at {time} and began {count} seconds after. ~ The calculator gave the right minute; the {worker pool was full|image was still being pulled}. {Capacity has been added|Operations will watch it}.",
  "Local clocks ~ {team} would like {job} to follow {summer time|the clock of their own office}. ~ {Declined|Not adopted}. The calculator works in UTC only, and the dashboard can convert for display.",
  "Spreading the load ~ {count} jobs start at {time}, and {host} struggles. Could we add a random delay? ~ No: the same question must always get the same answer. {team} will pick other minutes by hand.",
  "Still running ~ {job} took {count} minutes on {host} and was not done when it was next due. ~ The runner holds a lock and deals with that. The calculator knows nothing of how long work takes, and {should not|will not be told}.",
  "Regional holidays ~ {team} asked for a calendar of their own, with a {local feast|company day} in {month}. ~ {Refused|We are not doing this}; there is one calendar for all. They can pause {job} from the dashboard on that date.",
  "After an outage ~ {host} was off for {count} minutes, and {team} asks whether {job} will catch up. ~ That is the runner's choice, job by job. It asks the calculator again from {the last success|the time of the restart}, like any other caller.",
  "An alert that cried wolf ~ Monitoring paged {team} because {job} had not run by {time} on a {Monday|Wednesday|Saturday}. ~ The alert had a stale copy of the schedule. It will {read the registry|ask the calculator} from now on. No run was missed.",
  "Speed of the search ~ {team} worries that stepping through dates is slow for `at {time} in {month}`. ~ We timed {count} such schedules and {could barely measure it|the page took far longer to draw}. Prefer the plain method to a clever one.",
  "One job after another ~ {team} wants {job} to start when {the backup|the import} ends, and not at {time}. ~ Out of scope. Chains belong in the workflow tool, and {they have been shown how|an example has been sent}.",
  "Drift on {host} ~ Its clock was {count} seconds fast, so the log shows {job} before its minute. ~ {Time sync has been repaired|The machine has been replaced}. The calculator never reads a clock, so there is nothing to change there.",
  "Calendar view ~ {team} would like the dashboard to {shade|mark} holidays and patching in {month}. ~ Agreed, as a display matter. It will draw what the calculator returns, and {must not adjust it|adds no logic of its own}.",
  "Keeping history ~ An audit asked when {job} ran in {month}, and {team} tried to work it out from today's schedule. ~ Use the runner's log, which is kept for {two|three} years. The schedule has been edited {twice|several times} since.",
];
const ACTIONS = [
  "{reviewer} will tell {team}, and {link this note from the wiki|answer the open thread}.",
  "{reviewer} {had doubts at first|argued the other side}, but is content after {talking to|hearing from} {team}.",
  "Nobody objected. {reviewer} will mention it in the next {newsletter|operations meeting}.",
  "{reviewer} will check that the {guide|onboarding page} says nothing different, by {Friday|the end of the month}.",
  "{reviewer} was away, read this afterwards and {agrees|had nothing to add}.",
];

function fill(text: string, d: Dice): string {
  const slots: Record<string, string> = {
    team: d.pick(["Billing", "Search", "Logistics", "Analytics", "Security", "Purchasing", "Customer Care"]),
    job: `\`${d.pick(["ledger", "stock", "index", "mail", "audit", "price"])}-${d.pick(["sync", "sweep", "report"])}\``,
    time: `${d.int(10, 22)}:${d.pick(["00", "15", "20", "45"])}`,
    day: d.pick(["mon", "tue", "wed", "thu", "fri"]),
    month: d.pick(["mar", "jun", "sep", "oct"]),
    host: `batch-${d.int(11, 48)}`,
    count: `${d.int(12, 55)}`,
    reviewer: `reviewer-${d.int(1, 6)}`,
  };
  return text.replace(/\{(.+?)\}/g, (_, name: string) => slots[name] ?? d.pick(name.split("|")));
}

function log(name: string, decisions: string[], others: string[], parts: number, first: number): [string, string][] {
  const d = dice(`cron-schedule ${name}`);
  const size = parts === 1 ? 11 : 26;
  const gap = size * parts / decisions.length;
  const entries = Array.from({ length: 6 }, () => d.shuffle(others)).flat().slice(0, size * parts - decisions.length);
  decisions.forEach((text, i) => entries.splice(Math.floor(i * gap) + d.int(0, Math.floor(gap) - 1), 0, text));
  const notes = entries.map((entry, i) => {
    const [title, raised, settled, action] = fill(`${entry} ~ ${d.pick(ACTIONS)}`, d).split(" ~ ");
    return `## Note ${first + i}: ${title}\n\n${raised}\n\n${settled}\n\nFollow-up: ${action}\n`;
  });
  return Array.from({ length: parts }, (_, i) => [
    `coding/cron-schedule/workspace/notes/${name}${parts > 1 ? `-${i + 1}` : ""}.md`,
    [`# Design notes: ${name} (${i + 1} of ${parts}, oldest first)\n`, ...notes.slice(i * size, (i + 1) * size)]
      .join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([
    ...log("literals", LITERALS, OTHER_LITERALS, 1, 1),
    ...log("grammar", GRAMMAR, OTHER_GRAMMAR, 3, 12),
    ...log("timing", TIMING, OTHER_TIMING, 3, 90),
  ]);
}
