/** harnesslab as a library: the agent loop, and the seams that it runs on. */
export type { AgentEvent, TurnEnd } from "./agent/events.ts";
export { type Agent, append, runTurn } from "./agent/loop.ts";
export type { Message, ToolCall } from "./agent/messages.ts";
export type { Conversation, Hook, Model, ModelRequest, Reply, Stop, Strategy, Tool, Usage } from "./agent/seams.ts";
