/** Review threads for the callback-store task. The threads that decide its checks are placed by hand. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("callback-store");

/** The subject, the comment and the maintainer's ruling, by the thread's place in the review. */
const STORE: Record<number, string> = {
  1: "get | The draft gives undefined for a key that is not there, which does seem more natural. | Templates compare with null, strictly. A missing key has to go on giving null.",
  4: "put | A blank key makes the old code throw on the spot, before any callback. A caller who only attaches a catch would miss that. | Right. It is still a TypeError, but every method delivers it as a rejection, and none throws directly.",
  8: "get | When the stored text is not JSON, we wipe the record and act as if it had never existed. That is alarming. | It is. Let the SyntaxError through to the caller instead.",
  12:
    "update | It hands back the value from before the change. Surely that is a slip, and the new one was meant? | It looks like one, but the ticket counter depends on it. The earlier value it is.",
  16:
    "list | Every other method folds the key to small letters, but the prefix here is used as it comes, so `Cart:` finds nothing. | That one is a plain bug, and this is the time to fix it. Fold the prefix too. An empty prefix still means everything.",
  19:
    "put | The second try on EBUSY has vanished from the draft. Was it ever needed? | Daily, and it is not enough. Go to five tries in all for that code. Any other failure is final at once.",
  23:
    "update | With await, the waiting line for each key looks like something we could delete. | No. Two updates of one key that start together must run one after the other, in the order of the calls, and a failed one must not hold up or fail the next.",
  27:
    "put | Storing undefined deletes the record, and the result is a count of characters. Could we refuse the first and drop the second? | The quota page uses the count, and the forms use the deletion, which gives 0. Both stay.",
  31:
    "list | The repair script cannot see our bookkeeping records, the ones that begin with an underscore. | Show them when the prefix itself starts with an underscore. Otherwise they remain hidden.",
  35:
    "get | We tried the stricter handling of unreadable text in staging, and one bad record took out a whole page. | Then I take back what I said. Answer null as before, but leave the text where it is, so that someone can mend it.",
  39:
    "update | People are bound to pass an async function now, and we would store an empty object. | Wait for what the function returns, and store that. If it throws or rejects, nothing is written and the caller gets that error.",
  43:
    "put | Operations say that hammering a busy disk as often as we agreed makes its stalls longer. | Settle on three, then, counting the first. After that the caller gets the error.",
};
const CALLERS: Record<number, string> = {
  2: "openSession | Its callback gets two results, and a promise has room for one. The draft loses the second. | The login page needs both. Resolve with a pair, the session first.",
  6: "loadCarts | This would be shorter and quicker with Promise.all. | The disk has a single head, and the nightly job passes thousands of ids. Each read has to finish before the next starts.",
  10:
    "loadSession | Any failure to read is turned into null, so an outage looks like everybody signing out. | That hid a real outage once. Only ETIMEDOUT should count as having no session. Let the others reach the caller.",
  14:
    "addItem | Going past 99 is quietly cut down to 99. I would sooner have a RangeError. | The shop front counts on the quiet limit, so please leave it.",
  18:
    "clearCarts | The draft stops at the first cart that cannot be removed, whereas the old loop pressed on. | Pressing on is deliberate. Try all of them, and only then fail, with the earliest error.",
  22:
    "loadCarts | Ids with no cart are skipped, so positions in the result do not line up with the ids. | Two callers have been bitten by that. Put null in the gap.",
  26:
    "loadSession | At the very second of `expires` we still let the user in, but the gateway does not. | Follow the gateway. Once that second is reached, the session is over.",
  30:
    "openSession | Having used the pair in two places, I keep forgetting which half is which. | So do I. Make it an object after all, with the properties `session` and `replaced`.",
  34:
    "addItem | Taking the last thing out leaves an empty record behind for ever. | Have the record go when no line is left in it. The result is still the line's new quantity, so 0.",
  37:
    "loadSession | If tidying away an expired session fails, nobody hears of it. Should that reject as well? | No, that failure is harmless whatever its code. Wait for the attempt, and give null either way.",
  41:
    "loadCarts | The export job trips over the placeholders that we agreed on, as it lists the keys of every element. | Use an empty object for an absent cart instead. The positions still have to match.",
  44:
    "clearCarts | Might it return the ids that it removed, and not just how many? | It would be nice, but the admin page prints the number as it is. Not in this change.",
};

