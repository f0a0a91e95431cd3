/** A Go module. */
import type { Files } from "../../../sandbox/files.ts";
import type { Project } from "./project.ts";

/** Vet is no test, and with an empty cache it takes longer than the rest. */
const FLAGS = "-json -vet=off";

/** From Go 1.21 on, the download also brings a newer Go if the module asks for one. */
export function goProject(files: Files, given: string | undefined): Project {
  return {
    setup: [files.has("vendor/modules.txt") ? "go version" : "go mod download"],
    setupFiles: ["go.mod", "go.sum", "go.work", "go.work.sum"],
    env: { GOMODCACHE: "/deps/modules", GOFLAGS: "-modcacherw -buildvcs=false" },
    test: `${(given ?? "go test ./...").replace(/\bgo test\b(?![^]*\bgo test\b)/, `$& ${FLAGS}`)} > $REPORT`,
  };
}
