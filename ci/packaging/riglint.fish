# Completion for riglint.

# Whether the line runs one of these commands. A line that names none runs `check`.
function __riglint_runs
    set -l command (commandline -opc)[2]
    contains -- "$command" diff fix merge sample inspect explain init; or set command check
    contains -- $command $argv
end

# The ids of the checks, and their groups.
function __riglint_checks
    command riglint explain 2>/dev/null | string replace -rf '^  ([a-z][a-z-]*)  +' '$1\t'
    printf '%s\tGroup of checks\n' default motion advice all
end

function __riglint_check_list
    set -l chosen (commandline -ct | string replace -r '^--[a-z-]*=' '' | string replace -r '[^,]*$' '')
    printf '%s\n' "$chosen"(__riglint_checks)
end

function __riglint_refs
    git for-each-ref --format='%(refname:short)' 2>/dev/null
end

set -l formats text json html sarif junit github gitlab

set -l first complete -c riglint -n 'test (count (commandline -opc)) = 1'
$first -a check -d 'Lint rigs and folders of them'
$first -a diff -d 'Show what changed between two versions of a rig'
$first -a fix -d 'Repair a rig, and prove that its animation survived'
$first -a merge -d 'Join the JSON reports of several runs'
$first -a sample -d 'Print one pose as JSON'
$first -a inspect -d 'Show the nodes, clips and contacts of a rig'
$first -a explain -d 'Say what a check measures, and how to fix it'
$first -a init -d 'Write a commented riglint.toml'
$first -l version -d 'Print the version'
complete -c riglint -s h -l help -d 'Print help'

set -l report complete -c riglint -n '__riglint_runs check diff merge'
$report -s o -l output -r -d 'Write the report here'
$report -s v -l verbose -d 'Show every finding in full, and notes'
complete -c riglint -n '__riglint_runs check diff fix merge' -l color -x -a 'auto always never' -d 'Colour the text'

set -l output complete -c riglint -n '__riglint_runs check merge'
$output -l format -x -a "$formats" -d 'Kind of report'
$output -l report -r -a (string join ' ' $formats=) -d 'Also write this report'
$output -l curves -d 'Add the measures of each frame'
complete -c riglint -n '__riglint_runs check fix merge' -l fail-on -x -a 'error warning never' -d 'Fail on findings this severe'

set -l rig complete -c riglint -n '__riglint_runs check diff fix sample inspect'
$rig -l clips-from -r -d 'Take the clips from this file'
$rig -l skin -x -d 'The Spine skin to wear'
$rig -l fps -x -d 'Sample at this rate'
$rig -l engine -x -a 'unreal unity unity-humanoid godot none' -d 'The engine that will draw it'
$rig -l config -r -d 'Use this riglint.toml'
$rig -l no-config -d 'Use no riglint.toml'

set -l choice complete -c riglint -n '__riglint_runs check diff fix'
$choice -l clip -x -d 'Only this clip'
$choice -l select -x -a '(__riglint_check_list)' -d 'Run these checks instead'
$choice -l extend-select -x -a '(__riglint_check_list)' -d 'Run these checks too'
$choice -l ignore -x -a '(__riglint_check_list)' -d 'Leave these checks out'
complete -c riglint -n '__riglint_runs check diff' -l as -r -d 'Report one export as if it were this path'
$choice -s j -l jobs -x -d 'Threads to use'

set -l lint complete -c riglint -n '__riglint_runs check fix'
$lint -l skip-non-rigs -d 'Pass over named files that are no rig'
$lint -l baseline -r -d 'Pass the findings in this file'

set -l check complete -c riglint -n '__riglint_runs check'
$check -l baseline-ref -x -a '(__riglint_refs)' -d 'Pass the findings of this git ref'
$check -l write-baseline -r -d 'Record the findings as known'
$check -l changed -x -a '(__riglint_refs)' -d 'Only rigs touched since'
$check -l files-from -r -d 'Lint the paths listed here'
$check -l shard -x -d 'Lint part I of N'

set -l diff_formats text json html github
set -l diff complete -c riglint -n '__riglint_runs diff'
$diff -l format -x -a "$diff_formats" -d 'Kind of report'
$diff -l report -r -a (string join ' ' $diff_formats=) -d 'Also write this report'
$diff -l against -x -a '(__riglint_refs)' -d 'Compare with this git ref'
$diff -l tolerance -x -d 'Share of the height that counts as no move'

set -l fix complete -c riglint -n '__riglint_runs fix'
$fix -s o -l output -r -d 'Write the repaired rig here'
$fix -l in-place -d 'Replace each rig that is repaired'
$fix -l dry-run -d 'Write no rig'
$fix -l all -d 'Also repair what may be meant'
$fix -l cause -x -d 'Only this cause'
$fix -l format -x -a 'text json html' -d 'Kind of report'
$fix -l report -r -a 'text= json= html=' -d 'Also write this report'
$fix -s v -l verbose -d 'List every edit, and the notes'

set -l sample complete -c riglint -n '__riglint_runs sample'
$sample -l clip -x -d 'The clip'
$sample -l time -x -d 'A time in the clip, in seconds'
$sample -l frame -x -d 'A frame of the clip'

complete -c riglint -n '__riglint_runs explain' -f -a '(__riglint_checks)'
complete -c riglint -n '__riglint_runs init' -l print -d 'Print the file instead'
complete -c riglint -n '__riglint_runs init' -l force -d 'Replace riglint.toml'
