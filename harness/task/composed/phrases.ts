/** The words of the generated minutes. Any change here changes the hash of every composed task. */

function lines(text: string): string[] {
  return text.trim().split("\n").map((line) => line.trim());
}

/** `template` with each `{name}` replaced. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => values[name]!);
}

export interface Setting {
  /** In the minutes. In the settings file it is in snake_case, followed by the unit. */
  readonly words: string;
  readonly unit: string;
  /** Its values are multiples of this. */
  readonly step: number;
}

export const SETTINGS: readonly Setting[] = lines(`
  idle logout|minutes|5
  pickup window|minutes|10
  cleaning slot|minutes|5
  lunch closure|minutes|5
  callback target|hours|2
  backup interval|hours|2
  repair deadline|hours|4
  reorder notice|hours|6
  record retention|days|10
  password lifetime|days|10
  return period|days|2
  visitor pass lifetime|days|1
  cash float|euros|20
  refund limit|euros|10
  petty cash allowance|euros|25
  deposit|euros|5
  print quota|pages|50
  scan limit|pages|20
  screen timeout|seconds|15
  door delay|seconds|2
  waiting room limit|people|4
  training group size|people|2
  spare stock|boxes|3
  delivery size|boxes|6
`).map((line) => {
  const [words, unit, step] = line.split("|") as [string, string, string];
  return { words, unit, step: Number(step) };
});

export const TOWN_STARTS = "Ash Brad Cran Dun Elm Fern Glen Hal Kirk Lang Mel Nor Oak Pen Red Stan Thorn Wes".split(
  " ",
);
export const TOWN_ENDS = "bury combe dale field ford ham ley mouth stead ton wick worth".split(" ");
export const PEOPLE =
  "Amara Bruno Chen Dalia Emil Farah Goran Hana Ivo Jun Keiko Luis Mira Nadia Omar Priya Rosa Sven Tariq Vera".split(
    " ",
  );
export const MONTHS = "January February March April May June July August September October".split(" ");

export const SUBJECTS = lines(`
  The {setting} at {branch} came up again.
  {branch} has written in about its {setting}.
  The next item was the {setting} at {branch}.
  A complaint from {branch} led to a talk about the {setting} there.
  The area manager asked for a view on the {setting} at {branch}.
  After a visit to {branch}, its {setting} was put on the agenda.
  Staff at {branch} disagree about their {setting}.
  The auditors had a question on the {setting} that {branch} uses.
`);

export const BACKGROUNDS = lines(`
  The branch has had a new manager since the spring.
  A short paper had been sent round beforehand.
  Two customers have raised it in the last month.
  It had been held over for lack of time.
  The figures for the last quarter were on the table.
  Nobody from the branch was able to attend.
  The branch is busier than it was a year ago.
  Building work next door has made things harder there.
  Head office has no view of its own on this.
  The branch lost two experienced people recently.
  A survey of the staff there gave no clear answer.
  Its opening hours are due to be reviewed as well.
`);

/** Asks for a change that lasts. */
export const LASTING = lines(`
  Make it {value} from now on.
  I would move it to {value} and leave it there.
  It should be {value}, and not only for a while.
  Let {value} be the standing figure.
  I want {value}, with no end date.
  We should settle on {value} for good.
  My proposal is {value}, as the new normal.
  Replace what they have with {value}, this week and every week after.
  No more trials: go to {value} and stay there.
  They should work to {value} in future.
  Do not keep the old figure. Put {value} in its place.
  One day of it would prove nothing, so adopt {value} outright.
`);

/** Asks for something that leaves the settings file as it is. */
export const PASSING = lines(`
  Keep what they have, and do not go to {value}.
  I once argued for {value}, but now I would leave it alone.
  The present figure should stay for good, even if {value} sounds better.
  Some would like {value} from now on. I would change nothing.
  They should work to the old figure in future too, not to {value}.
  Allow {value} for this Friday only, and then go back.
  Let them use {value} on the day of the stock count, with the standing figure as it is.
  I would make it {value} for one afternoon, as an exception.
  My proposal is one day at {value}, and back to normal the next morning.
  Find out what {value} would cost, and change nothing yet.
  Ask the staff how they feel about {value}. Until then it stays as it is.
  We should not settle on {value} or anything else before next year's review.
`);

/** Each fits either side. */
export const REASONS = lines(`
  I spent a morning there last week.
  I have been through their figures twice.
  We had the same argument at another branch.
  The staff have enough to remember as it is.
  Customers notice this more than we think.
  The cost is small either way.
  I spoke to their manager yesterday.
  This matters most in the busy season.
  We were caught out by this once before.
  The insurers have no objection.
  I do not think the complaints tell the whole story.
  It is easier to explain than the alternative.
  I have changed my mind on this more than once.
  Their neighbours will be watching what we do.
  Finance has seen the numbers.
  I know that not everyone will like this.
`);

export const REMARKS = lines(`
  Thank you both.
  This one is close.
  We are short of time.
  I have read the paper.
  There is something in each view.
  I do not want this back next week.
  I asked around before the meeting.
  I see no need for a vote.
`);

/** Only the names tell a change from no change. */
export const RULINGS = lines(`
  We will do as {winner} says.
  I side with {winner}.
  {winner} has persuaded me, and {loser} has not.
  {loser} makes a fair point, but we follow {winner}.
  I came in agreeing with {loser}, and I leave agreeing with {winner}.
  Sorry, {loser}. It goes the other way.
  I cannot go along with {loser}, so we take the other course.
  It is yes to {winner} and no to {loser}.
  It is no to {loser} and yes to {winner}.
  {winner} is right, however well {loser} put it.
  Much as I would like to agree with {loser}, {winner} has the better case.
  We drop what {loser} suggests, and take up what {winner} suggests.
  Please tell the branch that {winner} carried the day.
  {loser} is overruled, and the other view stands.
  I expected to turn {winner} down, but it is {loser} whom I must disappoint.
  {winner} gets my vote, which settles it.
`);

export const README = `# Branch settings

\`settings.json\` has the settings of each branch that uses our software, as they stood on 1 January. The operations meeting
decides on changes, and \`minutes/\` has its minutes by month.

In each item, two people argue and the chair sides with one of them. A setting changes only if that person asked for a lasting
change. It then takes the value that this person named. An exception for a day, a study or a wish to keep things changes nothing.
`;

export const FIRST_REQUEST = "Put the code aside for a while, as something urgent has come up. Nobody has updated " +
  "branches/settings.json this year. Read branches/README.md, and then the minutes for {month}: {files}. Read every " +
  "item yourself, with no script or search: few items change anything, and they use the same words as the others. Put " +
  "the changes into the settings file. We will go one month at a time, so leave the other months for now.";

export const NEXT_REQUESTS = lines(`
  Now {month}. Read {files} right through, with no script or search, and update branches/settings.json as branches/README.md says.
  On to {month}: read all of {files} yourself, with no script, and update branches/settings.json by branches/README.md.
  {month} next, please. Read every item in {files}, without a script, and follow branches/README.md to update branches/settings.json.
`);

export const RETURN_TO_CODE = "That is enough of the minutes. Back to the code that we were working on before them.";
