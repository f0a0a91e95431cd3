/** Requests that ask for no work of a model's. The gateway answers them itself, so they reach nobody and cost nothing. */
import { unescape } from "node:querystring";
import type { Api } from "../../models/protocols/protocol.ts";
import { brief } from "../../text/shorten.ts";
import { errorResponse, RefusedRequest } from "./refusals.ts";

/** Where each protocol counts a request's tokens. Chat's is llama.cpp's. */
const COUNTING_PATHS = new Map<string, Api>([
  ["/messages/count_tokens", "anthropic"],
  ["/responses/input_tokens", "responses"],
  ["/chat/completions/input_tokens", "chat"],
]);
const HEALTH_PATH = /^\/(v1\/?|healthz?|api\/hello)?$/;
/** The providers' own paths. A program that posts to one wants work done, and the user must hear if that is refused. */
const WORK_PATH = /^\/(chat|completions|responses|messages|embeddings|conversations|files|batches|images|audio)\b/;

/** Without /v1, since clients differ in whether they add that to the base URL. */
export function withoutVersion(path: string): string {
  return path.replace(/^(\/v1)+(?=\/)/, "");
}

function requestPath({ url }: Request): string {
  return withoutVersion(new URL(url).pathname);
}

export function asksForWork(request: Request): boolean {
  return request.method === "POST" && WORK_PATH.test(requestPath(request)) && !countingApi(request);
}

/** The protocol of a request that only counts tokens. */
export function countingApi(request: Request): Api | undefined {
  return request.method === "POST" ? COUNTING_PATHS.get(requestPath(request)) : undefined;
}

export function tokenCountResponse(api: Api, tokens: number): Response {
  return Response.json({ ...api !== "anthropic" && { object: "response.input_tokens" }, input_tokens: tokens });
}

/** Answers a request that only asks whether the server is there, or whether it takes a WebSocket. */
export function probeResponse(request: Request): Response | undefined {
  const { method, headers } = request;
  if (method === "HEAD" || method === "OPTIONS") return new Response(null);
  if (method !== "GET") return undefined;
  if (/websocket/i.test(headers.get("upgrade") ?? "")) {
    // After this status Codex goes to HTTP at once. After any other it first tries again.
    return errorResponse(new RefusedRequest("The gateway takes no WebSocket. Use HTTP"), { status: 426 });
  }
  return HEALTH_PATH.test(requestPath(request)) ? Response.json({ status: "ok" }) : undefined;
}

/** Answers a request for the list of models, or for one of them, with OpenAI's fields and Anthropic's. */
export function modelsResponse(request: Request, names: readonly string[]): Response | undefined {
  if (request.method !== "GET") return undefined;
  const data = names.map((id) => ({
    id,
    object: "model",
    created: 0,
    owned_by: "harnesslab",
    type: "model",
    display_name: id,
    created_at: "1970-01-01T00:00:00Z",
  }));
  const path = requestPath(request);
  if (path === "/models") return Response.json({ object: "list", data, has_more: false });
  // A name may have a slash or a colon, which only some clients escape.
  const model = data.find(({ id }) => `/models/${id}` === unescape(path));
  return model && Response.json(model);
}

export function unknownPath({ method, url }: Request): RefusedRequest {
  const { pathname } = new URL(url);
  return new RefusedRequest(`The gateway takes only model calls, and ${method} ${brief(pathname, 80)} is none`);
}
