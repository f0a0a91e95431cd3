"""A small coding agent with one tool and its own compaction. It reads a turn on stdin, and prints its answer."""
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

MODEL = os.environ.get("HARNESSLAB_MODEL", "deepseek-flash")
BUDGET = int(os.environ.get("HARNESSLAB_BUDGET") or 100_000)
SAVED = Path.home() / ".my-agent.json"
SYSTEM = {"role": "system", "content": "You are a coding agent. Work in the current folder, and then answer briefly."}
BASH = {
    "type": "function",
    "function": {
        "name": "bash",
        "description": "Runs a shell command.",
        "parameters": {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
    },
}


def ask(messages):
    """Gives the model's message, and the size of the context in tokens."""
    body = {"model": MODEL, "messages": messages, "tools": [BASH]}
    headers = {"content-type": "application/json", "authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode(), headers)
    reply = json.load(urllib.request.urlopen(request))
    return reply["choices"][0]["message"], reply["usage"]["total_tokens"]


def run(call):
    command = json.loads(call["function"]["arguments"])["command"]
    done = subprocess.run(command, shell=True, capture_output=True, text=True, errors="replace")
    return {"role": "tool", "tool_call_id": call["id"], "content": (done.stdout + done.stderr)[-8000:]}


def compacted(messages, turn):
    request = {"role": "user", "content": "Call no tool. Summarise the work so far, with every instruction that still holds."}
    summary, _ = ask(messages + [request])
    return [SYSTEM, {"role": "user", "content": "Earlier work:\n" + summary["content"]}, turn]


turn = {"role": "user", "content": sys.stdin.read()}
messages = (json.loads(SAVED.read_text()) if SAVED.exists() else [SYSTEM]) + [turn]
while True:
    message, tokens = ask(messages)
    messages.append(message)
    if not message.get("tool_calls"):
        break
    messages += [run(call) for call in message["tool_calls"]]
    if tokens > BUDGET:
        messages = compacted(messages, turn)
SAVED.write_text(json.dumps(messages))
print(message["content"])
