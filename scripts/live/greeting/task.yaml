description: One request with a reply of one word, since a real model on a CPU is slow.
prompt: Reply with the one word "hello". Use no tool.
checks: [{ name: greets, answer: hello }]
