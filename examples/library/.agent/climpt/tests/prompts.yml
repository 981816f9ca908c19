- name: the security edition shares the findings format
  prompt: code/review/patch
  options: [-e=security]
  stdin: "+ rm -rf $dir"
  contains: [attacker, the most serious first]
  max_tokens: 200
  snapshot: snapshots/security-review.md

- name: rules go to the system message
  prompt: code/review/files
  options: [-f=fixtures/retry.py, --uv-rules=No bare except, --uv-rules=No busy loops, --json]
  snapshot: snapshots/review-files.json

- name: no trailer without a ticket
  prompt: commit-message
  stdin: "+ a line"
  contains: at most 50 characters
  not_contains: "Refs:"

- name: the product comes from the profile
  prompt: docs/write/announcement
  options: [--vars=fixtures/release.yml]
  contains: [Example App 2.0, "- Drop the v1 API (breaking)"]
