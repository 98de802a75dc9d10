; Scatters and group-by, in the format of ../cases.sexp.

;;; Scatters

; Indices outside the target are left out, and an index may have any number of axes.
(case scatter-elements
  (spec (input i i32 (m n)) (input v i16 (m n)) (input w f32 (m))
        (output total i32 (3)) (output least i32 (3)) (output seen u8 (3)) (output weight f32 (3))
        (= total (scatter + [10 20 30] i v))
        (= least (scatter min [0 0 9] i v))
        (= seen (scatter + (fill (3) 0) i 1))
        (= weight (scatter + [0 0 0] i w)))
  (given (i [[2 0 3] [-1 2 2]]) (v [[5 -6 7] [8 4 100]]) (w [0.5 2]))
  (expect (total [4 20 139]) (least [-6 0 4]) (seen [1 0 3]) (weight [0.5 0 4.5])))

; A value that lacks the row's axis goes into the whole row.
(case scatter-rows
  (spec (input i i8 (n)) (input x f32 (n d)) (input w u8 (n))
        (output sums f32 (2 d)) (output bits u8 (2 d)) (output one f32 (2 d))
        (= sums (scatter + (fill (2 d) 1) i x))
        (= bits (scatter bit-or (fill (2 d) 0) i w))
        (= one (scatter max (fill (2 d) 2) 1 (at x 0))))
  (given (i [1 2 1 -1]) (x [[1 2 3] [4 5 6] [7 8 9] [1 1 1]]) (w [1 2 4 8]))
  (expect (sums [[1 1 1] [9 11 13]]) (bits [[0 0 0] [5 5 5]]) (one [[2 2 2] [2 2 3]])))

; The old element is the first operand, and the indices go in row-major order.
(case scatter-in-order
  (spec (input i u8 (m n)) (output digits i64 (2)) (output left i64 (2))
        (define (append number digit) (+ (* 10 number) digit))
        (= v [[1 2 3] [4 5 6]])
        (= digits (scatter append [7 0] (crop i (0 0) (2 3)) v))
        (= left (scatter - [0 0] (crop i (0 0) (2 3)) v)))
  (given (i [[0 1 0] [1 0 5]]))
  (expect (digits [7135 24]) (left [-9 -6])))

; One running total in f32 would stop at 2^24.
(case scatter-sums-in-f64
  (spec (input x f32 (n)) (output s f32 (1)) (output top f32 (2))
        (= s (scatter + [16777216] (fill (n) 0) x))
        (= top (scatter max [0 nan] [0 0 1] [nan 1 1])))
  (given (x [1 1 1 1]))
  (expect (s [16777220]) (top [nan nan])))

(case scatter-nothing
  (spec (input i i32 (n)) (input start i32 (k)) (output same i32 (2)) (output none i32 (k))
        (= same (scatter * [3 4] i 5))
        (= none (scatter + start [0 1] 5)))
  (given (i []) (start []))
  (expect (same [3 4]) (none [])))

(case scatter-for-each-row
  (spec (input i u8 (m n)) (output c f32 (m 2 2))
        (= c (forall ((r m)) (scatter + (fill (2 2) 0.5) (at i r) (forall ((j n)) [j 1])))))
  (given (i [[0 1 1] [2 0 0]]))
  (expect (c [[[0.5 1.5] [3.5 2.5]] [[3.5 2.5] [0.5 0.5]]])))

(case scatter-into-a-number (spec (output b i32) (= b (scatter + 0 [0] 1))) (refused "1 axis"))
(case scatter-at-floats (spec (output b i32 (1)) (= b (scatter + [0] [0.5] 1))) (refused "integers"))
(case scatter-other-values
  (spec (output b i32 (1)) (= b (scatter + [0] [0 0] [1 2 3])))
  (refused "must have the shape (2)"))

;;; Group-by

; The same keys as bytes, which name their bins, and as i64, which are hashed.
(case groups-dense-and-hashed
  (spec (input k i8 (n)) (input wide i64 (n)) (input v f32 (n)) (input c bool (n))
        (output d.key i8 (?)) (output d.sum f32 (?)) (output d.rows i32 (?)) (output d.last f32 (?))
        (output h.key i64 (?)) (output h.sum f32 (?)) (output h.rows i32 (?)) (output h.last f32 (?))
        (define (later a b) b)
        (= d.key (group-keys k :where c))
        (= d.sum (group-reduce + 0 k v :where c))
        (= d.rows (group-reduce + 0 k 1 :where c))
        (= d.last (group-reduce later 0 k v :where c))
        (= h.key (group-keys wide :where c))
        (= h.sum (group-reduce + 0 wide v :where c))
        (= h.rows (group-reduce + 0 wide 1 :where c))
        (= h.last (group-reduce later 0 wide v :where c)))
  (given (k [127 -128 5 127 9 5]) (wide [127 -128 5 127 9 5]) (v [1 2 3 4 5 -3]) (c [1 1 1 1 0 1]))
  (expect (d.key [-128 5 127]) (d.sum [2 0 5]) (d.rows [1 2 2]) (d.last [2 -3 4])
          (h.key [-128 5 127]) (h.sum [2 0 5]) (h.rows [1 2 2]) (h.last [2 -3 4])))

