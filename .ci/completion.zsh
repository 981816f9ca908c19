# Presses Tab in a real bash and a real zsh, with climpt on PATH.
zmodload zsh/zpty
cd ${0:a:h}/../examples/library

typeset -A setups=(
  'bash --norc -i' 'source /usr/share/bash-completion/bash_completion; source <(climpt completion bash)'
  'zsh -f -i' 'autoload -U compinit; compinit -u -D; bindkey -e; source <(climpt completion zsh)'
)
typeset -A completions=(
  'climpt sea' 'climpt search'
  'climpt cod' 'climpt code'
  'climpt code rev' 'climpt code review'
  'climpt describe code explain ' 'climpt describe code explain error'
  'climpt docs translate page --uv-language=J' 'climpt docs translate page --uv-language=Japanese'
  'climpt code review patch -e s' 'climpt code review patch -e security'
  'climpt code review patch --edition=s' 'climpt code review patch --edition=security'
  'climpt docs draft release-notes --uv-v' 'climpt docs draft release-notes --uv-version'
)
for shell setup in ${(kv)setups}; do
  zpty terminal TERM=dumb HISTFILE=/dev/null $shell
  zpty -w terminal "$setup; echo RE''ADY"
  zpty -r terminal screen '*READY*'
  for typed expected in ${(kv)completions}; do
    # After Tab, the line is turned into an echo of itself.
    zpty -w terminal "$typed"$'\t\C-a'"echo BE''GIN "$'\C-e'" E''ND"
    zpty -r terminal screen '*BEGIN*END*'
    if [[ $screen != *"BEGIN $expected END"* ]]; then
      print -r -- "$shell: '$typed' does not complete to '$expected': ${screen##*BEGIN}" >&2
      exit 1
    fi
  done
  zpty -d terminal
  print "ok: completion in ${shell%% *}"
done
