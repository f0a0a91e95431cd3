name: python-strategy
version: 0.1.0
harness: ">=0.1.0"
command: python3 strategy.py
provides:
  strategies: [keep_requests]
permissions: [model]
