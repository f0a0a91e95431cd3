# Each preset is what a user can write under "agent:". Its package is installed into /agent-deps, off the PATH, so that
# the agent's own Node does not take the place of a task's. budget_settings.ts gives each the variables that set its budget.
# Each names its provider $HARNESSLAB_PROVIDER, so that an agent uses what it knows of that provider and its models.

pi:
  setup: &npm |
    arch=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    export NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt
    npm install --prefix /agent-deps --ignore-scripts --no-audit --no-fund "node-linux-$arch@24.24.0" "$PACKAGE"
    ln -s "node_modules/node-linux-$arch/bin/node" /agent-deps/node
  env:
    PACKAGE: "@earendil-works/pi-coding-agent@1.10.0"
  command: /agent-deps/node /agent-deps/node_modules/.bin/pi --offline --model "$HARNESSLAB_PROVIDER/$HARNESSLAB_MODEL" --print
  later_command: /agent-deps/node /agent-deps/node_modules/.bin/pi --offline --model "$HARNESSLAB_PROVIDER/$HARNESSLAB_MODEL" --print --continue
  instructions: .pi/agent/AGENTS.md
  config:
    # An entry under "models" would replace pi's own, so only a model that its list lacks gets one, with that "api".
    # The address has no /v1, which suits all three protocols.
    .pi/agent/models.json: |
      {"providers": {"$HARNESSLAB_PROVIDER": {
        "api": "$(echo $HARNESSLAB_API | sed 's/chat/openai-completions/; s/responses/openai-responses/; s/anthropic/anthropic-messages/')",
        "baseUrl": "$ANTHROPIC_BASE_URL",
        "apiKey": "$OPENAI_API_KEY",
        "models": [$(
          list=/agent-deps/node_modules/@earendil-works/pi-ai/dist/providers/data/$HARNESSLAB_PROVIDER.json
          grep -qsF "\"chat:$HARNESSLAB_MODEL\"" $list || printf '{"id": "%s"}' "$HARNESSLAB_MODEL"
        )],
        "modelOverrides": {"$HARNESSLAB_MODEL": {"contextWindow": $HARNESSLAB_WINDOW}}
      }}}
    .pi/agent/settings.json: |
      {"compaction": {"keepRecentTokens": $((HARNESSLAB_BUDGET < 80000 ? HARNESSLAB_BUDGET / 4 : 20000))}}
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
  command: /agent-deps/node /agent-deps/node_modules/.bin/codex exec --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox ${HARNESSLAB_PROTECT:+--dangerously-bypass-hook-trust} -
  later_command: /agent-deps/node /agent-deps/node_modules/.bin/codex exec resume --last --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox ${HARNESSLAB_PROTECT:+--dangerously-bypass-hook-trust} -
  instructions: .codex/AGENTS.md
  apis: [responses]
  config:
    .codex/auth.json: '{"OPENAI_API_KEY": "$OPENAI_API_KEY"}'
    # On its built-in provider, and on no other, it has the provider compact.
    .codex/config.toml: |
      model = "$HARNESSLAB_MODEL"
      model_provider = "$([ $HARNESSLAB_PROVIDER = openai ] && echo openai || echo gateway)"
      openai_base_url = "$OPENAI_BASE_URL"
      model_auto_compact_token_limit = $HARNESSLAB_BUDGET
      ${HARNESSLAB_WINDOW:+model_context_window = $HARNESSLAB_WINDOW}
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
  # Its grep and glob need ripgrep, which it would download into its cache.
  setup:
    - *npm
    - npm install --prefix /agent-deps --ignore-scripts --no-audit --no-fund "@vscode/ripgrep-linux-$arch@1.18.0"
  env:
    PACKAGE: opencode-ai@1.19.5
    OPENCODE_DISABLE_MODELS_FETCH: "1"
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
  command: |
    mkdir -p ~/.cache/opencode/bin
    ln -sf /agent-deps/node_modules/@vscode/ripgrep-linux-*64/bin/rg ~/.cache/opencode/bin/rg
    npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode run --auto
  later_command: npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode run --auto --continue
  instructions: .config/opencode/AGENTS.md
  config:
    # A limit must have an output, so that is read from opencode's own list. The gateway serves one model, also for titles.
    .config/opencode/opencode.json: |
      {"model": "$HARNESSLAB_PROVIDER/$HARNESSLAB_MODEL", "small_model": "$HARNESSLAB_PROVIDER/$HARNESSLAB_MODEL",
       "compaction": {"reserved": $HARNESSLAB_RESERVE}, "provider": {"$HARNESSLAB_PROVIDER": {
        $([ $HARNESSLAB_PROVIDER != gateway ] || echo $HARNESSLAB_API | sed 's/chat/openai-compatible/; s/responses/openai/; s|.*|"npm": "@ai-sdk/&",|')
        "options": {"baseURL": "$OPENAI_BASE_URL", "apiKey": "$OPENAI_API_KEY"},
        "models": {"$HARNESSLAB_MODEL": {"limit": {"context": $HARNESSLAB_WINDOW, "input": $HARNESSLAB_WINDOW, "output": $(
          export DEEPSEEK_API_KEY=dummy OPENROUTER_API_KEY=dummy npm_config_offline=true
          [ $HARNESSLAB_PROVIDER = gateway ] ||
            output=$(/agent-deps/node_modules/opencode-linux-*64/bin/opencode models --pure --verbose $HARNESSLAB_PROVIDER </dev/null |
              awk -v name="$HARNESSLAB_PROVIDER/$HARNESSLAB_MODEL" '$0 == name { found = 1 } found && /"limit"/ { limit = 1 } limit && /"output"/ { print $2 + 0; exit }')
          echo ${output:-16384}
        )}}}
      }}}
  tools:
    read_file: { read: { filePath: $path } }
    write_file: { write: { filePath: $path, content: $content } }
    edit_file: { edit: { filePath: $path, oldString: $old_text, newString: $new_text } }
    run_command: { bash: { command: $command } }

