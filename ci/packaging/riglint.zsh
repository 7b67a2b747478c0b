#compdef riglint

# The ids of the checks, and their groups.
_riglint_checks() {
  local -a checks=(${(f)"$(command riglint explain 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\)   */\1:/p')"})
  checks+=({default,motion,advice,all}':group of checks')
  _describe -t checks check checks
}

_riglint_check_list() {
  compset -P '*,'
  _riglint_checks
}

_riglint_report() {
  if compset -P '*='; then _files; else compadd -S = -a formats; fi
}

_riglint_refs() {
  compadd -- ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"}
}

local -a verbs=(
  'check:lint rigs and folders of them'
  'diff:show what changed between two versions of a rig'
  'fix:repair a rig, and prove that its animation survived'
  'merge:join the JSON reports of several runs'
  'sample:print one pose as JSON'
  'inspect:show the nodes, clips and contacts of a rig'
  'explain:say what a check measures, and how to fix it'
  'init:write a commented riglint.toml'
)
local -a formats=(text json html sarif junit github gitlab)
local -a flags=({-h,--help}'[print help]')
local -a report=(
  {-o+,--output=}'[write the report here]:file:_files'
  '*--report=[also write this report]:report:_riglint_report'
  {-v,--verbose}'[show every finding in full, and notes]'
  '--color=[colour the text]:when:(auto always never)'
)
local -a output=($report
  "--format=[kind of report]:format:($formats)"
  '--curves[add the measures of each frame]'
  '--fail-on=[fail on findings this severe]:severity:(error warning never)'
)
local -a choice=(
  '*--clip=[only this clip]:clip: '
  '*--select=[run these checks instead]:check:_riglint_check_list'
  '*--extend-select=[run these checks too]:check:_riglint_check_list'
  '*--ignore=[leave these checks out]:check:_riglint_check_list'
  '--as=[report one export as if it were this path]:path:_files'
  {-j+,--jobs=}'[threads to use]:threads: '
)
local -a rig=(
  '*--clips-from=[take the clips from this file]:file:_files'
  '--skin=[the Spine skin to wear]:skin: '
  '--fps=[sample at this rate]:rate: '
  '--engine=[the engine that will draw it]:engine:(unreal unity unity-humanoid godot none)'
  '(--no-config)--config=[use this riglint.toml]:file:_files'
  '(--config)--no-config[use no riglint.toml]'
)

local command=check
if (( CURRENT == 2 )); then
  flags+=('--version[print the version]')
  [[ $PREFIX == -* ]] || _describe -t commands command verbs
elif (( ${verbs[(I)${(b)words[2]}:*]} )); then
  command=$words[2]
  shift words
  (( CURRENT-- ))
fi

case $command in
  check)
    flags+=($output $rig $choice
      '--skip-non-rigs[pass over named files that are no rig]'
      '(--write-baseline)--baseline=[pass the findings in this file]:file:_files'
      '(--write-baseline)--baseline-ref=[pass the findings of this git ref]:ref:_riglint_refs'
      '(--baseline --baseline-ref)--write-baseline=[record the findings as known]:file:_files'
      '--changed=[only rigs touched since this git ref]:ref:_riglint_refs'
      '--files-from=[lint the paths listed here]:file:_files'
      '--shard=[lint part I of N]:I/N: '
      '*:path:_files') ;;
  diff)
    formats=(text json html github)
    flags+=($report $rig $choice
      "--format=[kind of report]:format:($formats)"
      '--against=[compare each changed rig with this git ref]:ref:_riglint_refs'
      '--tolerance=[share of the height that counts as no move]:share: '
      '*:rig:_files') ;;
  fix)
    formats=(text json html)
    flags+=(${report:#(-o+|--output=)*} $rig ${choice:#--as=*}
      {-o+,--output=}'[write the repaired rig here]:file:_files'
      '(-o --output)--in-place[replace each rig that is repaired]'
      '--dry-run[write no rig]'
      '--all[also repair what may be meant]'
      '*--cause=[only this cause]:cause: '
      "--format=[kind of report]:format:($formats)"
      '--fail-on=[fail on findings this severe]:severity:(error warning never)'
      '--skip-non-rigs[pass over named files that are no rig]'
      '--baseline=[pass the findings in this file]:file:_files'
      '*:path:_files') ;;
  merge) flags+=($output '*:report:_files') ;;
  sample)
    flags+=($rig
      '--clip=[the clip]:clip: '
      '(--frame)--time=[a time in the clip]:seconds: '
      '(--time)--frame=[a frame of the clip]:frame: '
      ':rig:_files') ;;
  inspect) flags+=($rig ':rig:_files') ;;
  explain) flags+=(':check:_riglint_checks') ;;
  init) flags+=('--print[print the file instead]' '--force[replace riglint.toml]' '*:path:_files') ;;
esac
_arguments -S $flags
