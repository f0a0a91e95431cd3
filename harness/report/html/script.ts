/**
 * The page's script is the source text of the functions in client/, so a checkout needs no build step. A file there
 * may therefore hold only types and exported functions, and must be listed here.
 */
import echarts from "echarts/dist/echarts.common.min.js" with { type: "text" };
import { literalPattern } from "../../text/literal_pattern.ts";
import * as address from "./address.ts";
import * as charts from "./client/charts.ts";
import * as dom from "./client/dom.ts";
import * as filters from "./client/filters.ts";
import * as find from "./client/find.ts";
import * as keyboard from "./client/keyboard.ts";
import * as matches from "./client/matches.ts";
import * as pair from "./client/pair.ts";
import * as places from "./client/places.ts";
import * as start from "./client/start.ts";
import * as store from "./client/store.ts";
import * as tables from "./client/tables.ts";
import * as viewer from "./client/viewer.ts";

const MODULES = [address, charts, dom, filters, find, keyboard, matches, pair, places, start, store, tables, viewer];

export function pageScript(): string {
  const functions = [literalPattern, ...MODULES.flatMap((module) => Object.values(module))].join("\n");
  // A browser hashes a script after it has changed its line ends.
  return `${echarts}\n;(() => {\n${functions}\n${start.start.name}();\n})();`.replaceAll("\r\n", "\n");
}
