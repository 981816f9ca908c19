- search: review my diff
  expected: code/review/patch
- search: what does this stack trace mean
  expected: code/explain/error
- search: リリースノートの下書き
  expected: docs/draft/release-notes
