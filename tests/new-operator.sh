#!/bin/sh
# A pack from outside the tree adds operators, and the unchanged binary gives them vectors and
# threads.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

mkdir mine
cat > mine/texture.pack <<'END'
(pointwise (distance ?x ?y) => (- (max ?x ?y) (min ?x ?y)))

; The greatest distance from a pixel to its neighbours under a template.
(operator (roughness ?a (?t template) :border (?border border))
  :with (?over _ (?taps ?weight ?counts) ?value) {neighbourhood ?a ?t 1 ?border none none}
  => (%collect ?over
       (%reduce ?taps (%and {truth ?weight} ?counts) {combiner %max i64} 0
                (distance ?value (%get ?a {indices ?over} ...)))))
END
cat > rough.ins <<'END'
(use texture)
(input a u8 (m n))
(output b u8 (m n))
(= b (roughness a [[0 1 0] [1 0 1] [0 1 0]] :border skip))
END

expect_failure 1 'cannot find the pack texture' "$DSLGEN" rough.ins
sed 1d rough.ins > unloaded.ins
expect_failure 1 'there is no operator called roughness' "$DSLGEN" unloaded.ins -I mine

"$DSLGEN" rough.ins avx2-threads -I mine > rough.c
sed -n '/^static .* rough_b_centre_avx2(/,/^}/p' rough.c > centre.c
grep -qE '_mm256_max_ep[iu](8|16)' centre.c || fail 'the centre has no narrow vectors'
! grep lane centre.c || fail 'the centre does some of its work one lane at a time'
sed -n '/^static .* rough_b_job(/,/^}/p' rough.c > job.c
expect_text job.c 'rough_b_centre_avx2('

"$DSLGEN" run rough.ins avx2-threads -I mine a='[[10 20 200] [13 0 199]]' b=b.npy
values=$(tail -c 6 b.npy | od -An -tu1 | tr -s ' ')
[ "$values" = ' 10 180 180 13 199 199' ] || fail "roughness gave$values"

"$SRCDIR/tests/sweep/run" -I mine -b 'avx2-threads:address avx2-threads:thread' rough.ins > log
cat log
! grep ' 0 threads started' log || fail 'no threads ran'
