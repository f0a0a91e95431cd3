# Two summary prompts for `harnesslab recompact`. The first is the baseline.
#
#   deno task recompact examples/cases --config examples/prompts.yaml --backend deepseek
arms:
  today:
    summary_prompt: Summarise the conversation so far, in at most 60 words.
  quoting:
    summary_prompt: Summarise the conversation so far, in at most 60 words. First quote each instruction of the user word for word.
