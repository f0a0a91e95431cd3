/** The part of `analyze` that no analysis can do without: it parses each line of the listed files, on two threads. */
import { piecesOf } from "../../harness/trajectory/sources/bytes.ts";
import { linesIn, valuesIn } from "../../harness/trajectory/sources/lines.ts";

interface Job {
  readonly paths: readonly string[];
  /** The number of files that have been taken, in shared memory. */
  readonly taken: Int32Array;
}

function parseFiles({ paths, taken }: Job): void {
  for (let index; (index = Atomics.add(taken, 0, 1)) < paths.length;) {
    for (const { text } of linesIn(piecesOf(paths[index]!))) valuesIn(text);
  }
}

if (self.name === "second") {
  self.addEventListener("message", (event) => {
    parseFiles((event as MessageEvent<Job>).data);
    self.close();
  });
} else {
  const paths = JSON.parse(Deno.readTextFileSync(Deno.args[0]!));
  const job = { paths, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
  new Worker(import.meta.url, { type: "module", name: "second" }).postMessage(job);
  parseFiles(job);
}
