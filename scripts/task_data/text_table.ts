/** The feature-request threads of the text-table task. Only those in MONTHS call for new code. */
import { dice } from "./seeded.ts";

/** Each thread is "Title | request | another user's comment | the maintainer's last word". */
const MONTHS: Record<string, string[]> = {
  "01": [
    'Numbers look ragged | Amounts are hard to compare when their last digits do not line up. | A setting on the column would do. | Agreed. A column gets `align`, which may be "left", as it is by default, or "right". The column\'s title follows it too.',
    'Ticks in the middle | A lone x under a long title looks lost at either edge. | And what if the spare room is odd? | `align` will also take "center". When the spaces cannot be shared evenly, the extra one goes after the text.',
  ],
  "02": [
    "One long path ruins everything | A single long value pushes the other columns off the screen. | I would rather lose the end of it. | Let us give columns a `maxWidth`, a whole number from 1 up. Longer text loses its end and finishes with three dots, and is then exactly that long, dots and all. Text that just fits is left whole.",
    "Titles wider than the data | Our titles are long and the values under them are short. | Would the new limit apply there? | My feeling is that titles should always be shown whole, and only the cells be cut.",
  ],
  "03": [
    "Three dots are a lot | In the preview, a narrow column is mostly dots. | Our printer cannot do the single ellipsis character, so please not that. | Fair. The mark for cut text will be one tilde, `~`, in place of the dots.",
    'The file name is the useful part | With paths, the preview keeps the folders and drops the name. | Same with account numbers. | A column can say `keep: "end"`. Then it is the start that goes, and the mark comes first.',
  ],
  "04": [
    "The limit is not a limit | In the preview a long title still makes a limited column wide. | That broke our 40-character receipt too. | I was wrong in February. Titles are cut to the limit as well, but they always keep their start, whichever end the cells keep.",
    "Short columns should not grow | Will a limit of 30 make a column of two-letter codes 30 wide? | I hope not. | It will not, being only a ceiling. And a space that happens to be next to the mark stays where it is.",
  ],
  "05": [
    "Add it up for me | Every caller of ours sums the amounts by hand and appends a row. | Ours too, and two of them get it wrong. | Yes. Mark a column with `total: true`. If any column is marked, the table ends with a second rule, like the one under the titles, and a row that has each marked column's sum and is otherwise blank. It counts for widths and is aligned like any row.",
    'Gaps in the figures | Some of our amounts are missing, or are text like n/a or "12". | A sum of NaN would not help anybody. | Only values that really are numbers will be added; text never is, even if it looks like one. With nothing to add, or no rows at all, the sum is 0.',
  ],
  "06": [
    "What is that last line? | Readers of the preview take the sum for one more record. | A word at the left would do. | The first column of that row will say `Sum`, unless that column is itself being added up. Then there is no label anywhere.",
    "0.30000000000000004 | The preview printed that under a column of prices. | Floating point strikes again. | The finished sum will be rounded to two decimal places and printed like any number, so with no zeros added. The cells above are not rounded.",
  ],
  "07": [
    "Accountants dislike the last line | Ours say that the wording is wrong, and that the line above should be double. | Ours said the same. | Both granted. The label becomes `TOTAL`, and the rule over that row is drawn with `=`. The one under the titles stays as it is.",
    "A sum with digits missing | In the preview, a limited column cut its own sum short. | Half a number is worse than none. | Nothing in the closing row is ever cut, the label included. The column grows to hold it, while its other cells are still cut at their limit.",
    "Fuel is priced in tenths of a cent | Two places in the sum lose us real money. | Weights in kilograms have the same trouble. | Make that three places, then. Everything else about how it is printed stands.",
  ],
};