const REMARKS: ((name: string) => string)[] = [
  (n) =>
    `The draft mixes then and await in ${n}, and I had to read it twice to see the order. | Either style is fine by me. Whoever redoes this can choose, so long as the outcome is the same.`,
  (n) =>
    `Could ${n} record how long it takes? We have no figures for the slow end. | Timing belongs in the driver, where it would cover everything. That is a separate piece of work.`,
  (n) =>
    `I measured ${n} over ${int(2, 9)},000 calls, and the draft is about ${
      int(2, 8)
    }% slower than the old code. | That is lost in the time the disk takes. I would not make the code harder to read for it.`,
  (n) =>
    `While we are here, is ${n} the best name? It took me a while to find it. | Perhaps not, but a rename would touch every application. Names and the order of arguments stay as they are.`,
  (n) =>
    `Should ${n} take a signal, so that a closed page can cancel it? | The driver cannot stop once it has begun, so we would be promising something we cannot do. No.`,
  (n) =>
    `The draft wraps failures from ${n} in a new error class, with the original as the cause. | Handlers look at the code on the driver's error. Whatever we do pass on should be passed on as it came.`,
  (n) =>
    `There is a stray console.log in the draft of ${n}, which prints the whole key. | Well spotted. It was never in the main branch, so there is nothing to undo there.`,
  (n) =>
    `The stack trace from ${n} is much easier to follow in the draft, as it now shows who called. | Good, that was half the reason for doing this. I will mention it in the announcement.`,
  (n) =>
    `Would a small cache in front of ${n} be worth it? The same keys come up again and again. | Several processes share the disk, so it would go stale. We keep asking the driver each time.`,
  (n) =>
    `The types around ${n} are looser than they could be, and a schema would catch more. | Tighter types are welcome but optional. I do not want new checks at run time as part of this move.`,
  (n) =>
    `The build failed once in ${
      int(20, 60)
    } runs on the draft's test of ${n}. Is there a race? | That was the test sharing a folder with its neighbour. It says nothing about the code under review.`,
];
const ASIDES = [
  "I compared the draft with the main branch side by side, and I see the same as you do.",
  "I have no strong view here, but I would like it settled before anyone starts on this again.",
  "We touched on this at the planning meeting, and did not reach a conclusion there.",
  "The history does not help, as this part arrived with the first import and has barely changed.",
  "I asked the application teams in their channel, and have passed their replies to the maintainer.",
  "Whichever way it goes, it is worth having the answer written down in this thread.",
  "I only know this code from being on call, so I will defer to those who work on it.",
];

function review(folder: string, names: string[], rulings: Record<number, string>): [string, string][] {
  const remarks = shuffle(names.flatMap((name) => REMARKS.map((remark) => `${name} | ${remark(`\`${name}\``)}`)));
  const threads = Array.from({ length: 48 }, (_, index) => {
    const [name, comment, ruling] = (rulings[index] ?? remarks.pop()!).split(" | ");
    const [first, second, third] = shuffle([1, 2, 3, 4, 5]);
    const asides = shuffle(ASIDES);
    return `## Thread ${index + 1}, on ${name} (${pick(["resolved", "closed"])})\n\n` +
      `**reviewer-${first}:** ${comment}\n\n**reviewer-${second}:** ${asides[0]}\n\n` +
      `**reviewer-${third}:** ${asides[1]}\n\n**maintainer:** ${ruling}\n`;
  });
  return [1, 2, 3].map((n) => [
    `coding/callback-store/workspace/reviews/${folder}-${n}.md`,
    `# Review of the draft: ${folder}, page ${n}\n\n${threads.splice(0, 16).join("\n")}`,
  ]);
}

const pages = [
  ...review("store", ["get", "put", "remove", "list", "update"], STORE),
  ...review("callers", ["openSession", "loadSession", "addItem", "loadCarts", "clearCarts"], CALLERS),
];

export const files = (): Record<string, string> => Object.fromEntries(pages);
