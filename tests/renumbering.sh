#!/bin/sh
# A renumbered mesh is the same mesh, with its neighbours close together.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > same.ins <<'END'
(use mesh)
(output same bool (5))
(output closer bool)

; The cells of a grid, in an order that parts neighbours.
(= grid (grid-mesh triangles (6 8)))
(= corners (forall ((c (cells grid)) (v (vertices c))) (number-of v)))
(= m (mesh-from triangles (position (vertices grid)) (at corners (forall ((k 96)) (mod (* 37 k) 96)))))
(define (spread m)
  (sum ((c (cells m))) (sum ((d (neighbours c))) (abs (- (number-of c) (number-of d))))))
(= closer (< (* 3 (spread (renumbered m))) (spread m)))

(define (side m axis) (sum ((f (boundary m "right"))) (at (centre f) axis)))
(= same
   [(all (== (to-renumbered (cells m) (centre (cells m))) (centre (cells (renumbered m)))))
    (all (== (from-renumbered (vertices m) (position (vertices (renumbered m)))) (position (vertices m))))
    (== (count (faces m)) (count (faces (renumbered m))))
    (== (side (renumbered grid) 0) 6)
    (== (sum ((v (points (renumbered grid) "corners"))) (sum (position v))) 4)])
END
"$DSLGEN" run same.ins --reference same=csv:same.csv > printed
[ "$(tr -d '\n' < same.csv)" = 11111 ] || fail "the renumbered mesh differs: $(cat same.csv)"
expect_text printed 'closer=1'

# A triangle among quadrilaterals stays one.
cat > mixed.ins <<'END'
(use mesh)
(input m (mesh mixed) (nv nc))
(output areas f64 (nc))
(= areas (measure (cells (renumbered m))))
END
"$DSLGEN" run mixed.ins --reference m.positions='[[4 0] [2 0] [2 1] [0 1] [0 0]]' \
    m.corners='[[0 1 2 -1] [1 2 3 4]]' areas=csv:areas.csv
[ "$(tr '\n' ' ' < areas.csv)" = '2 1 ' ] || fail "the areas are $(cat areas.csv)"

echo '(use mesh) (input m (mesh triangles) (nv nc)) (output x f64 (nv))
      (= x (to-renumbered (faces m) (measure (faces m))))' > faces.ins
expect_failure 1 'needs all the cells or all the vertices' "$DSLGEN" faces.ins c
