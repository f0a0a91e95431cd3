/** The incident threads of the lru-cache task. Only those in WEEKS call for a change to the cache. */
import { dice } from "./seeded.ts";

/** "Title | report | finding | the maintainer's last word", in which @ is a service and # a number. */
type Thread = string;

const WEEKS: Record<string, Thread[]> = {
  "week-11": [
    "Cold entries outlive hot ones | @ keeps rows that nobody has asked for since the morning. | Its health check calls `has` on them every # seconds. | Asking whether something is there is not using it. That must leave the order alone, as `peek` does.",
    "Fresh write gone at once | @ rewrote a row and lost it on the very next insert. | The key was old, and it kept its place in the queue. | Writing over a key counts as a use, just like reading it. It should go to the front.",
    "Blank answers never hit | @ asks the database for the same blank fields # times a minute. | It stores the empty string for them, and is told that there is nothing. | That is a value like any other. Reading it is a hit, and a use.",
  ],
  "week-14": [
    "Token served at its deadline | @ handed out a token in the very millisecond that it ran out. | It was written at 5000 with a life of 1000, and read at 6000. | By then it is dead. The last good moment in that example is 5999.",
    "Popular rows never refresh | @ showed a row from # hours ago, but only for its busiest key. | Each read seems to buy the row another full life. | That was never meant. Reading changes the order and nothing else about an entry.",
    "Zero is ignored | @ passes `ttlMs: 0` to `set` and gets the cache's default life. | Their team thought that it meant for ever. | It should not fall back to the default. Let us take zero to mean that the entry never expires.",
  ],
  "week-15": [
    "Renewed lease ran out early | @ rewrote a lease, and it vanished # ms later. | The new value inherited the deadline of the one it replaced. | Each write starts a new life from that moment: the one passed with that write, or else the cache's default. Nothing is inherited.",
    "Debug page shows the dead | The admin page of @ lists rows that a read then misses. | It uses `keys`, `has` and `peek`, and none of them looks at the clock. | All three must act as if an expired entry were not there. They may as well remove it when they meet it.",
    'Wrong count of purges | @ reports more rows purged by hand than were live. | `delete` says true for rows that had run out already. | Such a row should still be removed, but the answer is false, and the listener is told "expired", not "deleted".',
  ],
  "week-16": [
    "Private pages kept for ever | @ passes on max-age from upstream, and on the trial build a zero there pinned a private page. | That follows from what we agreed two weeks ago. | I take it back. A life of zero or less passed to `set` means do not keep this: nothing is stored, and it returns false. For ever is spelt `ttlMs: null`, which beats the default.",
    "Looking fires the listener | On the trial build, opening the admin page of @ sent # eviction events. | That is the tidying up that we allowed last week. | Then it is no longer allowed. The three calls that only look hide the dead but remove nothing, so those still count in `bytes`. A `get` does remove one, as it does today.",
    'Old page after a no-store write | On the trial build @ wrote a key with a life of zero, and then read the previous value. | The write was turned away, so the old entry just sat there. | The caller has told us that it is out of date. Remove it, giving the listener the reason "rejected", whether it had expired or not.',
  ],
  "week-20": [
    "Far over the limit in Japan | @ uses nearly three times its allowance in the Tokyo region. | We charge by string length, and their text is not ASCII. | Charge what it takes in UTF-8, so an emoji is four bytes. Keys count too, in the same way; today they are free.",
    "Shrinks to nothing | After # hours @ holds a handful of rows and claims to be full. | It rewrites one counter all day, and `bytes` climbs with each write. | The old value's charge has to be given back before we see whether the new one fits. A successful overwrite is no eviction, even of an expired value: the listener hears nothing about that key.",
    "Tiny rows, big heap | @ stores millions of one-letter flags and ran out of memory. | The bookkeeping for a row outweighs the row. | Add a flat 16 bytes to the charge for every entry.",
  ],
  "week-21": [
    "Over the limit after one big row | `bytes` in @ stayed above `maxBytes` for # minutes. | A big row came in, and only one small one left. | Go on evicting, least recently used first, until it fits. Being exactly at the limit is fitting; today even that costs a row.",
    "One export emptied everything | On the trial build @ tried to store a report larger than the whole cache, and lost all else. | We made room for something that could never fit. | If an entry's charge alone is above the limit, `set` returns false and evicts nothing. Whatever was under that key can stay.",
    "Heap still above the estimate | With last week's flat charge, @ is still over what it reports. | Heap snapshots put the true bookkeeping at half as much again as we charge. | Then raise the flat charge by half, to match the snapshots.",
  ],
  "week-22": [
    'Live rows evicted while dead ones stay | @ lost live rows when # of those it held had expired. | The dead ones had been used more recently. | When a write needs room, and only then, first remove every expired entry, even if fewer would do: least recently used first, each as "expired". Live ones go after that, if they still must.',
    "Outdated report served | On the trial build a report in @ grew too large to store, and readers got the previous one. | Last week we said that it could stay. | That was a mistake. Treat the old entry as we do when a write with a life of zero is turned away, with the same reason. Other keys are still not touched.",
    "Bookkeeping on the new runtime | A trial of @ on the next runtime suggests a flat charge of 32. | It was a debug build. A release build matches what we settled on last week. | Then this changes nothing, and the earlier decision stands.",
    "Full straight after a flush | @ called `clear` and then could hardly store anything. | The rows were gone but the total was not. | It has to go back to zero. The listener stays silent on a flush, as now, and the hit and miss counts carry on.",
  ],
};

