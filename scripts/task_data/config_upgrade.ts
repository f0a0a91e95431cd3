/** The changelogs of the config-upgrade task. Only the entries in PAGES change what is stored. */
import { dice } from "./seeded.ts";

/** Each page's entries, oldest first. */
const PAGES: Record<string, string[]> = {
  "2.0": [
    '`fontSize` now lives at `editor.fontSize`. It used to hold CSS text such as "14px"; from here on it is the bare number of pixels.',
    'The `dark` switch gives way to a theme picker, kept in `ui.theme`. People who had it on get "dark", and people who had turned it off get "light".',
    "Autosave can be tuned more finely. `autosave` counted minutes, and its successor `save.intervalSeconds` counts what its name says. Zero still means never.",
    "Nobody will miss the tip of the day. Its setting, `tips`, is thrown away with it.",
  ],
  "3.0": [
    "The save timer was rebuilt on milliseconds, so `save.intervalSeconds` turns into `save.delayMs`, for the same length of time.",
    "The Open Recent menu no longer packs its paths into the one string `recent`, with semicolons between them. They go into an array, `files.recent`, in the same order and without any empty pieces. If none is left, the array is empty.",
    "Spelling is now always checked, so `spell.enabled` has no meaning and is taken out of the file.",
    "A profile whose save timer stood at zero was saving on every keystroke. Zero meant never, so such a profile gets `save.auto` set to false and no delay entry at all. Other profiles do not get that flag.",
  ],
  "3.1": [
    'Both built-in themes were redrawn and have new names in `ui.theme`: "light" is now "paper" and "dark" is now "midnight". Names of third-party themes are left as they are.',
    "The two proxy boxes are now one. `proxy.host` and `proxy.port` are joined, with a colon between, into `net.proxy`. Where no port was stored, 8080 is filled in. A port with no host, or with an empty one, is useless and leaves nothing behind.",
    "Open Recent could list a note several times. Only the first mention of a path is carried over now, and of what then remains, only the first eight.",
    "The beta's move of `editor.fontSize` to `text.size` broke too many plug-ins and was called off before release.",
  ],
  "3.2": [
    "People who write code in their notes hated the red underlines, and the spelling switch is back. Contrary to the 3.0 notes, it stays in the file, under its old name and with its old value.",
    'Pure black smeared on some panels. Those who come from the old dark theme now land on "slate" instead of the theme that 3.1 chose for them.',
    "The port that we assume for a proxy that has none was wrong all along: 2.x really dialled 3128, so that is what gets filled in.",
    "To fit the compact menu, the list of recently opened notes is cut to five paths, three fewer than before. Repeats still go first.",
  ],
  "4.0": [
    "Text is now measured as it is in print. `editor.fontSize` is succeeded by `editor.fontPoints`, at three points to four pixels, rounded to a whole number.",
    '`editor.wrap` keeps its name but holds a word now: "window" for what was true and "off" for what was false.',
    "The answer to the usage statistics question moves from `telemetry` to `privacy.usage`.",
    "Very long waits between saves have cost people work. A `save.delayMs` above five minutes is brought down to five minutes.",
  ],
  "4.1": [
    "Notes can be checked in several languages. `spell.language` and `spell.enabled` both give way to the array `spell.languages`, which holds the one language that was stored. If checking was switched off the array is empty, language or no language. If it was not, and no language was stored, there is no array.",
    "Whole points made text visibly jump after the upgrade. The converted size now goes to the nearest half point, and upwards when it is exactly between two.",
    "The sync page asks its question the other way round: `sync.wifiOnly` is out and `sync.allowMetered` is in, with everyone's choice meaning what it meant before.",
    "The new dictionaries are not found under tags like en_GB. Every underscore in a spelling language becomes a hyphen on the way in; letter case is not touched.",
  ],
  "4.2": [
    "On legal advice, everyone is asked about usage statistics afresh. The answer given in 3.x is discarded, and nothing is written in its place under either name.",
    'Those who had wrapping on and also have an `editor.rulerColumn` above zero expected lines to break there. Their wrap mode comes out as "ruler". The column itself stays as it is.',
    "Network drives could not keep up with the ceiling that 4.0 put on the wait between saves, so that ceiling is doubled.",
    'We tried retiring the "paper" theme in favour of "linen" in the nightly builds. The feedback was clear, and no release does this.',
  ],
};

