"""Past the budget, keeps the user's requests and the newest step, and has the model summarise the rest.

The program runs in the system sandbox, in a copy of the plugin's folder, as one process for each episode. It reads and
writes one JSON object a line:

1. Before each request it reads {"type": "step", "strategy", "view", "history", "size", "budget", "shrinkTo",
   "keepSteps", "options"}.
2. With the permission, it may write {"type": "ask", "messages"}, {"type": "list_files"}, {"type": "read_file", "path"}
   or {"type": "write_file", "path", "content"}. For each it reads {"type": "answer", "value"}, or "error" for "value".
3. To finish the step, it writes {"type": "view", "view": [...] or null}.

The mock answers a request that has the word "summarise" or "summary" with a summary, and gives up on others.
"""
import json
import sys

MARK = "Notes on the work so far:\n"


def send(**line):
    print(json.dumps(line), flush=True)


def ask(messages):
    send(type="ask", messages=messages)
    return json.loads(sys.stdin.readline())["value"]


def rewrite(step):
    view = step["view"]
    newest = max(index for index, message in enumerate(view) if message["role"] != "tool")
    older = view[:newest]
    kept = [m for m in older if m["role"] in ("system", "user") and not m["content"].startswith(MARK)]
    freed = sum(m["tokens"] for m in older) - sum(m["tokens"] for m in kept)
    if step["size"] <= step["budget"] or freed < step["budget"] / 4:
        return None
    reply = ask(older + [{"role": "user", "content": "Summarise the work so far, and any rules, as plain text."}])
    if reply["cutOff"] or not reply["content"].strip():
        return None
    return kept + [{"role": "user", "content": MARK + reply["content"]}] + view[newest:]


while line := sys.stdin.readline():
    send(type="view", view=rewrite(json.loads(line)))
