/** Tickets and decision records for the feature-flags task. The entries that decide its checks are placed by hand. */
import { dice } from "./seeded.ts";

const { int, pick, shuffle } = dice("feature-flags");
const DOCS = "coding/feature-flags/workspace/docs";

/** A title, the request and the outcome, by the ticket's place in the queue. */
const TARGETING: Record<number, string> = {
  1: "One rule for each plan is tedious | We have five copies of a rule that differ only in the plan. | Agreed. With `oneOf`, the condition's value is a list, and the attribute has to equal one of its members.",
  4: "Everyone but a few | Legal wants a feature everywhere except in two markets. | Let's add `noneOf`, the opposite of `oneOf`. Someone who lacks the attribute is in none of the list, so they match.",
  8: "Our own company first | Can we aim at all addresses in one mail domain? | Yes, as `endsWith`. People type their addresses any old way, so it ignores capitals on both sides. Only text can match.",
  11:
    "A typo took the page down | Somebody saved `eqals` as an operator, and every evaluation threw. | One bad condition must not do that. An operator that we do not know simply fails to match.",
  15:
    "Bigger customers only | We want to offer this from ten seats upwards. | Accepted under the name `atLeast`, for numbers. Ten seats itself qualifies.",
  18:
    "Patterns, please | A `regex` operator would cover all of our odd cases at once. | Declined, since one slow pattern would stall every request. It stays unknown to the evaluator.",
  22:
    "German users are missing out | The phone app sends `de`, and our rule says `DE`. | For the attribute `country`, and no other, capitals make no difference to `equals` or to either of the list operators.",
  26:
    "Old apps crash on the new screen | We need 2.9 and later, but as text 2.10 comes before 2.9. | That will be `versionAtLeast`. Split both strings at the dots and compare the parts as numbers, from the left. A part that is absent counts as zero, and the same version qualifies.",
  30:
    "People are in several groups | Our `groups` attribute is a list, and nothing ever matches it. | When the user's side is a list, one fitting member is enough. The exception is `noneOf`, where no member may be among the excluded ones, so an empty list passes.",
  35:
    "Feature shown in a barred market | Visitors whose location we could not tell got past the exclusion. | We chose wrongly there. From now on, an attribute that is absent or null matches nothing, whatever the operator. Zero, false and empty text are real values.",
  39:
    'Seat counts from the CRM | The import gives us seats as text, such as "12", and those accounts are passed over. | The threshold operator should take a string of digits as that number. Any other text fails, even empty text. Equality stays strict about types.',
  43:
    "Testers are locked out | Their builds call themselves 3.1.0-beta.2, and miss a rule that asks for 3.1. | Disregard the hyphen and all that follows it in the user's version, so that a beta counts as its release.",
};

const PAGES = ["flag list", "history page", "rule editor", "usage chart", "approvals inbox", "archive"];
const REQUESTS: ((page: string) => string)[] = [
  (p) =>
    `Search in the ${p} | Typing a name in capitals finds nothing, although the flag is there. | The search box now ignores case. That is the dashboard's own filter, and has no bearing on who gets a flag.`,
  (p) =>
    `The ${p} is slow | With about ${int(3, 9)}00 flags it takes ${
      int(5, 20)
    } seconds to appear. | It fetched each owner separately. They now come in one request, and long lists are split into pages.`,
  (p) =>
    `Export from the ${p} | Our auditors would like this as a spreadsheet every quarter. | There is now a download button. A value that is missing comes out as an empty cell, and lists are joined by commas.`,
  (p) =>
    `Wrong times in the ${p} | A change that we made at noon is shown ${
      int(2, 8)
    } hours out. | The page showed UTC without saying so. It now uses the browser's zone, and gives the stored time on hover.`,
  (p) =>
    `Contractors cannot open the ${p} | They can sign in, but then they get a blank screen. | It needs at least the viewer role, which their group lacked. The page now says so and names an administrator.`,
  (p) =>
    `Links to the ${p} lose the filter | I sent a colleague my view, and they saw everything. | Filters are now kept in the address. Old bookmarks still work, and open with nothing filtered.`,
  (p) =>
    `The ${p} on a phone | On call, we often have nothing else, and the buttons are off the screen. | Declined for this year, as the layout needs a rewrite. The emergency switch has a small page of its own.`,
  (p) =>
    `Keyboard use in the ${p} | Focus jumps back to the top after every save, which a screen reader makes painful. | Fixed. Focus stays where it was, and the result of the save is announced.`,
];
const TRIAGE = [
  "I could reproduce this in the staging project, so it is not peculiar to their account.",
  "Two other teams have asked about much the same thing in the chat channel this month.",
  "They have a workaround for now, but it has to be repeated by hand after every change.",
  "I looked through the help pages and found nothing that covers it, so I am passing it on.",
  "This came up again at their quarterly review, and they would like an answer either way.",
  "We went through it on a call, and I have confirmed that their client is up to date.",
];

function ticket(index: number, story: string): string {
  const [title, request, outcome] = story.split(" | ");
  return `## FF-${200 + index * 3}: ${title}\n\n**${pick(["mobile", "web", "billing", "sales-ops", "growth"])}:** ` +
    `${request}\n\n**support:** ${shuffle(TRIAGE).slice(0, 3).join(" ")}\n\n**maintainer:** ${outcome}\n`;
}

