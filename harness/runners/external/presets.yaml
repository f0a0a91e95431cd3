# Each preset is what a user can write under "agent:". Its package is installed into /agent-deps, off the PATH, so that
# the agent's own Node does not take the place of a task's.

pi:
  setup: &npm |
    arch=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    export NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt
    npm install --prefix /agent-deps --ignore-scripts --no-audit --no-fund "node-linux-$arch@24.24.0" "$PACKAGE"
    ln -s "node_modules/node-linux-$arch/bin/node" /agent-deps/node
  env:
    PACKAGE: "@earendil-works/pi-coding-agent@1.10.0"
  command: /agent-deps/node /agent-deps/node_modules/.bin/pi --offline --model gateway/"$HARNESSLAB_MODEL" --print
  later_command: /agent-deps/node /agent-deps/node_modules/.bin/pi --offline --model gateway/"$HARNESSLAB_MODEL" --print --continue
  instructions: .pi/agent/AGENTS.md
  config:
    # It compacts at the window less the reserve.
    .pi/agent/models.json: |
      {"providers": {"gateway": {
        "api": "$(echo $HARNESSLAB_API | sed 's/chat/openai-completions/; s/responses/openai-responses/; s/anthropic/anthropic-messages/')",
        "baseUrl": "$([ $HARNESSLAB_API = anthropic ] && echo $ANTHROPIC_BASE_URL || echo $OPENAI_BASE_URL)",
        "apiKey": "$OPENAI_API_KEY",
        "models": [{"id": "$HARNESSLAB_MODEL", "contextWindow": $((HARNESSLAB_BUDGET + 16384)), "maxTokens": 16384}]
      }}}
    .pi/agent/settings.json: |
      {"compaction": {"reserveTokens": 16384, "keepRecentTokens": $((HARNESSLAB_BUDGET < 80000 ? HARNESSLAB_BUDGET / 4 : 20000))}}
  tools:
    read_file: { read: { path: $path } }
    write_file: { write: { path: $path, content: $content } }
    edit_file: { edit: { path: $path, edits: [{ oldText: $old_text, newText: $new_text }] } }
    run_command: { bash: { command: $command } }

codex:
  setup: *npm
  env:
    PACKAGE: "@openai/codex@0.177.3"
  # Our sandbox takes the place of its own.
  command: /agent-deps/node /agent-deps/node_modules/.bin/codex exec --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox -
  later_command: /agent-deps/node /agent-deps/node_modules/.bin/codex exec resume --last --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox -
  instructions: .codex/AGENTS.md
  apis: [responses]
  config:
    .codex/config.toml: |
      model = "$HARNESSLAB_MODEL"
      model_provider = "gateway"
      model_auto_compact_token_limit = $HARNESSLAB_BUDGET
      check_for_update_on_startup = false
      web_search = "disabled"
      analytics.enabled = false
      features.plugins = false
      [model_providers.gateway]
      name = "gateway"
      base_url = "$OPENAI_BASE_URL"
      env_key = "OPENAI_API_KEY"
      wire_api = "responses"
  tools:
    run_command: { exec_command: { cmd: $command } }

opencode:
  setup: *npm
  env:
    PACKAGE: opencode-ai@1.19.5
    OPENCODE_DISABLE_MODELS_FETCH: "1"
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
  command: npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode run --pure --auto
  later_command: npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode run --pure --auto --continue
  instructions: .config/opencode/AGENTS.md
  apis: [chat]
  config:
    # It compacts at the context less the output.
    .config/opencode/opencode.json: |
      {"model": "gateway/$HARNESSLAB_MODEL", "provider": {"gateway": {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": "$OPENAI_BASE_URL", "apiKey": "$OPENAI_API_KEY"},
        "models": {"$HARNESSLAB_MODEL": {"limit": {"context": $((HARNESSLAB_BUDGET + 16384)), "output": 16384}}}
      }}}
  tools:
    read_file: { read: { filePath: $path } }
    write_file: { write: { filePath: $path, content: $content } }
    edit_file: { edit: { filePath: $path, oldString: $old_text, newString: $new_text } }
    run_command: { bash: { command: $command } }

# It cannot resume, so each turn is a new conversation. It reads no file of instructions, so each turn starts with them.
mini-swe-agent:
  setup: |
    [ ! -f /etc/ssl/certs/ca-certificates.crt ] || export PIP_CERT=/etc/ssl/certs/ca-certificates.crt
    python3 -m venv /agent-deps
    /agent-deps/bin/pip install --quiet --no-cache-dir "$PACKAGE"
  env:
    PACKAGE: mini-swe-agent==2.4.6
    LITELLM_LOCAL_MODEL_COST_MAP: "True"
    MSWEA_CONFIGURED: "true"
    MSWEA_COST_TRACKING: ignore_errors
  command: |
    log=~/turn-$HARNESSLAB_TURN.json
    /agent-deps/bin/mini --model "openai/$HARNESSLAB_MODEL" --yolo --exit-immediately --output $log --task "$(cat ~/AGENTS.md - 2>/dev/null)" >&2 || exit
    /agent-deps/bin/python -c 'import json, sys
    print([m["content"] or "" for m in json.load(sys.stdin)["messages"] if m["role"] == "assistant"][-1])' < $log
  instructions: AGENTS.md
  apis: [chat]
  compacts: false
  tools:
    run_command: { bash: { command: $command } }
    finish: { bash: { command: echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT } }
