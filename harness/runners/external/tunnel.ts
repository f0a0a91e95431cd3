/** The host's end of relay.pl: it joins each of the agent's connections to the gateway, and keeps what the agent prints. */
import { Buffer } from "node:buffer";
import type { Streams } from "../../sandbox/shell.ts";
import { type LoopbackServer, serveOnLoopback } from "../gateway/server.ts";

const HEADER_BYTES = 8;
const MAX_FRAME_BYTES = 65_536;
const MAX_CONNECTIONS = 256;
/** Of stdout and of stderr, the end is kept. */
const KEPT_BYTES = [256 * 1024, 8 * 1024];

export class Tunnel {
  readonly streams: Streams;
  readonly #server: LoopbackServer;
  /** `undefined` for one that the gateway has closed. */
  readonly #connections = new Map<number, Deno.TcpConn | undefined>();
  readonly #printed = KEPT_BYTES.map(() => Buffer.alloc(0));
  readonly #toAgent: WritableStreamDefaultWriter<Uint8Array>;
  #received = Buffer.alloc(0);

  constructor(handler: (request: Request) => Promise<Response>) {
    // Another program on this machine could find the port, and spend with our key.
    this.#server = serveOnLoopback((request, port) =>
      this.#isOwn(port) ? handler(request) : new Response(null, { status: 403 })
    );
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    this.#toAgent = writable.getWriter();
    this.streams = { stdin: readable, stdout: new WritableStream({ write: (chunk) => this.#receive(chunk) }) };
  }

  get printed(): { stdout: string; stderr: string } {
    return { stdout: this.#printed[0]!.toString(), stderr: this.#printed[1]!.toString() };
  }

  async close(): Promise<void> {
    this.#toAgent.close().catch(() => {});
    for (const channel of this.#connections.keys()) this.#closeChannel(channel);
    await this.#server.close();
  }

  #isOwn(port: number): boolean {
    return [...this.#connections.values()].some((connection) =>
      (connection?.localAddr as Deno.NetAddr | undefined)?.port === port
    );
  }

  async #receive(chunk: Uint8Array): Promise<void> {
    this.#received = Buffer.concat([this.#received, chunk]);
    while (this.#received.length >= HEADER_BYTES) {
      const channel = this.#received.readUInt32BE(0);
      const end = HEADER_BYTES + this.#received.readUInt32BE(4);
      if (end > HEADER_BYTES + MAX_FRAME_BYTES) throw new Error("The relay sent something that is no frame");
      if (this.#received.length < end) return;
      const bytes = this.#received.subarray(HEADER_BYTES, end);
      this.#received = this.#received.subarray(end);
      await this.#deliver(channel, bytes);
    }
  }

  async #deliver(channel: number, bytes: Uint8Array): Promise<void> {
    const printed = this.#printed[channel];
    if (printed) {
      this.#printed[channel] = Buffer.concat([printed, bytes]).subarray(-KEPT_BYTES[channel]!);
      return;
    }
    if (bytes.length === 0) return this.#closeChannel(channel);
    if (!this.#connections.has(channel)) await this.#connect(channel);
    const connection = this.#connections.get(channel);
    for (let written = 0; connection && written < bytes.length;) {
      // If the gateway has hung up, the rest has no reader.
      written += await connection.write(bytes.subarray(written)).catch(() => bytes.length);
    }
  }

  async #connect(channel: number): Promise<void> {
    if ([...this.#connections.values()].filter(Boolean).length >= MAX_CONNECTIONS) {
      this.#connections.set(channel, undefined);
      return void this.#send(channel, new Uint8Array());
    }
    const connection = await Deno.connect({ hostname: "127.0.0.1", port: this.#server.port });
    connection.setNoDelay(true);
    this.#connections.set(channel, connection);
    void this.#copyToAgent(channel, connection);
  }

  async #copyToAgent(channel: number, connection: Deno.TcpConn): Promise<void> {
    const buffer = new Uint8Array(MAX_FRAME_BYTES);
    for (let count: number | null = 1; count;) {
      count = await connection.read(buffer).catch(() => null);
      await this.#send(channel, buffer.subarray(0, count ?? 0));
    }
    this.#closeChannel(channel);
  }

  #send(channel: number, bytes: Uint8Array): Promise<void> {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32BE(channel, 0);
    header.writeUInt32BE(bytes.length, 4);
    // The agent may have ended.
    return this.#toAgent.write(Buffer.concat([header, bytes])).catch(() => {});
  }

  #closeChannel(channel: number): void {
    this.#connections.get(channel)?.close();
    this.#connections.set(channel, undefined);
  }
}
