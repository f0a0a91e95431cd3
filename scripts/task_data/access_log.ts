/** Release notes and incident write-ups for the access-log task. The entries that decide its checks are placed by hand. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("access-log");
const DOCS = "coding/access-log/workspace/docs";

const FORMAT_CHANGES: Record<string, string> = {
  "1.2": "Two requests in one second could not be told apart, so a line's timestamp may now carry exactly three " +
    "decimals, as in `2022-03-01T10:00:00.250Z`.",
  "1.5":
    "Listeners accept IPv6. Such a caller is written in square brackets, as in `[2001:db8::7]`. The brackets are " +
    "no part of the address, and tools should hand it on without them.",
  "1.8":
    "Slow requests are easier to spot: the time taken may be given in seconds, as in `2s` or `1.25s`, with up to " +
    "three decimals. A bare number means what it always did.",
  "1.11":
    "Plugins can append any number of `key=value` words after the upstream. Readers skip keys they do not know, " +
    "but a trailing word with no `=` still spoils the line. The first is `cache`: `HIT` means that the reply was " +
    "cached, while `MISS`, `STALE` and any other value mean that it was not.",
  "2.1": "Behind a load balancer the second column lists every hop, joined by commas with no spaces, each written as " +
    "a lone address would be. Take the rightmost as the caller.",
  "2.4": "Large bodies are abbreviated to a whole number followed by `k`, so `12k` stands for twelve thousand bytes.",
  "2.6":
    "When a request is retried, all the pools that were tried are recorded in order, as in `search>search-b`. The " +
    "one that answered, and so the one to report, comes last. Each name is one attempt, even when it repeats.",
  "2.9":
    "Correction to the notes for 2.1, which had the hops backwards: the real caller has always been the one that " +
    "opens the list. The others are our own balancers.",
  "2.12": "Preview: the next major version is to separate the columns with `|`. Tools may want to prepare for this.",
  "2.13":
    "Replies faster than the old resolution are timed in whole microseconds, as in `640us`. Tools round these to " +
    "the nearest millisecond, and a half goes up.",
  "3.0": "The separator previewed in 2.12 was dropped before release. No gateway ever wrote it, so it stays invalid.",
  "3.2": "Hosts in compact mode open each line with `@` and the whole seconds since 1970, in place of the date.",
  "3.4": "A caller that hangs up before any reply leaves `000` where the code would be. That is a valid line, which " +
    "our tools present as 499.",
  "3.7": "Billing found that an expired copy served from memory never reaches a pool. From now on, and for older " +
    "archives too, `STALE` is treated just as `HIT` is.",
  "3.9": "The `cart` pool is now called `basket`. So that history lines up, tools report the new name wherever they " +
    "meet exactly the old one. `cart-eu` is a different pool and keeps its name.",
  "3.12":
    "The abbreviation introduced in 2.4 was documented wrongly. The writer has always divided by 1024, so that is " +
    "what to multiply by.",
};

const PARTS = ["rate limiter", "health checker", "certificate loader", "admin API", "route compiler", "DNS resolver"]
  .concat("token validator", "metrics exporter", "plugin host", "config watcher", "quota service", "tracing agent")
  .concat("body scanner");
const CHANGES: ((part: string) => string)[] = [
  (p) => `The ${p} no longer holds its lock during a reload, which had stalled requests for ${int(20, 900)} ms.`,
  (p) => `The ${p}'s own debug log now prints durations in seconds. Lines for requests are not affected.`,
  (p) => `Fixed a leak of about ${int(2, 60)} KB in the ${p} each time a pool was removed and added again.`,
  (p) => `Timeouts for the ${p} may be written with a unit in the config file, as in \`${int(2, 30)}m\` for minutes.`,
  (p) => `The status page has a column for the ${p}, showing its last error and the time when that happened.`,
  (p) => `If the ${p} fails at start, the gateway tries it ${int(2, 6)} more times before it gives up and exits.`,
  (p) => `Changes to the ${p}'s settings go to the audit trail, a separate JSON file, with the operator's address.`,
  (p) => `Correction to the manual: the ${p} reads its settings once for each worker, and not once for each host.`,
  (p) => `An unknown key in the ${p}'s section of the config is now a warning, with the line number, not a crash.`,
  (p) => `The ${p} starts about ${int(10, 70)}% sooner on hosts with more than ${int(2, 9)}00 routes.`,
  (p) => `On shutdown the ${p} gets ${int(5, 45)} seconds to finish. Whatever it still has queued is then dropped.`,
  (p) => `The dry-run command checks the ${p} too, and exits with code ${int(2, 9)} if its settings are invalid.`,
  (p) => `Repeated warnings from the ${p} are folded into one line of the error log, followed by a count.`,
  (p) => `The ${p} keeps up to ${int(2, 16)}k items in memory. Hosts that set their own limit will see no change.`,
  (p) => `A race between the ${p} and a graceful restart could leave a socket open. It is now always closed.`,
];

function releases(major: number, changes: string[]): string {
  const notes = Array.from({ length: 17 }, (_, minor) => {
    const version = `${major}.${minor}`;
    const format = FORMAT_CHANGES[version];
    const items = shuffle([...changes.splice(0, format ? 3 : 4), ...format ? [format] : []]);
    return `## ${version}\n\n${items.map((item) => `- ${item}\n`).join("")}`;
  });
  return `# Gateway ${major}.x release notes\n\nOldest first.\n\n${notes.join("\n")}`;
}

/** What happened, and what followed, by the write-up's place in the year. */
const DAMAGE: Record<number, string> = {
  1: "The archive was restored by way of a Windows share, and the weekly report came out empty. Restored lines end in a carriage return. They will not be rewritten, so whatever reads them has to drop it.",
  3: "The shipper lost its place and sent part of a file again, so traffic appeared to double. Lines with the same `rid` word are one request: keep the earliest in the file, and discard the rest without complaint. Lines that have no `rid` are never merged, however alike they look.",
  6: "A new monitor polled so often that it hid a real rise in errors on the dashboards. Requests whose path is exactly `/healthz` are not traffic. Leave them out when loading a file, and do not count them as bad lines.",
  9: "A host lost power, and the file system padded the end of the open file with zero bytes. The next line was appended straight after the padding. It is intact once the NUL characters in front of it are taken off, and should be counted.",
  12:
    "The host edge-7 ran exactly one hour fast, which put its requests in the wrong billing period. Lines that carry `node=edge-7`, and whose time as written falls on 2024-05-14 UTC, need that hour taken off. Other days and other hosts were right.",
  15:
    "Rotation began to leave a banner at the top of each file, and the alarm for unreadable input went off all night. Whatever starts with `#` is a remark. It is neither a request nor a fault, though it has a line number like any other.",
  18:
    "Mirrored requests, marked `shadow=1`, were sent to a pool that was too small for them. It was proposed that reports leave these out. Capacity planning objected, and the proposal was turned down: they count like any request.",
  20:
    "A full buffer made the writer cut long lines short and finish them with three dots. Some of these still look well formed, since the cut fell in a trailing word. None can be trusted: a line that ends in `...` is a bad line.",
  24:
    "While the shipper was down, hosts fell back to syslog, which puts a priority and a host name, as in `<134>edge-3: `, before each line. The number and the name vary. What follows the colon and its space is an ordinary line, and must be read as one.",
  27:
    "An audit found that the totals for long downloads were too low. A request can be written early, and again when it is finished. This reverses February's choice among repeats. The copy furthest down the file is the one to keep, in the place where it stands.",
  31:
    "An outside party hammered the health endpoint for hours, and none of it showed in any report. The exclusion agreed in March was too wide. It now holds only for our own monitors, whose addresses begin with `10.`, and anyone else's requests there are traffic.",
};

