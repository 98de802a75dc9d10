# shellcheck shell=sh
# What a good design looks like. `design` makes one; the other functions ask about the latest, and
# answer by their status.

# design PROGRAM PLATFORM [OPTION...]
design() {
    program=$SRCDIR/specs/image/$1.ins
    shift
    "$DSLGEN" "$program" "$@" --name f > design.c || fail "cannot generate $program"
    "$DSLGEN" "$program" "$@" --dump synthetic > design.dump || fail "cannot dump $program"
}

# routine NAME: the body of a function, without its signature.
routine() {
    sed -n "/^static .* f_$1(/,/^}/p" design.c | sed '1,/^{/d'
}

has_passes() {
    [ "$(grep -c '(%nest ' design.dump)" -eq "$1" ]
}

# has_partitions CORNERS EDGES: those, one centre and nothing else.
has_partitions() {
    [ "$(grep -c '(%partition "[^"]*" corner' design.dump)" -eq "$1" ] &&
        [ "$(grep -c '(%partition "[^"]*" edge' design.dump)" -eq "$2" ] &&
        [ "$(grep -c '(%partition "[^"]*" centre' design.dump)" -eq 1 ] &&
        [ "$(grep -c '(%partition ' design.dump)" -eq $(($1 + $2 + 1)) ]
}

# The statements of a routine, less its loops' heads and what finds its rows and strips.
work_of() {
    routine "$1" | grep -vE '^ *(for \(.*|\}|)$|int8_t \*[a-z_0-9]* = |ptrdiff_t [a-z]* = min_index\((max_index\()?next'
}

edges_store_zero() {
    for side in top left right bottom; do
        work_of b_${side}_edge > edge.c
        grep -qE '^ *b[a-z_]*\[[^]]*\] = 0;$' edge.c || return 1
        ! grep -vqE '^ *b[a-z_]*\[[^]]*\] = 0;$' edge.c || return 1
    done
}

# has_no_test ROUTINE: it reads a, and nothing in it chooses, compares or clamps.
has_no_test() {
    routine "$1" | grep -q 'a_stride' &&
        ! { work_of "$1" && routine "$1" | grep '_t \*'; } |
        grep -qE '\bif\b|\?| (<|>|<=|>=|==|!=|&&|\|\|) |(min|max)_(i64|index)|blend|_cmp'
}

# Likewise for the strips of a vector routine. Its row pointers may stop at the last row.
strips_have_no_test() {
    routine "$1" | sed '1,/ptrdiff_t next/d' | sed 1d > strips.c
    grep -q _mm strips.c && ! grep -qE '\bif\b|\?|(min|max)_(i64|index)|blend|_cmp' strips.c
}

# The first job does all four edges and no centre; the other jobs do the reverse.
edges_share_one_job() {
    routine b_job | sed -n '/job == 0/,/^    } else/p' > first-job.c
    routine b_job | sed '1,/^    } else/d' > other-jobs.c
    [ "$(grep -c '_edge(' first-job.c)" -eq 4 ] && ! grep -q centre first-job.c &&
        grep -q centre other-jobs.c && ! grep -q '_edge(' other-jobs.c
}

# Pixels are loaded side by side and summed 16 to a register.
centre_has_16_bit_lanes() {
    routine b_centre_avx2 > centre.c
    grep -q '_mm256_add_epi16' centre.c && grep -qE 'i16x16|u8x32' centre.c &&
        ! grep -qE '_mm256_(add|sub|mullo|slli)_epi(32|64)|gather|lane' centre.c
}

# By the formula, or from a table of it.
takes_each_logarithm_once() {
    [ "$(grep -v ^static design.c | grep -oE 'dslgen_log_f32\(|_table\[' | wc -l)" -eq 1 ]
}
