- name: a commit message names its ticket
  prompt: git/write/commit-message
  options: [--uv-ticket=APP-7]
  stdin: a diff
  contains: ["Refs: APP-7"]

- name: a translation follows its language and glossary
  prompt: docs/translate/page
  options: [--uv-language=Japanese, '--uv-glossary={"prompt": "プロンプト"}']
  stdin: A page
  contains: [です・ます, 'Translate "prompt" as "プロンプト".']

- name: a ticket follows the examples
  prompt: support/classify/ticket
  stdin: It crashes on start.
  contains: ["[assistant]\nquestion\n\n[user]\nIt crashes on start."]