# It is not open source, so no test in CI may install it. The gateway serves one model, so each alias names that one.
claude-code:
  setup: *npm
  env:
    PACKAGE: "@anthropic-ai/claude-code@2.1.358"
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
    IS_SANDBOX: "1"
  command: |
    for alias in HAIKU SONNET OPUS; do export "ANTHROPIC_DEFAULT_${alias}_MODEL=$HARNESSLAB_MODEL"; done
    /agent-deps/node_modules/@anthropic-ai/claude-code-linux-*64/claude --print --model "$HARNESSLAB_MODEL" \
      --permission-mode bypassPermissions --disallowedTools WebSearch $([ $HARNESSLAB_TURN = 1 ] || echo --continue)
  instructions: .claude/CLAUDE.md
  apis: [anthropic]
  tools:
    read_file: { Read: { file_path: $path } }
    run_command: { Bash: { command: $command } }

qwen-code:
  setup: *npm
  env:
    PACKAGE: "@qwen-code/qwen-code@0.24.4"
  # Our settings are its defaults, which leaves .qwen/settings.json to the user.
  command: |
    export QWEN_CODE_SYSTEM_DEFAULTS_PATH=~/.qwen/defaults.json
    type=$(echo $HARNESSLAB_API | sed 's/chat/openai/; s/responses/openai-responses/')
    /agent-deps/node /agent-deps/node_modules/.bin/qwen --auth-type $type --model "$HARNESSLAB_MODEL" --yolo \
      $([ $HARNESSLAB_TURN = 1 ] || echo --continue)
  instructions: .qwen/QWEN.md
  config:
    .qwen/defaults.json: |
      {"model": {"generationConfig": {"contextWindowSize": $HARNESSLAB_WINDOW}},
       "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}
  tools:
    run_command: { run_shell_command: { command: $command } }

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
    export DEEPSEEK_API_BASE=$OPENAI_BASE_URL DEEPSEEK_API_KEY=dummy OPENROUTER_API_BASE=$OPENAI_BASE_URL OPENROUTER_API_KEY=dummy
    prefix=$HARNESSLAB_PROVIDER
    [ $prefix != gateway ] || prefix=$(echo $HARNESSLAB_API | sed 's/chat/openai/')
    [ $HARNESSLAB_API != responses ] || prefix=openai/responses
    /agent-deps/bin/mini --model "$prefix/$HARNESSLAB_MODEL" --yolo --exit-immediately --output $log --task "$(cat ~/AGENTS.md - 2>/dev/null)" >&2 || exit
    /agent-deps/bin/python -c 'import json, sys
    print([m["content"] or "" for m in json.load(sys.stdin)["messages"] if m["role"] == "assistant"][-1])' < $log
  instructions: AGENTS.md
  compacts: false
  tools:
    run_command: { bash: { command: $command } }
    finish: { bash: { command: echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT } }
