/** The languages whose exercises can be tested. */
import { cpp } from "./tracks/cpp.ts";
import { go } from "./tracks/go.ts";
import { java } from "./tracks/java.ts";
import { javascript } from "./tracks/javascript.ts";
import { python } from "./tracks/python.ts";
import { rust } from "./tracks/rust.ts";
import type { Track } from "./tracks/track.ts";

/** By the extension of the first test file. */
export const TRACKS: Readonly<Record<string, Track>> = {
  ".py": python,
  ".go": go,
  ".rs": rust,
  ".js": javascript,
  ".cpp": cpp,
  ".java": java,
};
