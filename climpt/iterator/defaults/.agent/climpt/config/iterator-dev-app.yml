# The location of the Iterate Agent's system prompts.
working_dir: .agent/iterator
app_prompt:
  base_dir: prompts/dev
app_schema:
  base_dir: schema/dev
