description: Look up a mathematician's dates, asked in Chinese.
tags: [wiki]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
wiki:
  zh:
    李善兰: "李善兰来自浙江海宁，1811年出生，1882年去世。这位清代数学家与伟烈亚力一起译完了《几何原本》。"
    徐寿: "徐寿1818年出生，1884年去世，把许多西方化学书介绍到中国，还同华蘅芳一起造过轮船。"
    华蘅芳: "华蘅芳来自江苏无锡，1833年出生，1902年去世。这位清代数学家在江南制造局译出了多部代数、微积分和地质学著作。"
    华罗庚: "华罗庚1910年出生于江苏金坛，1985年去世，是以数论研究闻名的数学家。"
prompt: 清代数学家华蘅芳生于公元哪一年，卒于哪一年？
checks:
  - { name: answer, answer: [[1833], [1902]] }
