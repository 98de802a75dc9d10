; Unstructured meshes, in the format of cases.sexp. Most use this rectangle, whose second cell is given
; clockwise. Its faces are 01, 02, 03, 12 and 23.
;
;   3 - 2
;   | / |   4 wide and 3 high
;   0 - 1

(case sides-of-faces
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (output ends i32 (? 4)) (output n f64 (? 3))
        (output corners i32 (nc 3)) (output sides i32 (nc 3))
        (= ends (forall ((f (faces m)))
                  [(number-of (tail f)) (number-of (head f)) (number-of (inside f)) (number-of (outside f))]))
        (= n (forall ((f (faces m))) [(at (normal f) 0) (at (normal f) 1) (measure f)]))
        (= corners (forall ((c (cells m)) (v (vertices c))) v))
        (= sides (forall ((c (cells m)) (f (faces c))) f)))
  (given (m.positions [[0 0] [4 0] [4 3] [0 3]]) (m.corners [[0 1 2] [0 3 2]]))
  (expect (ends [[0 1 0 -1] [2 0 0 1] [3 0 1 -1] [1 2 0 -1] [2 3 1 -1]])
          (n [[0 -1 4] [-0.6 0.8 5] [-1 0 3] [1 0 3] [0 1 4]])
          (corners [[0 1 2] [0 2 3]]) (sides [[0 3 1] [1 4 2]])))

; Beyond the boundary a read gives the cell before it, and an update is dropped.
(case beyond-the-boundary
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (input u i32 (nc)) (output seen i32 (? 3))
        (output got i32 (nc)) (output turned i32 (nc)) (output away i32 (nc 3))
        (= seen (forall ((f (faces m)))
                  [(at u (outside f)) (at u (inside (flip f))) (at u (outside (flip f)))]))
        (update ((total (fill (cells m) 0))) ((f (faces m)))
          (-= (at total (inside f)) (<< 1 (number-of f)))
          (+= (at total (outside f)) (* 100 (at u (inside f)))))
        (update ((back (fill (cells m) 0))) ((f (faces m)))
          (+= (at back (inside (flip f))) 1))
        (= got total) (= turned back)
        (= away (forall ((c (cells m)) (f (faces c))) (outside (towards f c)))))
  (given (m.positions [[0 0] [4 0] [4 3] [0 3]]) (m.corners [[0 1 2] [0 3 2]]) (u [5 7]))
  (expect (seen [[5 5 5] [7 7 5] [7 7 7] [5 5 5] [7 7 7]]) (got [-11 480]) (turned [0 1])
          (away [[-1 -1 1] [0 -1 -1]])))

(case choosing-a-way-round
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (output heads i32 (?)) (output x f64 (?))
        (define (rightwards f) (if (< (at (normal f) 0) 0) (flip f) f))
        (= heads (forall ((f (faces m))) (head (rightwards f))))
        (= x (forall ((f (faces m))) (at (normal (rightwards f)) 0))))
  (given (m.positions [[0 0] [4 0] [4 3] [0 3]]) (m.corners [[0 1 2] [0 3 2]]))
  (expect (heads [1 2 3 2 3]) (x [0 0.6 1 1 0])))

; A face may be marked twice, either way round, and may be inside the mesh.
(case named-groups
  (spec (use mesh)
        (input m (mesh triangles :sets ("a" "b") :regions ("c") :points ("d")) (nv nc))
        (output a i32 (?)) (output both i32 (?)) (output c i32 (?)) (output d i32 (?))
        (output ends i32 (?)) (output finer i32 (4))
        (= a (forall ((f (boundary m "a"))) f))
        (= both (forall ((f (boundary m "b" "a"))) f))
        (= c (forall ((x (region m "c"))) x))
        (= d (forall ((v (points m "d"))) v))
        (= ends (forall ((v (vertices (boundary m "b")))) v))
        (= r (refined m))
        (= finer [(count (boundary r "a")) (sum ((f (boundary r "b"))) (measure f))
                  (sum ((x (region r "c"))) (number-of x)) (count (points r "d"))]))
  (given (m.positions [[0 0] [4 0] [4 3] [0 3]]) (m.corners [[0 1 2] [0 3 2]])
         (m.marked [[3 2] [0 2] [2 3] [1 0]]) (m.marks [1 2 2 1]) (m.cell-marks [0 4])
         (m.vertex-marks [0 8 0 8]))
  (expect (a [0 4]) (both [0 1 4]) (c [1]) (d [1 3]) (ends [0 2 3]) (finer [4 9 22 2])))

