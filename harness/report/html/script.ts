/**
 * A page's script is the source text of the functions in client/, so a checkout needs no build step. A file there
 * may therefore hold only types and exported functions, and must be listed here.
 */
import echarts from "echarts/dist/echarts.common.min.js" with { type: "text" };
import * as format from "../../text/format.ts";
import { literalPattern } from "../../text/literal_pattern.ts";
import { brief, cut } from "../../text/shorten.ts";
import { inert } from "../blocks.ts";
import * as address from "./address.ts";
import * as charts from "./client/charts.ts";
import * as conversation from "./client/conversations/conversation.ts";
import * as events from "./client/conversations/events.ts";
import * as list from "./client/conversations/list.ts";
import * as timeline from "./client/conversations/timeline.ts";
import * as transcript from "./client/conversations/transcript.ts";
import * as dom from "./client/dom.ts";
import * as episodes from "./client/episodes.ts";
import * as filters from "./client/filters.ts";
import * as find from "./client/find.ts";
import * as keyboard from "./client/keyboard.ts";
import * as matches from "./client/matches.ts";
import * as overview from "./client/overview.ts";
import * as pair from "./client/pair.ts";
import * as places from "./client/places.ts";
import * as start from "./client/start.ts";
import * as store from "./client/store.ts";
import * as tables from "./client/tables.ts";
import * as viewer from "./client/viewer.ts";

const SHARED = [
  { literalPattern },
  address,
  charts,
  dom,
  filters,
  find,
  overview,
  places,
  start,
  store,
  tables,
  viewer,
];

export function episodesScript(): string {
  return scriptFrom([episodes, keyboard, matches, pair], episodes.startEpisodes);
}

export function conversationsScript(): string {
  return scriptFrom(
    [{ brief, cut, inert }, format, conversation, events, list, timeline, transcript],
    list.startConversations,
  );
}

function scriptFrom(modules: readonly object[], first: () => void): string {
  const functions = [...SHARED, ...modules].flatMap((module) => Object.values(module)).join("\n");
  // A browser hashes a script after it has changed its line ends.
  return `${echarts}\n;(() => {\n${functions}\n${first.name}();\n})();`.replaceAll("\r\n", "\n");
}
