export interface Config {
  apiKey: string;
  accountId: string;
  sandbox?: boolean;
}

export interface Options {
  query?: Record<string, unknown>;
  body?: unknown;
  idempotencyKey?: string;
}

export interface ApiRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  /** Plain data, which the transport serialises. Left out when there is no body. */
  body?: unknown;
}

export function request(config: Config, method: string, path: string, options: Options = {}): ApiRequest {
  const host = config.sandbox ? "sandbox.freightlark.example" : "api.freightlark.example";
  const query = Object.entries({ api_key: config.apiKey, ...options.query })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  const headers: Record<string, string> = { Accept: "application/json", "Freightlark-Account": config.accountId };
  if (options.body !== undefined) headers["Content-Type"] = "application/json";
  if (options.idempotencyKey) headers["X-Request-Token"] = options.idempotencyKey;
  return { method, url: `https://${host}/v1${path}?${query.join("&")}`, headers, body: options.body };
}
