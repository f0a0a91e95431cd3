/**
 * A small shell beside harnesslab, for what SIGKILL would leave behind. It reads the process table, which Deno's
 * permissions hide. When its input ends, harnesslab has ended, and it stops the containers and programs that still run.
 */
import { spawn, Unavailable } from "./programs.ts";

/** It takes only the three requests below, so a command that has given up `sh` gains nothing else from it. */
const SCRIPT = String.raw`
trap '' HUP INT QUIT TERM PIPE
cd /
set -f
parent() {
  if [ -d /proc/self ]; then read -r stat < /proc/$1/stat && set -- ${"${stat##*) }"} && printf %s "$2"
  else printf %s $(ps -o ppid= -p $1); fi
}
words() {
  if [ -d /proc/self ]; then tr '\0\n\r' '\t  ' < /proc/$1/cmdline; else printf %s "$(ps -o args= -p $1 | tr ' ' '\t')"; fi
}
stop() {
  case $1 in
    process) kill -$3 $2;;
    podman) podman rm --force --time 0 $2;;
    docker) docker rm --force $2;;
  esac
}
stop_all() { for item in $running; do (IFS=:; stop $item $1) & done; wait; }
exec 3<&0 2>/dev/null
running=
{
  while read -r request rest; do
    case $request in
      parent) parent $rest; echo;;
      words) words $rest; echo;;
      running) running=$rest;;
    esac
  done <&3
  # The second time is for a program that takes no SIGTERM, and a container that was still starting.
  [ -z "$running" ] || { stop_all TERM; sleep 3; stop_all KILL; } >/dev/null
} &
`;

/** A program's process id, or a container's name. */
export type Running = `process:${number}` | `${"podman" | "docker"}:${string}`;

export class ProcessWatch {
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #answers: ReadableStreamDefaultReader<string>;
  readonly #running = new Set<Running>();

  constructor(shell: Deno.ChildProcess) {
    this.#input = shell.stdin.getWriter();
    this.#answers = shell.stdout.pipeThrough(new TextDecoderStream()).getReader();
  }

  /** The id of a process's parent, or 0 if that cannot be read. */
  async parent(pid: number): Promise<number> {
    return Number(await this.#ask(`parent ${pid}`));
  }

  async commandWords(pid: number): Promise<string[]> {
    return (await this.#ask(`words ${pid}`)).split("\t").filter(Boolean);
  }

  async guard<T>(item: Running, work: Promise<T>): Promise<T> {
    const update = (): Promise<void> => this.#send(`running ${[...this.#running].join(" ")}`);
    this.#running.add(item);
    void update();
    try {
      return await work;
    } finally {
      this.#running.delete(item);
      await update();
    }
  }

  /** One question at a time. Its answer is one line. */
  async #ask(request: string): Promise<string> {
    void this.#send(request);
    let answer = "";
    while (!answer.endsWith("\n")) answer += (await this.#answers.read()).value ?? "\n";
    return answer.slice(0, -1);
  }

  /** If the shell has gone, the command goes on without it. */
  #send(line: string): Promise<void> {
    return this.#input.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
  }
}

let watch: ProcessWatch | undefined;

/** Must come before the command gives up its permissions. Gives nothing where there is no shell. */
export function startProcessWatch(): ProcessWatch | undefined {
  try {
    if (Deno.build.os !== "windows") {
      watch ??= new ProcessWatch(spawn("sh", ["-c", SCRIPT], { stdin: "piped", detached: true }));
    }
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
  }
  return watch;
}

/** Waits for `work`. If harnesslab is killed before that, `item` is stopped too. */
export function stopIfKilled<T>(item: Running, work: Promise<T>): Promise<T> {
  return watch?.guard(item, work) ?? work;
}
