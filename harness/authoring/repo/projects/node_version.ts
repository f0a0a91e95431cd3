/** Brings the Node that a project asks for, from the packages that npm has of each release. */
import { type Files, textAt } from "../../../sandbox/files.ts";
import { quoted } from "../../../sandbox/shell.ts";
import type { Manifest } from "./node_manifest.ts";

/** For a project that takes any recent Node. */
const NEWEST = 24;
const LTS_NAMES: Readonly<Record<string, string>> = {
  erbium: "12",
  fermium: "14",
  gallium: "16",
  hydrogen: "18",
  iron: "20",
  jod: "22",
  krypton: "24",
};

/** A range as npm writes it. Nothing if the project asks for none. */
export function wantedNode(manifest: Manifest, files: Files): string | undefined {
  const pins = [
    textAt(files, ".nvmrc"),
    textAt(files, ".node-version"),
    /^node(?:js)? +(\S+)/m.exec(textAt(files, ".tool-versions"))?.[1],
    manifest.volta?.node,
  ];
  const pinned = pins.map((pin) => pinnedVersion(pin ?? "")).find(Boolean);
  if (pinned) return pinned;
  const runtime = [manifest.devEngines?.runtime ?? []].flat().find(({ name }) => name === "node");
  const range = runtime?.version ?? manifest.engines?.node;
  if (typeof range === "string" && /\d/.test(range)) return upToNewest(range);
  // pnpm 11 does not start on Node 20.
  const pnpm = Number(/^pnpm@(\d+)/.exec(manifest.packageManager ?? "")?.[1]);
  return pnpm >= 11 ? String(NEWEST) : undefined;
}

function pinnedVersion(text: string): string | undefined {
  const word = text.replace(/#.*/g, "").trim().toLowerCase();
  if (/^(lts\b|node$|stable$|latest$)/.test(word)) return LTS_NAMES[word.replace("lts/", "")] ?? String(NEWEST);
  return /^v?(\d+(\.\d+){0,2})/.exec(word)?.[1];
}

/** So that a task does not move on to each new major version. */
function upToNewest(range: string): string {
  const choices = range.split("||").map((choice) => choice.trim());
  const known = choices.filter((choice) => Number(/\d+/.exec(choice)?.[0]) <= NEWEST);
  if (known.length === 0) return range;
  return known.map((choice) => /^>[^<]*$/.test(choice) ? `${choice} <${NEWEST + 1}` : choice).join(" || ");
}

/** Today's npm does not start on an old Node, so that gets an npm of its own. */
export function nodeInstall(range: string): string[] {
  const install = "npm install --prefix /deps/node --ignore-scripts --no-audit --no-fund";
  return [
    "node=node-linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')",
    `${install} "$node"@${quoted(range)}`,
    `major=$(/deps/node/node_modules/$node/bin/node -p 'parseInt(process.versions.node)')`,
    `if [ $major -lt 20 ]; then ${install} npm@$((major < 18 ? 8 : 10)); ` +
    "ln -s /deps/node/node_modules/.bin/np[mx] /deps/bin; fi",
    "ln -s /deps/node/node_modules/$node/bin/node /deps/bin && hash -r",
  ];
}
