/** A file's bytes, a piece at a time. One that is compressed with gzip or zstd is unpacked as it is read. */
import { Buffer } from "node:buffer";
import { Gunzip } from "fflate";
import { Decompress } from "fzstd";

const PIECE_BYTES = 256 * 1024;
/** Small, since a few compressed bytes can stand for very many. */
const COMPRESSED_PIECE_BYTES = 4096;

type Unpacker = new (onData: (bytes: Uint8Array) => void) => { push(bytes: Uint8Array, isLast: boolean): void };

/** fflate does not notice every file that was cut short. A whole one ends with the unpacked size of its last member. */
class CheckedGunzip {
  readonly #gunzip: Gunzip;
  #size = 0;
  #end = Buffer.alloc(4);

  constructor(onData: (bytes: Uint8Array) => void) {
    this.#gunzip = new Gunzip((bytes) => {
      this.#size += bytes.length;
      onData(bytes);
    });
    this.#gunzip.onmember = () => this.#size = 0;
  }

  push(bytes: Uint8Array, isLast: boolean): void {
    this.#end = Buffer.concat([this.#end, bytes]).subarray(-4);
    this.#gunzip.push(bytes, isLast);
    if (isLast && this.#end.readUInt32LE() !== this.#size % 2 ** 32) throw new Error("it was cut short");
  }
}

/** By the file's first two bytes. The last are those of pzstd. */
const UNPACKERS: Readonly<Record<string, Unpacker>> = {
  "31,139": CheckedGunzip,
  "40,181": Decompress,
  "80,42": Decompress,
};

/** Each piece is good only until the next one is asked for. */
export function* piecesOf(path: string, size = PIECE_BYTES): Generator<Uint8Array> {
  const file = Deno.openSync(path);
  try {
    const start = new Uint8Array(2);
    file.readSync(start);
    file.seekSync(0, Deno.SeekMode.Start);
    const Unpacker = UNPACKERS[start.join()];
    const unpacked: Uint8Array[] = [];
    const unpacker = Unpacker && new Unpacker((bytes) => void unpacked.push(bytes));
    const buffer = new Uint8Array(unpacker ? COMPRESSED_PIECE_BYTES : size);
    for (let count = file.readSync(buffer); count; count = file.readSync(buffer)) {
      if (unpacker) unpacker.push(buffer.slice(0, count), false);
      yield* unpacker ? unpacked.splice(0) : [buffer.subarray(0, count)];
    }
    unpacker?.push(new Uint8Array(), true);
    yield* unpacked;
  } finally {
    file.close();
  }
}

/** Ends at any damage, with no error. That is reported where the file is read as a log. */
export function* readablePiecesOf(path: string): Generator<Uint8Array> {
  try {
    yield* piecesOf(path);
  } catch {
    return;
  }
}
