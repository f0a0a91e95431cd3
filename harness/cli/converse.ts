import { chatIn, type ChatSetup } from "../chat/chat.ts";
import { type About, ConversationLog, throughTurn, turnsIn } from "../chat/conversations.ts";
import { brief } from "../text/shorten.ts";
import type { Invocation } from "./arguments.ts";
import type { ChatScreen } from "./chat_screen.ts";
import type { Keyboard } from "./keyboard.ts";

const HELP =
  "Ctrl-C stops a turn. /undo takes back its file changes, /turns lists the turns, /branch N goes on from turn N, /exit leaves.";

interface Session {
  readonly setup: ChatSetup;
  readonly about: About;
  readonly screen: ChatScreen;
  readonly keyboard: Keyboard;
  /** For a one-shot. */
  readonly prompt: string;
  readonly invocation: Invocation;
}

/** Takes one request, or one after another until the user leaves. Returns the exit code. */
export async function converse(
  log: ConversationLog,
  { setup, about, screen, keyboard, prompt, invocation }: Session,
): Promise<number> {
  const { provider, arm } = setup;
  let chat = await chatIn(log, setup);
  let turn = new AbortController();
  const say = async (text: string): Promise<boolean> => {
    turn = new AbortController();
    const { stop } = await chat.say(text, AbortSignal.any([provider.signal, turn.signal]));
    screen.status(chat.trajectory, { arm, simulated: provider.models[arm.model]!.simulated });
    if (provider.stopped && !invocation.signal.aborted) {
      screen.note(`No more calls can be made: ${provider.stopped}.`, "red");
    }
    return stop === "done";
  };
  const listTurns = (): void =>
    turnsIn(log.events).forEach((text, index) => screen.note(`${index + 1}. ${brief(text, 100)}`));

  try {
    if (/^\/undo$/i.test(prompt)) {
      for (const line of await chat.undo()) screen.note(line, null);
      return 0;
    }
    if (prompt) return await say(prompt) && !provider.stopped ? 0 : 1;
    invocation.onInterrupt(() => turn.abort());
    screen.note(`Conversation ${log.id}. ${HELP}`);
    listTurns();
    while (!provider.stopped) {
      const text = (await keyboard.next("> ", provider.signal))?.trim();
      if (text === undefined || /^\/(exit|quit)$/i.test(text)) return 0;
      const [, command, argument] = /^\/([a-z]+)(?:\s+(\S+))?$/.exec(text.toLowerCase()) ?? [];
      if (!command) text && await say(text);
      else if (command === "undo") { for (const line of await chat.undo()) screen.note(line, null); }
      else if (command === "turns") listTurns();
      else if (command !== "branch" || !/^\d+$/.test(argument ?? "") || Number(argument) > turnsIn(log.events).length) {
        screen.note(HELP);
      } else {
        const next = await ConversationLog.create(
          { ...about, branched_from: { id: log.id, turn: Number(argument) } },
          throughTurn(log.events, Number(argument)),
        );
        await chat.close();
        screen.note(
          `Conversation ${next.id} goes on from turn ${argument} of conversation ${log.id}, which is kept. Your files stay as they are now.`,
        );
        chat = await chatIn(log = next, setup);
      }
    }
    return 1;
  } finally {
    await chat.close();
    screen.note(`${prompt ? "" : "\n"}To go on: agent --resume ${log.id}`);
  }
}
