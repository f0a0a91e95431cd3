/** The versions in a uv.lock or a poetry.lock, as constraints for pip. */
import { isMapping } from "../../../input/mappings.ts";
import { groupBy } from "../../../math/totals.ts";

type Table = Record<string, unknown>;

export interface Lock {
  /** In the form of a requirements file. */
  readonly constraints: string;
  /** The folders of the repository's other packages. */
  readonly members: readonly string[];
  /** The project only lists what it needs, and is no package itself. */
  readonly isVirtual: boolean;
}

export function readLock(lock: Table): Lock {
  const packages = Array.isArray(lock.package) ? lock.package.filter(isMapping) : [];
  const sources = packages.map(({ source }) => isMapping(source) ? source : {});
  const published = packages.filter(({ source, version }) => version && isFromIndex(source));
  const constraints = [...groupBy(published, ({ name }) => String(name)).values()].flatMap(pins);
  const folders = sources.map((source) => source.editable ?? (source.type === "directory" && source.url));
  return {
    constraints: constraints.map((line) => `${line}\n`).join(""),
    members: folders.filter((folder): folder is string => typeof folder === "string" && !/^\.$|^\.\.|^\//.test(folder)),
    isVirtual: sources.some((source) => source.virtual === "."),
  };
}

/** Poetry names no source for PyPI. */
function isFromIndex(source: unknown): boolean {
  return !isMapping(source) || "registry" in source || source.type === "legacy";
}

/** A package with several versions has one for each kind of Python or machine. */
function pins(versions: readonly Table[]): string[] {
  return versions.flatMap((entry) => {
    const pin = `${entry.name}==${entry.version}`;
    if (versions.length === 1) return pin;
    const given = entry["resolution-markers"] ?? entry.markers ?? [];
    const markers = [isMapping(given) ? Object.values(given) : given].flat();
    return markers.length > 0 ? `${pin} ; ${markers.map((marker) => `(${marker})`).join(" or ")}` : [];
  });
}
