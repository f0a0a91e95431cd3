# yaml-language-server: $schema=../schemas/config.schema.json
# Is the larger model worth its price, and can the smaller one write its summaries?
backend: deepseek
arms:
  pro: { strategy: compact, model: deepseek-v4-pro }
  thrifty: { strategy: compact, model: deepseek-v4-pro, summary_model: deepseek-flash }
  flash: { strategy: compact, model: deepseek-flash }
