import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

export interface Proxy extends AsyncDisposable {
  /** Its host and port. */
  readonly host: string;
  /** The host and port of each request or tunnel that it passed on. */
  readonly targets: string[];
}

export interface ProxyOptions {
  /** `user:password`, without which it answers 407. */
  readonly login?: string;
  /** Its answer to everything. */
  readonly status?: number;
}

/** An HTTP proxy that connects only to 127.0.0.1. Its own address is outside harnesslab's permissions, as a real one's is. */
export async function proxy({ login, status }: ProxyOptions = {}): Promise<Proxy> {
  const targets: string[] = [];
  const sockets = new Set<Socket>();
  const refusalOf = ({ headers }: IncomingMessage): number | undefined =>
    login && headers["proxy-authorization"] !== `Basic ${btoa(login)}` ? 407 : status;

  const server = createServer((incoming, outgoing) => {
    const refusal = refusalOf(incoming);
    if (refusal) return outgoing.writeHead(refusal).end();
    const { host, port, pathname, search } = new URL(incoming.url!);
    targets.push(host);
    const { method, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method, headers, agent: false });
    onward.on("response", (reply) => reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)));
    onward.on("error", () => outgoing.destroy());
    incoming.pipe(onward);
  });
  server.on("connection", (socket) => sockets.add(socket));
  server.on("connect", (incoming, socket) => {
    socket.on("error", () => socket.destroy());
    const refusal = refusalOf(incoming);
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} Refused\r\n\r\n`);
    targets.push(incoming.url!);
    const onward = connect(Number(incoming.url!.split(":").at(-1)), "127.0.0.1");
    sockets.add(onward);
    onward.on("error", () => socket.destroy());
    onward.on("connect", () => {
      socket.write("HTTP/1.1 200 Connected\r\n\r\n");
      socket.pipe(onward).pipe(socket);
    });
  });
  await once(server.listen(0, "127.0.0.2"), "listening");
  return {
    host: `127.0.0.2:${(server.address() as AddressInfo).port}`,
    targets,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}
