# shellcheck shell=bash
# Completion for riglint. It needs nothing from the bash-completion package.

_riglint_offer() {
  mapfile -t COMPREPLY < <(compgen -P "${3-}" -W "$1" -- "$2")
}

# The ids of the checks, and their groups.
_riglint_checks() {
  command riglint explain 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p'
  echo default motion advice all
}

_riglint() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=check flags
  local commands='check diff fix merge sample inspect explain init'
  local formats='text json html sarif junit github gitlab'
  local report='--format -o --output --report -v --verbose --color'
  local output="$report --curves --fail-on"
  local choice='--clip --select --extend-select --ignore -j --jobs'
  local rig='--clips-from --skin --fps --engine --config --no-config'
  COMPREPLY=()
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
  [[ $command == diff ]] && formats='text json html github'
  [[ $command == fix ]] && formats='text json html'

  # Where nothing is offered, bash completes file names.
  case $before in
    --format) _riglint_offer "$formats" "$word" ;;
    --report) _riglint_offer "${formats// /= }=" "$word" && compopt -o nospace 2>/dev/null ;;
    --fail-on) _riglint_offer 'error warning never' "$word" ;;
    --engine) _riglint_offer 'unreal unity unity-humanoid godot none' "$word" ;;
    --color) _riglint_offer 'auto always never' "$word" ;;
    --select | --extend-select | --ignore)
      _riglint_offer "$(_riglint_checks)" "${word##*,}" "${word%"${word##*,}"}"
      ;;
    --changed | --baseline-ref | --against)
      # Not through compgen -W, which would expand a $(...) in a branch's name.
      mapfile -t COMPREPLY < <(git for-each-ref --format='%(refname:short)' 2>/dev/null |
        while read -r ref; do [[ $ref == "$word"* ]] && printf '%q\n' "$ref"; done)
      ;;
    --clip | --cause | --skin | --fps | --time | --frame | --tolerance | --shard | -j | --jobs)
      compopt +o default 2>/dev/null
      ;;
    *)
      case $command in
        check)
          flags="$output $rig $choice --as --skip-non-rigs --baseline"
          flags+=' --baseline-ref --write-baseline --changed --files-from --shard'
          ;;
        diff) flags="$report $rig $choice --as --tolerance --against" ;;
        fix) flags="$report $rig $choice --in-place --dry-run --all --cause --fail-on --skip-non-rigs --baseline" ;;
        merge) flags=$output ;;
        sample) flags="$rig --clip --time --frame" ;;
        inspect) flags=$rig ;;
        init) flags='--print --force' ;;
      esac
      ((COMP_CWORD > 1)) || flags+=' --version'
      if [[ $word == -* ]]; then
        _riglint_offer "$flags -h --help" "$word"
      elif ((COMP_CWORD == 1)); then
        _riglint_offer "$commands" "$word"
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
      elif [[ $command == explain ]]; then
        _riglint_offer "$(_riglint_checks)" "$word"
      fi
      ;;
  esac
  return 0
}

complete -o default -F _riglint riglint
