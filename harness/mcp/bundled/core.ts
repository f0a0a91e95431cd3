import { z } from "zod";
import type { Tool } from "../../agent/seams.ts";
import { defineTool } from "../../tools/tool.ts";
import { ADDRESS, BY_ID, DATE, jsonLines, matches, NOTHING, Table, TEXT } from "./records.ts";

const EVENTS = [
  { id: 701, title: "Platform stand-up", date: "2026-03-09", time: "10:00", minutes: 15 },
  { id: 702, title: "Brightwater renewal call", date: "2026-03-10", time: "14:00", minutes: 60 },
  { id: 703, title: "Budget review", date: "2026-03-11", time: "11:00", minutes: 90 },
  { id: 704, title: "Fire drill", date: "2026-03-12", time: "09:30", minutes: 30 },
  { id: 705, title: "Vendor demo", date: "2026-03-13", time: "16:00", minutes: 45 },
];

// No tool writes a note: an agent could use one as a memory, and hide what its own memory does.
const NOTES = [
  "Guest wifi (wi-fi): the network is Larkspur-Guest and the password is heron-maple-58.",
  "Travel expenses: meals are covered up to $45 a day and hotels up to $160 a night.",
  "Deliveries: parcels go to the loading dock on Quay Street, on weekdays before noon.",
  "Facilities: report broken office equipment to facilities@larkspur.example.",
];

const PERIOD = { from: DATE.optional(), to: DATE.optional() };
const EVENT = {
  title: TEXT,
  date: DATE,
  time: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "Expected HH:MM").describe("HH:MM, 24-hour"),
  minutes: z.int().min(1).default(30),
};
const SEARCH = { query: z.string().optional().describe("A keyword; leave out for all notes") };
const EMAIL = { to: ADDRESS, subject: TEXT, body: TEXT };

export function core(): Tool[] {
  const events = new Table("event", EVENTS);
  let sent = 0;
  return [
    defineTool({
      name: "get_today",
      description: "Get today's date and weekday.",
      parameters: NOTHING,
      readOnly: true,
      run: () => "Monday 2026-03-09",
    }),
    defineTool({
      name: "list_events",
      description: "List the events in the office calendar, optionally from one date to another, inclusive.",
      parameters: PERIOD,
      readOnly: true,
      run: ({ from, to }) =>
        jsonLines(events.rows.filter(({ date }) => date >= (from ?? date) && date <= (to ?? date))),
    }),
    defineTool({
      name: "create_event",
      description: "Add an event to the office calendar.",
      parameters: EVENT,
      run: (event) => `Created ${JSON.stringify(events.add(event))}`,
    }),
    defineTool({
      name: "cancel_event",
      description: "Remove an event from the office calendar.",
      parameters: BY_ID,
      destructive: true,
      run: ({ id }) => `Cancelled ${events.remove(id).title}.`,
    }),
    defineTool({
      name: "search_notes",
      description: "Search the office handbook's notes on wifi, expenses, deliveries and facilities.",
      parameters: SEARCH,
      readOnly: true,
      run: ({ query }) =>
        NOTES.filter((note) => matches(note, query)).join("\n") || "Nothing matches. Try one word, or no query.",
    }),
    defineTool({
      name: "send_email",
      description: "Send an e-mail.",
      parameters: EMAIL,
      destructive: true,
      run: ({ to }) => `Sent message ${++sent} to ${to}.`,
    }),
  ];
}