; A trapezium given clockwise, a triangle given clockwise, and a vertex that no cell has.
(case mixed-cells
  (spec (use mesh) (input m (mesh mixed) (nv nc)) (output area f64 (nc)) (output middle f64 (nc 2))
        (output counts i32 (nc 3)) (output around i32 (nv)) (output corners i32 (?))
        (= area (measure (cells m)))
        (= middle (centre (cells m)))
        (= counts (forall ((c (cells m))) [(count (vertices c)) (count (faces c)) (count (neighbours c))]))
        (= around (forall ((v (vertices m))) (count (cells v))))
        (= corners (flat-map ((c (cells m)) (v (vertices c))) v)))
  (given (m.positions [[0 0] [6 0] [3 3] [0 3] [6 3] [9 9]]) (m.corners [[0 3 2 1] [1 2 4 -1]]))
  (expect (area [13.5 4.5]) (middle [[2.3333333333333335 1.3333333333333333] [5 2]])
          (counts [[4 4 1] [3 3 1]]) (around [1 2 2 1 1 0]) (corners [0 1 2 3 1 4 2]))
  (within 1e-15))

(case two-tetrahedra
  (spec (use mesh) (input m (mesh tetrahedra) (nv nc)) (output counts i32 (4)) (output volume f64 (nc))
        (output shared f64 (? 3)) (output touching i32 (?))
        (= counts [(count (vertices m)) (count (edges m)) (count (faces m)) (count (boundary m))])
        (= volume (measure (cells m)))
        (= shared (forall ((f (interior m))) (* (normal f) (measure f))))
        (= touching (forall ((f (faces m))) (count (neighbours f)))))
  (given (m.positions [[0 0 0] [2 0 0] [0 3 0] [0 0 4] [0 0 -1]]) (m.corners [[0 2 1 3] [0 2 1 4]]))
  (expect (counts [5 9 7 6]) (volume [4 1]) (shared [[0 0 -3]]) (touching [6 4 4 4 4 4 4])))

(case no-cells
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (output total f64) (output around i32 (nv))
        (= total (+ (sum (measure (faces m))) (count (boundary m))))
        (= around (forall ((v (vertices m))) (count (neighbours v)))))
  (given (m.positions [[0 0] [1 1]]) (m.corners []))
  (expect (total 0) (around [0 0])))

(case field-on-the-wrong-set
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (input h f64 (nv)) (output x f64 (nc))
        (= x (forall ((c (cells m))) (at h c))))
  (refused "a field on the vertices"))

(case set-that-is-not-declared
  (spec (use mesh) (input m (mesh triangles :sets ("inlet")) (nv nc)) (output x i32)
        (= x (count (boundary m "inlte"))))
  (refused "did you mean inlet"))

(case normal-of-an-edge
  (spec (use mesh) (input m (mesh tetrahedra) (nv nc)) (output x f64 (? 3))
        (= x (forall ((e (edges m))) (normal e))))
  (refused "normal needs a face"))

(case head-of-a-face
  (spec (use mesh) (input m (mesh tetrahedra) (nv nc)) (output x i32 (?))
        (= x (forall ((f (faces m))) (head f))))
  (refused "head needs an edge"))

(case unknown-kind-of-cell
  (spec (use mesh) (input m (mesh hexagons) (nv nc)) (output x i32) (= x 0))
  (refused "triangles, quadrilaterals, mixed or tetrahedra"))

(case one-name-twice
  (spec (use mesh) (input m (mesh triangles :sets ("a") :regions ("a")) (nv nc)) (output x i32) (= x 0))
  (refused "two groups"))

(case way-round-is-kept
  (spec (use mesh) (input m (mesh triangles) (nv nc)) (input steps i32)
        (output heads i32 (4)) (output insides i32 (?))
        (= rod (uniform-mesh (3)))
        (= diagonal (member (faces m) 1))
        (iterate ((f diagonal) (still (flip diagonal)) (e (member (edges rod) 1))
                  (wall (member (boundary rod "left") 0))) :times steps
          (= (next f) (flip f)) (= (next still) still) (= (next e) (flip e)) (= (next wall) wall))
        (= heads [(number-of (head f)) (number-of (head still)) (number-of (head e))
                  (missing (outside wall))])
        (update ((all (forall ((g (faces m))) g))) ((i 1)) (:= (at all diagonal) (flip diagonal)))
        (= insides (forall ((g (faces m))) (inside (at all g)))))
  (given (m.positions [[0 0] [4 0] [4 3] [0 3]]) (m.corners [[0 1 2] [0 3 2]]) (steps 3))
  (expect (heads [2 2 1 1]) (insides [0 1 1 0 1])))