const POOLS = ["orders", "search", "accounts", "media", "invoices", "catalogue"];
const FAULTS: ((pool: string) => string)[] = [
  (p) =>
    `The certificate for ${p} expired, because its renewal job had been paused during a move. Expiry is now checked daily, with a warning ${
      int(10, 30)
    } days ahead. The failed requests were recorded correctly.`,
  (p) =>
    `A deploy of ${p} halved its connection limit, and requests queued at the gateway until they timed out. The limit is back. The long durations in that window are real, so reports should show them as they are.`,
  (p) =>
    `A partner's client retried every refused call to ${p} at once, and so kept itself over its quota. The partner has added a back-off. Those lines look like repeats, but each was a request of its own.`,
  (p) =>
    `The disk on a host of ${p} filled up with the service's own debug output, and writes began to fail. That output is now capped at ${
      int(2, 20)
    } GB. It is in another format and never enters the gateway's archive.`,
  (p) =>
    `A stale DNS record sent part of the traffic for ${p} to a machine that had been retired. Records now live for ${
      int(20, 90)
    } seconds, and retiring a machine waits until its connections have drained.`,
  (p) =>
    `A route for ${p} was pasted with a trailing space, so it matched nothing and callers got the fallback page. The route compiler now trims its input, and a change to the routes needs a second reviewer.`,
  (p) =>
    `The dashboard for ${p} was saved in local time, and the team chased a peak that seemed an hour late. All dashboards are pinned to UTC. The clocks and the stored data were right, and need no correction.`,
  (p) =>
    `An index was dropped from the database behind ${p}, and its list pages became ${
      int(4, 30)
    } times slower. The index was rebuilt. Schema changes are now tried against a copy of real traffic before they ship.`,
];
const FOUND = ["an alert on the error rate", "a ticket from support", "the morning review of the dashboards"]
  .concat("a question from billing", "a routine check by the platform team", "a message from a partner");
const RESPONSES = [
  "On-call first suspected the latest gateway release and rolled one host back, which changed nothing.",
  "The runbook pointed to a dashboard that no longer exists, so the first comparison was done by hand.",
  "The first page went to a rota that had been renamed, and was only picked up when it escalated.",
  "Comparing a sample of lines from two regions narrowed the search quickly, and is worth doing sooner next time.",
  "Deploys were paused while the cause was unknown, and were resumed once the owners had confirmed it.",
  "Two teams looked into it separately for a while, until support joined the threads together.",
  "The problem could not be reproduced in staging, whose hosts see too little traffic.",
  "A handover fell in the middle, and the notes in the channel were good enough to carry on from.",
];

function incident(index: number, story: string): string {
  const date = new Date(Date.UTC(2024, 0, 4 + 11 * index)).toISOString().slice(0, 10);
  return `## Write-up of ${date}\n\nSeverity ${int(2, 4)}. It came to light through ${pick(FOUND)}, and took ` +
    `${int(25, 240)} minutes to explain. ${shuffle(RESPONSES).slice(0, 3).join(" ")}\n\n${story}\n`;
}

const changes = shuffle(PARTS.flatMap((part) => CHANGES.map((change) => change(part))));
const faults = shuffle(POOLS.flatMap((pool) => FAULTS.map((fault) => fault(pool))));
const incidents = Array.from({ length: 39 }, (_, index) => incident(index, DAMAGE[index] ?? faults.pop()!));
const pages = [1, 2, 3].flatMap((n) => [
  [`${DOCS}/releases/${n}.x.md`, releases(n, changes)],
  [`${DOCS}/incidents/part-${n}.md`, `# Incidents, part ${n}\n\n${incidents.splice(0, 13).join("\n")}`],
]);

export const files = (): Record<string, string> => Object.fromEntries(pages);
