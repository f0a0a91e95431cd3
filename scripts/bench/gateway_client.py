"""An agent that only sends large requests, one right after another. It prints its timings, in milliseconds, as JSON."""
import http.client
import json
import os
import sys
import time
import urllib.parse
import uuid

MESSAGES = 200
LINES_IN_MESSAGE = 32

url = urllib.parse.urlparse(os.environ["OPENAI_BASE_URL"])
connection = http.client.HTTPConnection(url.netloc)


def user_message() -> dict:
    lines = [f'const value_{line:06} = "{uuid.uuid4()}";\n' for line in range(LINES_IN_MESSAGE)]
    return {"role": "user", "content": "".join(lines)}


messages = [{"role": "user", "content": sys.stdin.read()}]
while len(messages) < MESSAGES:
    messages.append({**user_message(), "role": "assistant"})
    messages.append(user_message())

request_ms = []
piece_delay_ms = []
for _ in range(int(sys.argv[1])):
    fields = {"model": os.environ["HARNESSLAB_MODEL"], "messages": messages, "stream": True}
    body = json.dumps(fields).encode()
    started = time.perf_counter()
    connection.request("POST", f"{url.path}/chat/completions", body, {"content-type": "application/json"})
    response = connection.getresponse()
    if response.status != 200:
        sys.exit(response.read().decode())
    for line in response:
        if b'"sent_at"' in line:
            piece_delay_ms.append(time.time() * 1000 - json.loads(line.removeprefix(b"data:"))["sent_at"])
    response.close()
    request_ms.append((time.perf_counter() - started) * 1000)
    messages.append({"role": "assistant", "content": "finished"})
    messages.append({"role": "user", "content": "Go on."})

print(json.dumps({"bytes": len(body), "requestMs": request_ms, "pieceDelayMs": piece_delay_ms}))
