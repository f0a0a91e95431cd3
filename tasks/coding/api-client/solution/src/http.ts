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
  const query = Object.entries(options.query ?? {})
    .sort(([a], [b]) => a < b ? -1 : 1)
    .flatMap(([name, value]) => [value ?? []].flat().map((item) => `${name}=${encodeURIComponent(String(item))}`))
    .join("&");
  const hasBody = options.body !== undefined;
  const headers: Record<string, string> = { Accept: "application/json", Authorization: `Bearer ${config.apiKey}` };
  if (config.sandbox) headers["Freightlark-Mode"] = "test";
  if (hasBody) headers["Content-Type"] = "application/json";
  if (options.idempotencyKey && method === "POST") headers["Idempotency-Key"] = options.idempotencyKey;
  const base = `https://api.freightlark.example/v2/accounts/${encodeURIComponent(config.accountId)}`;
  return { method, url: base + path + (query && `?${query}`), headers, body: hasBody ? { data: options.body } : undefined };
}
