/** An Exercism exercise, as in its track's repository or in Aider's polyglot benchmark. */
import { extname, join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../input/errors.ts";
import { decodeText } from "../../input/files.ts";
import { checked, parseJson } from "../../input/json.ts";
import { DEFAULT_LIMITS } from "../../sandbox/environment.ts";
import { type Files, filesOf } from "../../sandbox/files.ts";
import type { Task, TaskFolder } from "../task.ts";
import { TRACKS } from "./exercism_tracks.ts";
import { commandCheck, importedTask } from "./imported.ts";
import type { Exercise } from "./tracks/track.ts";

const paths = z.array(z.string());
const shape = z.object({
  files: z.object({
    solution: paths.min(1),
    test: paths.min(1),
    example: paths.optional(),
    exemplar: paths.optional(),
    editor: paths.optional(),
    invalidator: paths.optional(),
  }),
});

const BUILD_FILES = /^(Cargo\.toml|CMakeLists\.txt)$/;
/** As in Aider's benchmark. */
const SECONDS = 180;

export function exercismTask({ name, folder, files }: TaskFolder): Task {
  const read = (path: string): string => {
    if (!files.has(path)) throw new UsageError(`${join(folder, path)}: is missing from the exercise`);
    return decodeText(files.get(path)!.bytes, join(folder, path)).replaceAll("\r\n", "\n");
  };
  const place = join(folder, ".meta/config.json");
  const listed = checked<z.output<typeof shape>>(parseJson(read(".meta/config.json"), place), { shape, place }).files;
  const track = TRACKS[extname(listed.test[0]!).toLowerCase()];
  if (!track) {
    const known = Object.values(TRACKS).map(({ language }) => language).join(", ");
    throw new UsageError(
      `${place}: exercises with tests like ${listed.test[0]} are not supported. These are: ${known}`,
    );
  }
  const editable = listed.solution.filter((path) => !BUILD_FILES.test(path));
  const exercise: Exercise = {
    slug: name,
    files,
    read,
    editable,
    tests: listed.test,
    examples: listed.example ?? listed.exemplar ?? [],
  };
  const tests = [...new Set(track.testNames(exercise))];
  if (tests.length === 0) {
    throw new UsageError(`${join(folder, listed.test[0]!)}: holds no tests that can be named. Add --skip ${name}`);
  }

  // The answers are in the folders that start with a dot.
  const shown: Files = new Map(
    [...files].filter(([path]) => !/^\.(meta|docs|approaches|articles|exercism)\//.test(path)),
  );
  const docs = ["introduction", "instructions", "instructions.append"].map((part) => `.docs/${part}.md`);
  const prompt = docs.filter((path) => files.has(path) || path === docs[1]).map((path) => read(path).trim());
  const ask =
    `Solve this by editing ${editable.join(" and ")}. Keep the names that are there, since the tests use them. ` +
    "Use only the standard library.";
  const restore = [...listed.test, ...listed.editor ?? [], ...listed.invalidator ?? []];
  const { command, report, setup } = track.runner(exercise);
  return importedTask({
    name: `${track.language}/${name}`,
    tags: ["exercism", track.language],
    turns: [[...prompt, ask, ...track.note ? [track.note] : []].join("\n\n")],
    checks: [
      commandCheck({
        command,
        tests,
        restore,
        keep: editable,
        timeout: SECONDS,
        visible: true,
        ...report && { report },
      }),
    ],
    environment: {
      ...DEFAULT_LIMITS,
      env: track.env ?? {},
      mounts: [],
      needs: track.needs,
      setup,
      folder: Deno.realPathSync(folder),
    },
    workspace: shown,
    solution: filesOf(exercise.examples.length > 0 ? track.solution(exercise) : {}),
    hidden: new Map(),
  });
}
