; Pictures of unstructured meshes, in the format of cases.sexp. Each shows one channel.

; The mesh is twice as wide as high, so it leaves a row above and below. Its first cell is a dart,
; whose notch must stay empty, and its second goes clockwise.
(case cells-in-a-plane
  (spec (use mesh) (input m (mesh mixed :regions ("a")) (nv nc)) (input u f32 (nc))
        (output all u8 (6 8)) (output some u8 (2 4)) (output high u8 (2 4))
        (define (grey x) (* [1 1 1] (/ x 255)))
        (define (drawn set size)
          (channel (render ((c set)) (grey (at u c)) :size (size (* 2 size)) :background [0 0 0]) 0))
        (= all (channel (render ((c (cells m))) (grey (at u c)) :size (6 8) :background (grey 1)) 0))
        (= some (drawn (region m "a") 2))
        (= high (drawn (subset (cells m) (> u 5)) 2)))
  (given (m.positions [[0 0] [1.1 1.1] [0 4] [4 0] [8 0] [8 4.0]]) (m.corners [[3 1 2 0] [3 5 4 -1]])
         (m.cell-marks [1 0]) (u [5 7]))
  (expect (all [[1 1 1 1 1 1 1 1] [1 1 1 1 1 1 1 7] [5 1 1 1 1 1 7 7] [5 1 1 1 1 7 7 7]
                [5 5 5 1 7 7 7 7] [1 1 1 1 1 1 1 1]])
          (some [[0 0 0 0] [5 0 0 0]]) (high [[0 0 0 7] [0 0 7 7]])))

; A field that is linear on the vertices is linear in the picture.
(case vertices-and-edges
  (spec (use mesh) (output smooth u8 (2 4)) (output lines u8 (5 5)) (output dots u8 (7 7))
        (define (grey x) (* [1 1 1] (/ x 255)))
        (= m (grid-mesh triangles (1 2) :size [4 2]))
        (= square (grid-mesh quadrilaterals (1 1)))
        (= smooth (channel (render ((v (vertices m))) (grey (sum (* [2 20] (position v)))) :size (2 4)) 1))
        (= lines (channel (render ((f (boundary square "left" "top"))) (grey 9) :size (5 5)
                                  :background [0 0 0])
                          2))
        (= dots (channel (render ((v (vertices (boundary square "left")))) (grey (+ 1 (number-of v)))
                                 :size (7 7) :background [0 0 0])
                         0)))
  (given)
  (expect (smooth [[31 33 35 37] [11 13 15 17]])
          (lines [[9 9 9 9 9] [9 0 0 0 0] [9 0 0 0 0] [9 0 0 0 0] [9 0 0 0 0]])
          (dots [[3 3 3 0 0 0 0] [3 3 3 0 0 0 0] [3 3 3 0 0 0 0] [0 0 0 0 0 0 0] [1 1 1 0 0 0 0]
                 [1 1 1 0 0 0 0] [1 1 1 0 0 0 0]])))

; The slice across x lies on the faces between two layers of cells. The view shows the top, the front
; and the right of a cube, each shaded by how squarely it faces the eye: 5/13, 48/65 and 36/65.
(case solids
  (spec (use mesh) (input z f32) (output level u8 (2 2)) (output upright u8 (2 2)) (output seen u8 (4))
        (define (grey x) (* [1 1 1] (/ x 255)))
        (= m (grid-mesh tetrahedra (1 1 2) :size 4))
        (= ramp (forall ((v (vertices m))) (grey (sum (* [1 8 40] (position v))))))
        (= level (channel (render (vertices m) ramp :size (2 2) :slice (0 z)) 0))
        (= upright (channel (render (vertices m) ramp :size (2 2) :slice (2 2)) 0))
        (= view (render ((c (cells m))) (grey 130) :size (9 9) :background [0 0 0]))
        (= seen (at (channel view 0) [1 5 5 0] [4 2 7 0])))
  (given (z 0.5))
  (expect (level [[45 47] [29 31]]) (upright [[130 146] [50 66]]) (seen [90 113 101 0])))

(case nothing-to-draw
  (spec (use mesh) (output blank u8 (h w))
        (= blank (channel (render ((c (cells (grid-mesh triangles (0 0))))) [1 0 0] :size (h w)) 1)))
  (given (h 1) (w 2))
  (expect (blank [[255 255]])))
