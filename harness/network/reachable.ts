/** `fetch` does not say whether a request that it gave up on had been sent, or was still waiting for its connection. */
import { portOf } from "./ports.ts";
import { proxyFor } from "./proxy.ts";

const CONNECT_MS = 2000;

/** Whether the host of `url` takes a connection now. Nothing is sent on it. Behind a proxy, it is assumed to. */
export async function isReachable(url: URL): Promise<boolean> {
  if (proxyFor(url)) return true;
  const isSecure = url.protocol === "https:";
  const address = { hostname: url.hostname.replace(/^\[|\]$/g, ""), port: portOf(url) };
  const deadline = performance.now() + CONNECT_MS;
  let connection: Deno.Conn | undefined;
  const attempt = async (): Promise<boolean> => {
    const plain = connection = await Deno.connect(address);
    if (!isSecure || performance.now() > deadline) return true;
    const secure = connection = await Deno.startTls(plain, { hostname: address.hostname });
    // `fetch` may trust more authorities than this does. A certificate that is refused is an answer too.
    await secure.handshake().catch(() => {});
    return true;
  };
  const close = (): void => {
    connection?.close();
    connection = undefined;
  };
  return await new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve(false);
      close();
    }, CONNECT_MS);
    attempt().catch(() => false).then((isReached) => {
      clearTimeout(timer);
      resolve(isReached);
      close();
    }).catch(() => {});
  });
}
