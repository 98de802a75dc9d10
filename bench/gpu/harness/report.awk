# Prints the table. The first file has each workload's name and role, and the second the lines that
# bench.c and cupy_peer.py print. It needs the variables size and megabytes.

BEGIN {
    FS = "\t"
    TARGET = 70
    LAYOUT = "%-14s %-21s %9s %7s %9s %7s %7s %7s  %s"
    has_target = size == "3840x2160" && megabytes >= 512
}

FNR == NR {
    split($0, words, " ")
    names[++count] = words[1]
    roles[words[1]] = words[2]
    next
}

{
    bytes[$1] = $3
    seconds[$1, $2] = $4 + 0
    is_design = $2 != "copy" && $2 != "long copy" && $2 != "CuPy"
    if (is_design && (!($1 in best) || seconds[$1, $2] < seconds[$1, best[$1]]))
        best[$1] = $2
}

function print_line(line)
{
    sub(/ +$/, "", line)
    print line
}

# A share is rounded down, so that one which misses the target never shows as 70%.
function print_row(name, design, label,    time, share, cupy, verdict)
{
    time = seconds[name, design]
    share = int(100 * seconds[name, "copy"] / time)
    cupy = ((name, "CuPy") in seconds) ? sprintf("%.1fx", seconds[name, "CuPy"] / time) : "-"
    if (roles[name] == "stencil")
        verdict = !has_target ? "n/a" : share >= TARGET ? "met" : "missed"
    print_line(sprintf(LAYOUT, label, design, sprintf("%.1f", 1e6 * time),
                       sprintf("%.1f", bytes[name] / time / 1e9),
                       sprintf("%.1f", bytes[name] / seconds[name, "copy"] / 1e9), share "%",
                       int(100 * seconds[name, "long copy"] / time) "%", cupy, verdict))
}

END {
    print ""
    print_line(sprintf(LAYOUT, "workload", "design", "median us", "GB/s", "copy GB/s", "of copy",
                       "of long", "vs CuPy", "target"))
    for (k = 1; k <= count; k++) {
        name = names[k]
        if ((name, "default") in seconds)
            print_row(name, "default", name)
        else
            print_line(sprintf(LAYOUT, name, "default", "failed", "", "", "", "", "", ""))
        if (roles[name] == "stencil" && name in best)
            print_row(name, best[name], "  best")
    }
    print ""
    print "Pictures are " size ". Calls and copies rotate over at least " megabytes " MB of them,"
    print "so both go to memory if the cache is much smaller than that."
    print "GB/s counts bytes read and written, of which a copy moves as many as a call."
    print "\"of long\" is against one long copy for the whole rotation. Above 1x beats CuPy."
    print "The target is " TARGET "% of copy for 3x3 stencils, at 3840x2160 with -m 512 or more."
}
