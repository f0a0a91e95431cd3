/** Docker looks for a name such as `python:3.12` on Docker Hub. Podman does so only if it is set up to. */

const DOCKER_HUB = "docker.io";

/** The name as Docker understands it. One that has a registry stays as it is. */
export function fullImageName(name: string): string {
  if (!name.includes("/")) return `${DOCKER_HUB}/library/${name}`;
  const [first] = name.split("/");
  const hasRegistry = first === "localhost" || /[.:A-Z]/.test(first!);
  return hasRegistry ? name : `${DOCKER_HUB}/${name}`;
}

/** The short names that made a build fail, if that is what Podman's `complaint` is about. */
export function unresolvedNames(complaint: string, dockerfile: string): string[] {
  if (!/short-name/.test(complaint)) return [];
  const named = /short-name "([^"]+)"/.exec(complaint)?.[1];
  if (named) return [named];
  // A Podman that wants to ask the user names no image.
  const stages = [...dockerfile.matchAll(/^[ \t]*FROM\s+(?:--\S+\s+)*(\S+)(?:[ \t]+AS[ \t]+(\S+))?/gim)];
  const own = ["scratch", ...stages.map(([, , alias]) => alias?.toLowerCase())];
  return stages.map(([, name]) => name!)
    .filter((name) => !own.includes(name.toLowerCase()) && !name.includes("$") && fullImageName(name) !== name);
}
