name: sliding_window
version: 1.0.0
harness: ">=0.1.0"
entry: main.ts
provides:
  strategies: [sliding_window]
