/** An HTTP server on a free port of the loopback address. */

export const LOOPBACK_URL = "http://127.0.0.1";

export interface LoopbackServer {
  readonly port: number;
  close(): Promise<void>;
}

export function serveOnLoopback(
  handler: (request: Request, clientPort: number) => Response | Promise<Response>,
): LoopbackServer {
  const closing = new AbortController();
  let port = 0;
  const options = {
    hostname: "127.0.0.1",
    port: 0,
    signal: closing.signal,
    onListen: (address: { port: number }) => port = address.port,
  };
  const server = Deno.serve(options, (request, { remoteAddr }) => handler(request, remoteAddr.port));
  return {
    port,
    close() {
      closing.abort();
      return server.finished;
    },
  };
}

/** What the clients of OpenAI and Anthropic read, so that they call the gateway at `url`. */
export function gatewayVariables(url: string, key: string): Record<string, string> {
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
  };
}