const SERVICES = ["checkout", "search", "profile", "pricing", "catalogue", "sessions", "geocoder", "inbox", "billing"];
const OTHERS: Thread[] = [
  "Hit rate fell after a deploy | @ missed on almost every read for # minutes after the rollout. | All pods restarted together, and each began empty. | An empty cache misses. They will roll out one pod at a time.",
  "Two answers for one key | Customers of @ saw a value flip back and forth on reload. | Each pod has its own cache, and they had been filled # seconds apart. | We promise nothing across processes. Sticky routing has settled it.",
  "Rows expire far too soon | Entries in @ are gone almost as soon as they are written. | Their config gives # and means seconds, where we take milliseconds. | The unit is in the option's name. They have multiplied by a thousand.",
  "Memory alarm overnight | @ grew by # MB an hour until it was restarted. | Their eviction listener appends each key to an array that nothing empties. | That memory is theirs, not ours. The array is now a counter.",
  "Nothing ever hits | The new endpoint of @ has had no hit since it was launched. | The request id is part of the key, so no key is asked for twice. | They have taken it out of the key, and the graph looks healthy.",
  "Everything expired at once | @ lost all its rows in one moment and flooded the database. | The host's clock jumped ahead # minutes, and they pass the wall clock as `now`. | We believe the clock that we are given. They now pass a monotonic one.",
  "Wrong customer's language | A few pages from @ came back in the wrong language. | The key has the page's id but not the locale, so two pages share it. | The last write won, as it should. Their keys now carry the locale.",
  "Same row stored twice | The key list of @ shows pairs that differ only in capitals. | One caller lowers the case of addresses and the other does not. | Keys are compared exactly, and other teams rely on that. They will normalise their own.",
  "Stampede on a miss | When one hot row ran out, @ sent # identical queries. | All those requests missed before the first had its answer. | Sharing a load belongs in the caller. They have wrapped theirs in a shared promise.",
  "Dashboard shows no traffic | The cache panels for @ were flat for # minutes, though users were fine. | The scraper's certificate had run out, so nothing was collected. | Our counters were right throughout. The certificate now renews itself.",
  "Slow writes at peak | The slowest requests of @ took # ms longer around the call to `set`. | The profile puts the time in their listener, which writes a log line to disk. | Listeners run at once, and will go on doing so. They have buffered the log.",
  "Evictions all day | @ evicts # rows a second and wonders whether the order is broken. | A crawler is walking through every id once, so there is nothing worth keeping. | No order helps with that. Crawler traffic now goes round the cache.",
  "Limit seems to be doubled | @ holds about twice the memory that its config allows. | Two modules each build a cache from that config. | The limit is for one instance. They now share one.",
  "Deleted row came back | @ deleted a key, and # ms later it was readable again. | A slow request that began before the delete wrote its old answer afterwards. | We saw a delete and then a write, and did both. They now compare versions first.",
  "Parse errors on hits | @ threw on # reads after a release, all of them hits. | A new module stores another format under the same keys as the old one. | We gave back the very text that was stored. Each format has its own prefix now.",
  "Misses counted for a feature that is off | @ shows steady misses for a feature that was switched off. | The flag guards the write, but the read in front of it still runs. | Those are real misses, and we count them. The flag now guards both.",
  "Cache empty on every request | @ never has more than one row in its cache. | The cache is built inside the request handler, so each request gets a new one. | It has been moved up to the module, and fills as expected.",
  "Stale after a bulk import | @ showed old rows for # minutes after the nightly import. | The import writes straight to the database and tells nobody. | Those rows were within their life. The import now ends by deleting the keys that it touched.",
  "Limit a thousand times too small | @ keeps only a few rows since its config was tidied. | The value was written in kilobytes, and the option is `maxBytes`. | We kept to the limit that we were given. The config is corrected.",
  "Error page served from memory | @ went on showing an upstream outage for # minutes after it ended. | They store the response body without looking at its status. | We do not look inside values. They now store only successes.",
  "Counts drop to zero at night | The hit count of @ falls off a cliff at the same hour each night. | Their workers are recycled then, and the panel plots the raw counter. | Counters live as long as the process. The panel now plots a rate.",
  "Tests pass alone and fail together | The suite of @ has failed # times this month, never in the same place. | The tests share one cache and leave rows in it for each other. | Each test now builds its own, with a fake clock.",
];
const IMPACTS = [
  "The on-call was paged twice; no data was lost.",
  "Support has # tickets that look related.",
  "Seen in one region first, and in the others by the afternoon.",
  "A restart hid it for a while, so it was first closed as a blip.",
  "It shows in staging too, given # minutes of replayed traffic.",
  "The error budget for the month is down by # per cent.",
];
const CLOSINGS = [
  "Thanks. I have put that in our write-up.",
  "Understood, and passed on to the team.",
  "That fits what we saw in the traces.",
  "Noted in the runbook for the next on-call.",
];

