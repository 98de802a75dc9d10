; The operators of linalg on small inputs, in the format of cases.sexp.

(case integer-products-are-exact
  (spec (use linalg) (input a i32 (m k)) (input b i32 (k n)) (output c i64 (m n)) (= c (dot a b)))
  (given (a [[2000000000 2000000000] [1 -1]]) (b [[2000000001 0 1] [2000000000 1 1]]))
  (expect (c [[8000000002000000000 2000000000 4000000000] [1 -1 0]])))

(case vectors-on-either-side
  (spec (use linalg) (input a f32 (m n)) (input u u8 (m)) (input v f32 (n))
        (output right f32 (m)) (output left f32 (n)) (output both f32)
        (= right (dot a v)) (= left (dot (transpose a) u)) (= both (dot u right)))
  (given (a [[1 2 3] [4 5 6]]) (u [10 1]) (v [1 0 0.5]))
  (expect (right [2.5 7]) (left [14 25 36]) (both 32)))

(case rows-left-out-may-hold-nan
  (spec (use linalg) (input x f32 (m n)) (input y u8 (m)) (output s f32 (n)) (output none f32 (n))
        (= s (sum-rows x :where (== y 1))) (= none (mean-rows x :where (== y 2))))
  (given (x [[1 2] [nan inf] [5 6]]) (y [1 0 1]))
  (expect (s [6 8]) (none [nan nan])))

(case norm-does-not-overflow
  (spec (use linalg) (input x f32 (n)) (output r f32) (= r (/ (norm x) (maximum x))))
  (given (x [3e30 3e30 3e30 3e30]))
  (expect (r 2)))

; Without exchanging rows, the first pivot would be 0.
(case solve-with-pivoting
  (spec (use linalg) (input a f32 (n n)) (input b f32 (n p)) (output x f32 (n p)) (output d f32)
        (= x (solve a b)) (= d (determinant a)))
  (given (a [[0 2 0] [4 0 1] [2 1 1]]) (b [[4 0] [7 1] [7 1]]))
  (expect (x [[1 0] [2 0] [3 1]]) (d -4)))

(case singular-and-indefinite
  (spec (use linalg) (input a f64 (n n)) (output x f64 (n n)) (output d f64) (output l f64 (n n))
        (= x (inverse a)) (= d (log-determinant a)) (= l (cholesky a)))
  (given (a [[1 2] [2 4]]))
  (expect (x [[nan nan] [nan nan]]) (d -inf) (l [[1 0] [2 nan]])))

; The matrix is [[1 0 2] [0 0 0] [3 9 0]]. Two entries share a place, and two have no such column.
(case sparse-products
  (spec (use linalg) (input starts i64 (4)) (input columns i32 (7)) (input values f32 (7))
        (input x f32 (3)) (output y f32 (3)) (output z f32 (3))
        (= y (sparse:dot starts columns values x))
        (= z (dot x (sparse-from [0 0 1 1 2 2 2] columns values (3 3)))))
  (given (starts [-5 2 4 99]) (columns [0 2 3 -1 0 1 1]) (values [1 2 nan inf 3 4 5]) (x [1 10 100]))
  (expect (y [201 0 93]) (z [301 900 2])))

; The evaluator follows the rewrites of floats, so these values are those of the text as written.
(case rewritten-floats
  (spec (use linalg) (input a f32 (m k)) (input b f32 (k n)) (input c f32 (k n))
        (input u f32 (m)) (input v f32 (n))
        (output chain f32 (m)) (output turned f32 (n)) (output shared f32 (m n))
        (output scaled f32 (m k)) (output total f32)
        (= chain (dot (dot a (dot (identity k) b)) (+ v (fill (n) 0))))
        (= turned (- (dot (transpose b) (dot u a)) (dot (dot u a) c)))
        (= shared (+ (dot a b) (dot a c) (dot a (fill (k n) 0))))
        (= scaled (dot (diagonal u) a))
        (= total (trace (dot b (transpose c)))))
  (given (a [[1 2] [3 -4]]) (b [[1 0 2] [-1 3 5]]) (c [[2 1 0] [0 4 -3]]) (u [2 -1]) (v [1 10 100]))
  (expect (chain [1259 -1513]) (turned [-7 -7 62]) (shared [[1 15 6] [13 -25 -2]])
          (scaled [[2 4] [-3 4]]) (total -1)))

(case sparse-with-no-rows
  (spec (use linalg) (input x i32) (output s i64) (= s (sum (dense (sparse (fill (0 3) x))))))
  (given (x 1))
  (expect (s 0)))

; The state starts as integers, and is float only because of the zeros that a rewrite takes away.
(case rewrites-in-an-iterate
  (spec (use linalg) (input a i32 (n n)) (input v i32 (n)) (output y f32 (n))
        (iterate ((u v)) :times 2
          (= (next u) (+ (dot (transpose a) u) (fill (n) 0.0))))
        (= y (- u (+ u 1))))
  (given (a [[10000 0] [0 1]]) (v [1 1]))
  (expect (y [0 -1])))