const OTHERS = [
  "Colours for bad rows | I would like failing rows to be red. | Escape codes would throw the widths off. | This stays plain text. Colour whole lines after rendering, which is safe.",
  "Box-drawing borders | A frame around the table would look more finished. | Those characters turn to rubbish in our mail gateway. | No frames. The output has to survive being pasted anywhere.",
  "Sort by a column | Could a column say that the rows are sorted by it? | Then someone will want two keys, and a locale. | Rows are shown in the order given. Sort them before the call.",
  "Wrap long text | Long descriptions could flow on to a second line. | We grep these tables, and rely on one line for each row. | One row is one line, and that will not change.",
  "Thousands separators | Large numbers are hard to read without commas. | Here it would have to be dots, or thin spaces. | That is why we leave it to the caller. Numbers are printed as JavaScript prints them.",
  "Guess the alignment | Columns of numbers could go to the right by themselves. | Our postcodes are numbers, and must not. | We will not guess from the data. What a column does not ask for, it does not get.",
  "Fit the terminal | The table could shrink until it fits the window. | There is no window when it goes to a file. | We do not look at the terminal. The same input must give the same text everywhere.",
  "Averages and medians | An average under each column would save us a spreadsheet. | Weighted or not? And what about gaps? | Too many choices hide in that. Work it out yourself and print it below the table.",
  "Repeat the titles | In a long listing the titles scroll out of sight. | A pager can pin the first two lines. | Use the pager, or render the rows in slices. Titles appear once.",
  "A dash for missing values | Empty cells could show a dash, so that they look intended. | We would take that for a minus sign. | Missing values stay blank. Map them first if you want a mark.",
  "Number the rows | People refer to rows by position when they phone us. | That is one call to map. | It is, so add a column of your own. There will be no option for it.",
  "Wide characters | Chinese names push the next column out of line. | The tables for that are larger than this library. | Width is the string's `length`, and stays so. It is a known limit.",
  "A wider gap | Two spaces between columns feel tight. | Several of us split on exactly that gap. | Then it is part of the format, and will not be configurable.",
  "Nested keys | I would like a column's key to reach into an inner object. | Some of our keys really have dots in them. | A key is one property name. Flatten the rows first.",
  "Subtotals by group | Each region should get its own sum before the next begins. | That needs grouping, and sorting, and a label for each. | That is a report writer, which this is not. Render one table for each group.",
  "Hide empty columns | A column with nothing in it only wastes room. | Our scripts count on every column being there. | Every column that you list is shown. Filter the list if you want fewer.",
  "Format dates | Dates come out long and with a time zone. | Everyone wants a different pattern. | Pass them in as text, in the form that you like. We will not format them.",
  "Keep trailing spaces | I would like every line padded to the same length. | Our diff tool flags each such line. | Lines will go on being trimmed at the end. Pad them afterwards if you must.",
  "Line up decimal points | Prices with one and two decimals do not line up on the point. | Calling toFixed first does it for us. | That is the way. There will be no alignment on a character.",
  "A caption | I would like a line of text above the table. | Is that not just joining two strings? | It is. The first line of the output will always be the titles.",
  "Cut in the middle | For hashes I would like to see both ends and lose the middle. | Which half gets the odd character? | I would rather not have to answer that. Shorten hashes before you pass them in.",
  "Stream the rows | We have more rows than fit in memory. | Widths are not known until the last row has been seen. | Quite so, and that rules it out. Render a page at a time.",
];
const USES = [
  "We print a stock list for the warehouse every morning.",
  "This is for the summary at the end of our build logs.",
  "We mail a weekly cost report as plain text.",
  "Our chat bot posts these tables in code blocks.",
  "I use this for the league table of a chess club.",
  "We show backup results this way over a serial console.",
  "Our till prints the day's takings with this library.",
  "We paste lab measurements into tickets with it.",
];
const DETAILS = [
  "A typical table has # rows.",
  "About # people read the result.",
  "Our workaround is # lines that nobody likes.",
  "It has come up # times since we switched.",
];
const CLOSINGS = [
  "Thanks for the quick answer.",
  "Makes sense to me.",
  "I will tell the others.",
  "We can work with that.",
];

export function files(): Record<string, string> {
  const { int, pick, shuffle } = dice("text-table");
  let id = 200;
  return Object.fromEntries(
    Object.entries(MONTHS).map(([month, decisive]) => {
      const threads = shuffle(OTHERS).slice(0, 20 - decisive.length);
      decisive.forEach((thread, at) => threads.splice(at * 6 + int(1, 6), 0, thread));
      const texts = threads.map((thread) => {
        const [title, request, comment, verdict] = thread.split(" | ");
        const asker = `user-${int(10, 49)}`;
        return [
          `## Request ${id += int(1, 3)}: ${title}\n`,
          `- **${asker}:** ${pick(USES)} ${request} ${pick(DETAILS).replace("#", `${int(8, 60)}`)}`,
          `- **user-${int(50, 99)}:** ${comment}`,
          `- **maintainer:** ${verdict}`,
          `- **${asker}:** ${pick(CLOSINGS)}\n`,
        ].join("\n");
      });
      const head =
        `# Feature requests, 2025-${month}\n\nOldest first. "The preview" was a trial that was never merged.\n`;
      return [`coding/text-table/workspace/requests/2025-${month}.md`, [head, ...texts].join("\n")];
    }),
  );
}