export function files(): Record<string, string> {
  const { int, pick, shuffle } = dice("lru-cache");
  let id = 4100;
  return Object.fromEntries(
    Object.entries(WEEKS).map(([week, decisive]) => {
      const threads = shuffle(OTHERS).slice(0, 16);
      const gap = Math.floor(threads.length / decisive.length);
      decisive.forEach((thread, at) => threads.splice(at * (gap + 1) + int(0, gap), 0, thread));
      const texts = threads.map((thread) => {
        const [title, report = "", finding = "", verdict] = thread.split(" | ");
        const service = pick(SERVICES);
        const fill = (text: string) => text.replace("@", `\`${service}\``).replace("#", `${int(12, 60)}`);
        return [
          `## INC-${id += int(1, 6)}: ${title}\n`,
          `- **${service}-oncall:** ${fill(report)} ${fill(pick(IMPACTS))}`,
          `- **sre-${int(1, 5)}:** ${fill(finding)}`,
          `- **maintainer:** ${verdict}`,
          `- **${service}-oncall:** ${pick(CLOSINGS)}\n`,
        ].join("\n");
      });
      const head = `# Cache incidents, ${
        week.replace("-", " ")
      }\n\nOldest first. Some were seen on a trial build that was never merged.\n`;
      return [`coding/lru-cache/workspace/incidents/${week}.md`, [head, ...texts].join("\n")];
    }),
  );
}
