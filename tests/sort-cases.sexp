; Sorts, joins and distinct keys on small inputs, in the format of cases.sexp.

(case floats-with-zeros-and-nans
  (spec (input a f32 (n)) (output up i32 (n)) (output down i32 (n)) (output signs f32 (n))
        (output falling f32 (n))
        (= up (argsort a)) (= down (argsort a :down))
        (= signs (/ 1 (sort a))) (= falling (/ 1 (sort a :down))))
  (given (a [nan 0.0 2 -inf -0.0 nan -4 0.0 inf]))
  (expect (up [3 6 1 4 7 2 8 0 5]) (down [8 2 1 4 7 6 3 0 5])
          (signs [0 -0.25 inf -inf inf 0.5 0 nan nan]) (falling [0 0.5 inf -inf inf -0.25 0 nan nan])))

(case whole-range-of-integers
  (spec (input a i64 (n)) (input u u32 (k)) (output b i64 (n)) (output order u8 (n)) (output v u32 (k))
        (= b (sort a :down)) (= order (argsort a :down)) (= v (sort u)))
  (given (a [0 -9223372036854775808 9223372036854775807 -1 0]) (u [4294967295 0 2147483648 7]))
  (expect (b [9223372036854775807 0 0 -1 -9223372036854775808]) (order [2 0 4 3 1])
          (v [0 7 2147483648 4294967295])))

(case rows-and-other-keys
  (spec (input a i8 (n 2 2)) (input key f64 (n)) (input down bool) (output b i8 (n 2 2))
        (output c i8 (n 2 2)) (output order u8 (n))
        (= b (sort a)) (= c (sort a :down :by key)) (= order (argsort key :down down)))
  (given (a [[[1 2] [3 4]] [[1 2] [-3 9]] [[0 9] [9 9]]]) (key [0.5 2.5 0.5]) (down 0))
  (expect (b [[[0 9] [9 9]] [[1 2] [-3 9]] [[1 2] [3 4]]])
          (c [[[1 2] [-3 9]] [[1 2] [3 4]] [[0 9] [9 9]]]) (order [0 2 1])))

(case written-out-and-computed
  (spec (input a u8 (n)) (output b i16 (3)) (output c i16 (n)) (output bins i32 (4)) (output d u8 (n))
        (= b (sort [300 -2 7])) (= c (look-up a [9 3 3] :right-where [1 0 1]))
        (= bins (sort (scatter + [0 0 0 0] (mod a 4) (* 200 a))))
        (iterate ((u a)) :times 2 (= (next u) (* 3 (sort u :down))))
        (= d u))
  (given (a [3 9 4 3]))
  (expect (b [-2 7 300]) (c [2 0 -1 2]) (bins [0 800 1200 1800]) (d [81 36 27 27])))

(case under-binders
  (spec (input a i16 (m n)) (input keys i16 (k)) (output b i16 (m n)) (output least i32 (n))
        (output found i8 (m n))
        (= b (forall ((i m)) (sort (at a i) :down)))
        (= least (sum ((i m)) (argsort (at a i))))
        (= found (forall ((i m)) (look-up (at a i) keys))))
  (given (a [[5 -1 7] [2 9 2]]) (keys [2 7 2]))
  (expect (b [[7 5 -1] [9 2 2]]) (least [1 2 3]) (found [[-1 -1 1] [0 -1 0]])))

(case joins
  (spec (input a i32 (m)) (input c f32 (n)) (input x f64 (k)) (output pairs i32 (? 2))
        (output few i32 (? 2)) (output odd i32 (? 2)) (output no i32 (? 2))
        (= pairs (hash-join a c :left-where (!= a 9)))
        (= few (hash-join a c :left-where (== (forall ((i m)) i) 3)))
        (= odd (hash-join x x))
        (= no (hash-join a c :right-where 0)))
  (given (a [7 5 9 7]) (c [9 7 5.5 7 5]) (x [nan 0.0 -0.0 nan]))
  (expect (pairs [[0 1] [0 3] [1 4] [3 1] [3 3]]) (few [[3 1] [3 3]])
          (odd [[0 0] [0 3] [1 1] [1 2] [2 1] [2 2] [3 0] [3 3]]) (no [])))

(case distinct-keys
  (spec (input a f32 (n 2)) (input mask bool (n)) (output rows i32 (?)) (output numbers i32 (n))
        (= rows (distinct-rows a :where mask)) (= numbers (group-numbers a :where mask)))
  (given (a [[1 nan] [1 2] [0.0 5] [1 nan] [-7 0] [-0.0 5]]) (mask [1 1 1 1 0 1]))
  (expect (rows [2 1 0]) (numbers [2 1 0 2 -1 0])))

; A key and a mask that come from one loop each keep their own type.
(case join-mask-shares-work-with-key
  (spec (input a i32 (m)) (input c f32 (n)) (output first i32 (m))
        (= size (abs c))
        (= first (look-up a size :right-where (> size 8))))
  (given (a [0 9 12]) (c [0 -12 0 0 0 0 0 0 0 9]))
  (expect (first [-1 9 1])))
