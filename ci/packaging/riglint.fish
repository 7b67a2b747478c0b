# Completion for riglint.

# Whether the line runs one of these commands. A line that names none runs `check`.
function __riglint_runs
    set -l command (commandline -opc)[2]
    contains -- "$command" merge sample inspect explain init; or set command check
    contains -- $command $argv
end

function __riglint_checks
    command riglint explain 2>/dev/null | string replace -rf '^  ([a-z][a-z-]*)  +' '$1\t'
end

function __riglint_check_list
    set -l chosen (commandline -ct | string replace -r '^--[a-z-]*=' '' | string replace -r '[^,]*$' '')
    printf '%s\n' "$chosen"(__riglint_checks) "$chosen"{default,advice,all}
end

set -l formats text json html sarif junit github gitlab

set -l first complete -c riglint -n 'test (count (commandline -opc)) = 1'
$first -a check -d 'Lint rigs and folders of them'
$first -a merge -d 'Join the JSON reports of several runs'
$first -a sample -d 'Print one pose as JSON'
$first -a inspect -d 'Show the nodes, clips and contacts of a rig'
$first -a explain -d 'Say what a check measures, and how to fix it'
$first -a init -d 'Write a commented riglint.toml'
$first -l version -d 'Print the version'
complete -c riglint -s h -l help -d 'Print help'

set -l output complete -c riglint -n '__riglint_runs check merge'
$output -l format -x -a "$formats" -d 'Kind of report'
$output -s o -l output -r -d 'Write the report here'
$output -l report -r -a (string join ' ' $formats=) -d 'Also write this report'
$output -l curves -d 'Add the measures of each frame'
$output -s v -l verbose -d 'Show every finding in full, and notes'
$output -l fail-on -x -a 'error warning never' -d 'Fail on findings this severe'
$output -l color -x -a 'auto always never' -d 'Colour the text'

set -l rig complete -c riglint -n '__riglint_runs check sample inspect'
$rig -l clips-from -r -d 'Take the clips from this file'
$rig -l skin -x -d 'The Spine skin to wear'
$rig -l fps -x -d 'Sample at this rate'
$rig -l engine -x -a 'unreal unity unity-humanoid godot none' -d 'The engine that will draw it'
$rig -l config -r -d 'Use this riglint.toml'
$rig -l no-config -d 'Use no riglint.toml'

set -l check complete -c riglint -n '__riglint_runs check'
$check -l clip -x -d 'Only this clip'
$check -l select -x -a '(__riglint_check_list)' -d 'Run these checks instead'
$check -l extend-select -x -a '(__riglint_check_list)' -d 'Run these checks too'
$check -l ignore -x -a '(__riglint_check_list)' -d 'Leave these checks out'
$check -l skip-non-rigs -d 'Pass over named files that are no rig'
$check -l as -r -d 'Report one export as if it were this path'
$check -l baseline -r -d 'Pass the findings in this file'
$check -l baseline-ref -x -a '(git for-each-ref --format="%(refname:short)" 2>/dev/null)' -d 'Pass the findings of this git ref'
$check -l write-baseline -r -d 'Record the findings as known'
$check -l changed -x -a '(git for-each-ref --format="%(refname:short)" 2>/dev/null)' -d 'Only rigs touched since'
$check -l files-from -r -d 'Lint the paths listed here'
$check -l shard -x -d 'Lint part I of N'
$check -s j -l jobs -x -d 'Threads to use'

set -l sample complete -c riglint -n '__riglint_runs sample'
$sample -l clip -x -d 'The clip'
$sample -l time -x -d 'A time in the clip, in seconds'
$sample -l frame -x -d 'A frame of the clip'

complete -c riglint -n '__riglint_runs explain' -f -a '(__riglint_checks)'
complete -c riglint -n '__riglint_runs init' -l print -d 'Print the file instead'
complete -c riglint -n '__riglint_runs init' -l force -d 'Replace riglint.toml'
