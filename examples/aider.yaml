# aider, an agent with no preset. It needs Linux, bubblewrap and python3 with venv, and no key: the model is the mock.
#
#   deno task experiment --config examples/aider.yaml --tasks invoice --runs 1 --network setup
arms:
  aider:
    agent:
      setup:
        - python3 -m venv /deps && /deps/bin/pip install aider-chat==0.86.2
      apis: chat
      # aider sees only the files that it is given. Its own logs stay out of the workspace.
      command: |
        export LITELLM_LOCAL_MODEL_COST_MAP=True
        cat > ~/message
        find . -type f -not -path './.*' | sort | xargs -d '\n' aider --model "openai/$HARNESSLAB_MODEL" \
          --message-file ~/message --edit-format whole --yes-always --no-git --no-auto-lint --no-detect-urls \
          --restore-chat-history --chat-history-file ~/chat.md --input-history-file ~/input --max-chat-history-tokens 1000000 \
          --no-check-update --no-analytics --no-show-model-warnings --no-show-release-notes --no-pretty
      compacts: false
      # It offers the model no tools, and takes whole files from the reply.
      tools:
        write_file: { reply: { text: "$path\n```\n$content```" } }