/** A title, the context, the decision and the status, by the record's number. */
const ROLLOUTS: Record<number, string> = {
  2: "Gradual release | Turning a feature on for everyone at once has hurt us twice. | A rule may have a `percent`. A user who meets its conditions gets its value only if their bucket is below that share of all the buckets. Without `percent` a rule applies as before.",
  5: "Stable buckets | A random draw would change on every page load. | Join the flag's key, a colon and the user's `id`, in that order, and pass the text to `hash` from src/hash.js. The remainder after dividing by 100 is the bucket.",
  9: "Those who miss out | It was unclear what a user outside the share should see. | Evaluation ends there, and they get the flag's fallback.",
  13:
    "Reshuffling | A second trial of a flag reached the same people as the first. | A flag may have a `salt`. Where it does, that stands in for the key in the text that is hashed.",
  17:
    "Finer steps | One in a hundred is too many for a risky change. | There are to be 10,000 buckets, numbered from 0, in place of a hundred. `percent` may have two decimals, so 0.25 admits buckets 0 to 24.",
  20:
    "Another hash | A vendor's library uses MurmurHash, with the user first and the flag second. | Adopt both, so that results can be compared. | Rejected, as it would move every user",
  24:
    "Visitors | People who have not signed in lack an `id`. | Their `deviceId` is used when the id is absent or null. An id of 0 is a real id. With neither, a user is outside any share short of the full 100.",
  28:
    "Layered rules | A small trial at the top of a flag hid the established rule beneath it. | This replaces record 9. Being outside the share is like failing a condition: the next rule gets its chance.",
  32:
    "Eating our own cooking | Colleagues could not see what they had just shipped. | Anyone with `staff: true` is inside every share, with or without an identity. They still have to meet the rule's conditions.",
  35:
    "Whole accounts | Teammates are confused when their screens differ. | Hash `accountId` in preference to any other identity. | Withdrawn, since large accounts would skew trials",
  38:
    "A real stop | A broken feature was turned down to nothing, yet colleagues still hit it. | A share of 0 admits nobody at all. This narrows record 32, which holds for any other share.",
};

const SYSTEMS = ["dashboard", "sync service", "audit store", "usage collector"];
const POLICIES: ((system: string) => string)[] = [
  (s) =>
    `Deploying the ${s} | A bad build reached all of its hosts within a minute. | New builds go to ${
      int(5, 20)
    } percent of hosts for an hour first. This concerns our servers, and not the users of a flag.`,
  (s) =>
    `Backups of the ${s} | Nobody had tried a restore since it was set up. | Nightly copies go to a storage bucket in a second region, are kept for ${
      int(20, 90)
    } days, and are restored on trial each month.`,
  (s) =>
    `Identities in the ${s} | Its debug output held raw user ids. | Ids are masked before they are written out, with a secret that changes weekly. Evaluation never sees the masked form.`,
  (s) =>
    `Rewriting the ${s} | Few of us know its framework well. | Move it to the stack that the other services use, over ${
      int(2, 4)
    } quarters. | Rejected, as the gain is too small`,
  (s) =>
    `Paging for the ${s} | Single failed requests were waking people at night. | Page only when failures last ${
      int(5, 15)
    } minutes. Anything shorter becomes a ticket for the next working day.`,
  (s) =>
    `Staff access to the ${s} | Every employee could change its production settings. | Changes need a role that is granted for ${
      int(2, 8)
    } hours at a time. Reading stays open to all.`,
  (s) =>
    `Tracing the ${s} | Keeping every trace costs more than running the service. | Keep one in ${
      int(2, 9)
    }00 at random, and all of those that end in an error. The choice need not be repeatable.`,
];
const DISCUSSION = [
  "Doing nothing was considered, but the question has now come up in three planning meetings.",
  "A setting for each team was suggested, and dropped because support would have to explain every combination.",
  "The mobile team asked for time to comment, and came back with no objection.",
  "Operations asked that the runbook be brought up to date in the same week as any change.",
  "The work was put at a few days, most of it in tests and in telling the teams concerned.",
  "One reviewer would have preferred to wait for more data, but did not wish to block the discussion.",
  "Security read the draft, and saw nothing in it that needs a separate review.",
];

function record(number: number, story: string): string {
  const [title, context, decision, status = "Accepted"] = story.split(" | ");
  return `## Record ${number}: ${title}\n\nContext: ${context} ${shuffle(DISCUSSION).slice(0, 4).join(" ")}\n\n` +
    `Proposal: ${decision}\n\nStatus: ${status}.\n`;
}

const requests = shuffle(PAGES.flatMap((page) => REQUESTS.map((request) => request(page))));
const policies = shuffle(SYSTEMS.flatMap((system) => POLICIES.map((policy) => policy(system))));
const tickets = Array.from({ length: 45 }, (_, index) => ticket(index, TARGETING[index] ?? requests.pop()!));
const records = Array.from({ length: 39 }, (_, index) => record(index + 1, ROLLOUTS[index + 1] ?? policies.pop()!));
const pages = [1, 2, 3].flatMap((n) => [
  [`${DOCS}/tickets-${n}.md`, `# Closed tickets, part ${n}\n\n${tickets.splice(0, 15).join("\n")}`],
  [`${DOCS}/decisions-${n}.md`, `# Decision records, part ${n}\n\n${records.splice(0, 13).join("\n")}`],
]);

export const files = (): Record<string, string> => Object.fromEntries(pages);