const FEATURES = [
  ["the minimap", "view.minimap"],
  ["the outline pane", "view.outline"],
  ["the word counter", "status.words"],
  ["the tag browser", "tags.browser"],
  ["the backlinks pane", "links.back"],
  ["the calendar strip", "journal.strip"],
  ["the formula preview", "math.preview"],
  ["the emoji picker", "insert.emoji"],
  ["the table toolbar", "tables.toolbar"],
  ["the history slider", "history.slider"],
  ["the attachment tray", "attach.tray"],
  ["the breadcrumb bar", "view.breadcrumbs"],
  ["the task list", "tasks.panel"],
  ["the template gallery", "templates.gallery"],
  ["the graph view", "links.graph"],
  ["the reading timer", "status.reading"],
  ["the footnote popup", "notes.footnotes"],
  ["the web clipper", "clip.enabled"],
] as const;

/** In these, @ is a feature, $ its key and # a number. */
const NOTES = [
  "The checkbox for @ has moved to the Advanced page and has a clearer label. In the file it is still `$`.",
  "Changing `$` now takes effect at once. Before, @ ignored it until the next start, which made the option look broken.",
  "Opening @ in a notebook of more than #00 notes could freeze the window. The work is now done in small pieces in the background.",
  "Searching Preferences for the old menu wording now finds `$`, so help pages that describe @ lead to the right place again.",
  "Screen readers announced @ as an unnamed group. It has a proper name now, and focus returns to the note when it closes.",
  "A proposal to fold `$` into a general layout option was turned down, since too many people toggle @ from scripts.",
  "With `$` off, @ was still being built and then hidden. Skipping that saves about # ms on every start.",
  "Administrators can lock `$` by policy. The lock is kept by the operating system, and the person's own choice for @ is not overwritten.",
  "After a second monitor was unplugged, @ could be left off screen. It is now pulled back to the nearest edge.",
  "The manual claimed that `$` applies to one notebook. It has always applied to all of them, and the page about @ was corrected.",
  "In right-to-left layouts @ was drawn # pixels from where it took clicks. The two now agree at every zoom level.",
  "Plug-ins that watch `$` were told twice about each change. They now hear once, after @ has been redrawn.",
  "The temporary files of @ were renamed and moved to the system's cache folder. They are rebuilt on demand and were never part of the settings.",
  "Closing a note while @ was still loading leaked roughly # KB each time, which added up over a long day.",
  "The command palette has an entry that toggles @. It flips `$` just as the checkbox does, and can be given a shortcut.",
  "Resetting one page of Preferences also reset `$`, though @ belongs to another page. The button now keeps to its own page.",
];
const CODAS = [
  "",
  "",
  " Thanks to the beta group for the careful reports.",
  " The portable build gets this too.",
  " Support had been asked about this for months.",
  " This came out of the last usability round.",
  " First raised on the forum.",
];

export function files(): Record<string, string> {
  const { int, pick, shuffle } = dice("config-upgrade");
  const pool = shuffle(
    FEATURES.flatMap(([name, key]) => NOTES.map((note) => note.replace("@", name).replace("$", key))),
  );
  return Object.fromEntries(
    Object.entries(PAGES).map(([series, decisive]) => {
      const releases = decisive.map((entry, patch) => {
        const notes: string[] = [];
        while (notes.join("").length < 1600) notes.push(pool.pop()!.replace("#", `${int(12, 90)}`) + pick(CODAS));
        notes.splice(int(0, notes.length), 0, entry + pick(CODAS));
        return `## ${series}.${patch}\n\n${notes.map((note) => `- ${note}\n`).join("")}`;
      });
      const text = `# Quillpad ${series}\n\nOldest release first.\n\n${releases.join("\n")}`;
      return [`coding/config-upgrade/workspace/changelog/${series}.md`, text];
    }),
  );
}
