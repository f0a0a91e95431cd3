/** What the gateway does not pass on, and how it says so. */
import { TurnStopped } from "../../agent/seams.ts";
import { messageOf } from "../../input/errors.ts";
import { isMapping } from "../../input/mappings.ts";
import { ProviderFault } from "../../models/faults.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { toolDefinitionsIn } from "../../models/protocols/request_reader.ts";

/** The message goes to the program, and to the user. */
export class RefusedRequest extends Error {}

/** Tools that the program runs itself. Any other kind runs at the provider, where no sandbox holds it. */
const LOCAL_TOOL = /^(function|custom|local_shell|apply_patch|(bash|text_editor|memory|computer)_\d+)$/;
/** Fields that make the provider reach out, use another model, or read a context that the request does not show. */
const REMOTE_FIELDS = [
  "web_search_options",
  "search_parameters",
  "enable_search",
  "mcp_servers",
  "container",
  "plugins",
  "models",
  "fallbacks",
  "previous_response_id",
  "conversation",
  "thread",
  "prompt",
  "background",
];
const URL_FIELDS = ["url", "image_url", "file_url", "video_url", "audio_url"];
/** What the model wrote for a tool of the program's own. The provider does not act on it. */
const CALL_FIELDS = ["input", "arguments", "action"];

/** Refuses a request that would get past the sandbox by way of the provider. */
export function requireNoRemoteWork(fields: Fields): void {
  const isLocal = ({ type, execution }: Fields): boolean =>
    LOCAL_TOOL.test(String(type ?? "custom")) || (type === "tool_search" && execution === "client");
  const tool = toolDefinitionsIn(fields).find((tool) => !isLocal(tool));
  if (tool) throw new RefusedRequest(`The tool ${tool.type} would run at the provider. Turn it off in the agent`);
  const isSet = (value: unknown): boolean => Array.isArray(value) ? value.length > 0 : Boolean(value);
  const field = REMOTE_FIELDS.find((name) => isSet(fields[name]));
  if (field) {
    throw new RefusedRequest(`The field ${field} asks the provider for more than a reply. Turn it off in the agent`);
  }
  if (hasRemoteUrl([fields.messages, fields.input, fields.system])) {
    throw new RefusedRequest("The request asks the provider to fetch a URL. Send the file itself");
  }
}

function hasRemoteUrl(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasRemoteUrl);
  if (!isMapping(value)) return false;
  return Object.entries(value).some(([name, item]) => {
    if (typeof item !== "string") return !CALL_FIELDS.includes(name) && hasRemoteUrl(item);
    // This field is for plain base64, which has no colon. OpenRouter takes a URL there too.
    const isUrl = URL_FIELDS.includes(name) || (name === "file_data" && item.includes(":"));
    return isUrl && !item.startsWith("data:");
  });
}

/** In a shape that the clients of all three protocols read. They try again after a 502, and not after a 400. */
export function errorResponse(error: unknown, { status }: { status?: number } = {}): Response {
  const mayPass = error instanceof ProviderFault && error.remedy !== "give_up";
  const type = mayPass ? "api_error" : "invalid_request_error";
  const isOverflow = error instanceof TurnStopped && error.stop === "overflow";
  const details = {
    type,
    code: isOverflow ? "context_length_exceeded" : null,
    message: `harnesslab: ${messageOf(error)}`,
  };
  return Response.json({ type: "error", error: details }, { status: status ?? (mayPass ? 502 : 400) });
}