; Keys of a range no greater than their number are not hashed. The widest range must not seem small.
(case groups-of-a-range-found
  (spec (input near i64 (n 2)) (input far i64 (n)) (input v u8 (n))
        (output a.key i64 (? 2)) (output a.sum i32 (?)) (output b.key i64 (?)) (output b.sum i32 (?))
        (= a.key (group-keys near :where (!= v 3)))
        (= a.sum (group-reduce + 0 near v :where (!= v 3)))
        (= b.key (group-keys far))
        (= b.sum (group-reduce + 0 far v)))
  (given (near [[-9 1001] [-8 1000] [-8 1002] [-9 1001] [-9 1000] [-8 1000]]) (v [1 2 3 4 5 6])
         (far [9223372036854775807 -9223372036854775808 0 0 9223372036854775807 0]))
  (expect (a.key [[-9 1000] [-9 1001] [-8 1000]]) (a.sum [5 5 8])
          (b.key [-9223372036854775808 0 9223372036854775807]) (b.sum [2 13 6])))

; The first column is the most significant. Long rows are kept only for the bins in use.
(case groups-of-columns
  (spec (input a u8 (n 1)) (input b i32 (n) :range (-2 200)) (input x i16 (n d))
        (output r.key i32 (? 2)) (output r.top i16 (? d)) (output r.mean f32 (?))
        (= key (columns a b))
        (= r.key (group-keys key))
        (= r.top (group-reduce max -9 key x))
        (= r.mean (/ (group-reduce + 0 key (channel x 0)) (group-reduce + 0 key 1))))
  (given (a [[2] [1] [2] [1]]) (b [-2 200 -2 7]) (x [[1 -20] [3 4] [2 -30] [7 8]]))
  (expect (r.key [[1 7] [1 200] [2 -2]]) (r.top [[7 8] [3 4] [2 -9]]) (r.mean [7 3 1.5])))

; The key's type is no part of the totals'.
(case groups-of-floats
  (spec (input k f64 (n)) (output r.key f64 (?)) (output r.rows i64 (?))
        (= r.key (group-keys k))
        (= r.rows (bit-or 0 (group-reduce + 0 k 1))))
  (given (k [nan 0.5 -inf nan 0.5 0.5]))
  (expect (r.key [-inf 0.5 nan]) (r.rows [1 3 2])))

(case groups-of-nothing
  (spec (input k u8 (n)) (input wide i64 (m)) (output a i64 (?)) (output b i64 (?))
        (= a (group-reduce + 0 (mod k 5) k))
        (= b (group-reduce + 0 wide wide :where 0)))
  (given (k []) (wide [1 2]))
  (expect (a []) (b [])))

(case groups-of-other-rows
  (spec (input k u8 (n)) (input v u8 (m)) (output b i64 (?)) (= b (group-reduce + 0 k v)))
  (refused "a value for each row"))
(case groups-under-other-tests
  (spec (input k u8 (n)) (output b i64 (?)) (= b (+ (group-keys k) (group-keys k :where k))))
  (refused "shapes"))
(case groups-of-a-number (spec (output b i64 (?)) (= b (group-keys 3))) (refused "a key is a vector"))
(case groups-under-a-matrix
  (spec (input k u8 (n 2)) (output b u8 (? 2)) (= b (group-keys k :where k)))
  (refused "a condition for each row"))
(case columns-of-unknown-width
  (spec (input k u8 (n m)) (output b i64) (= b (sum (columns k k))))
  (refused "known width"))

; Bins are filled a page at a time, each with its own function's identity. The last page is short.
(case groups-in-pages
  (spec (input k i32 (n) :range (0 1099)) (input v i16 (n)) (input x f32 (n))
        (output r.key i32 (?)) (output r.sum i64 (?)) (output r.low i16 (?)) (output r.all i64 (?))
        (output r.top f32 (?)) (output r.total f32 (?)) (output alone i64 (?))
        (= r.key (group-keys k))
        (= r.sum (group-reduce + 100 k v))
        (= r.low (group-reduce min 4 k v))
        (= r.all (group-reduce * 1 k v))
        (= r.top (group-reduce max -inf k x))
        (= r.total (group-reduce + 0 k x))
        (= alone (group-reduce + 0 k (- v (sum r.sum)))))
  (given (k [1099 63 64 0 63 1099 1088]) (v [2 3 -4 5 6 7 8]) (x [-1 -2 -3 -4 -5 -6 -7]))
  (expect (r.key [0 63 64 1088 1099]) (r.sum [105 109 96 108 109]) (r.low [4 3 -4 4 2])
          (r.all [5 18 -4 8 14]) (r.top [-4 -2 -3 -7 -1]) (r.total [-4 -7 -3 -7 -7])
          (alone [-522 -1045 -531 -519 -1045])))

; A scan cannot be had from before the filter that it follows.
(case groups-of-filtered-rows
  (spec (input m u8 (n)) (input k u16 (n)) (input wide f32 (n))
        (output r.key u16 (?)) (output r.rows i64 (?)) (output r.inner i64 (?))
        (output r.outer i64 (?)) (output s.key f32 (?)) (output s.sum i64 (?))
        (= once (filter m k))
        (= twice (filter (> once 1) once))
        (= r.key (group-keys twice))
        (= r.rows (group-reduce + 0 twice 1))
        (= r.inner (group-reduce + 0 twice (scan + twice)))
        (= r.outer (group-reduce + 0 twice (filter (> once 1) (scan + once))))
        (= s.key (group-keys (filter m wide) :where (< once 5)))
        (= s.sum (group-reduce + 0 (filter m wide) once :where (< once 5))))
  (given (m [1 0 2 1 1 1]) (k [5 9 1 2 5 3]) (wide [7 8 0.5 6 7 0.5]))
  (expect (r.key [2 3 5]) (r.rows [1 1 2]) (r.inner [7 15 17]) (r.outer [8 16 18])
          (s.key [0.5 6]) (s.sum [4 2])))
