; More cases with known values, in the format of cases.sexp.

; A float remainder has the divisor's sign, and is accurate where the quotient is large.
(case float-remainders
  (spec (input a f32 (n)) (input d f32 (n)) (output q f32 (n)) (output r f32 (n))
        (= q (div a d)) (= r (mod a d)))
  (given (a [0.9 1e9 -7.5 7.5 1]) (d [0.1 360 2 -2 inf]))
  (expect (q [8 2777777 -4 -4 0]) (r [0.099999964 280 0.5 -0.5 1])))

; On a pixel, a neighbour that is infinite or NaN does not show.
(case resampling-on-the-pixels
  (spec (input a f32 (m n)) (output b f32 (3 m n))
        (= b [(forall ((i m) (j n)) (sample a i j :border (constant nan)))
              (resize a (m n)) (resize a (m n) :method cubic)]))
  (given (a [[1 inf] [3 4]]))
  (expect (b [[[1 inf] [3 4]] [[1 inf] [3 4]] [[1 inf] [3 4]]])))

; An output that a scan fills directly is still written when another output copies it.
(case copy-of-a-scanned-output
  (spec (input a u8 (n)) (output b i64 (n)) (output c i64 (n)) (= b (scan + a)) (= c b))
  (given (a [1 2 3]))
  (expect (b [1 3 6]) (c [1 3 6])))

; An index that a border has folded back is a number, not a condition.
(case folded-index-in-a-test
  (spec (input k i32 :range (-50 -1)) (input a u8 (n)) (output b i32)
        (= b (at (forall ((i n)) (!= i 0)) k :border mirror)))
  (given (k -3) (a [1 2 3 4 5 6]))
  (expect (b 1)))

; An extent may come from an array, a table or a scalar output.
(case extents-from-data
  (spec (input a i32 (n)) (input p i32 (2)) (input k i32) (output count i32) (output b i32 (3))
        (= count (+ k 1))
        (= b [(sum (crop a (1) ((at p 1)))) (sum (box (at [1 2 4] k))) (sum (scan + (fill (count) 1)))]))
  (given (a [1 2 4 8]) (p [9 2]) (k 2))
  (expect (count 3) (b [6 4 6])))

(case table-in-a-declared-shape
  (spec (input k i32) (output b i32 ((at [1 2 4] k))) (= b 0))
  (refused "cannot look up an array"))

; Each step reads the one before twice, which must not double the generator's work.
(case many-named-steps
  (spec (input a f32 (n)) (output b i32 (n)) (= x0 a)
        (= x1 (/ (+ x0 (/ a x0)) 2)) (= x2 (/ (+ x1 (/ a x1)) 2))
        (= x3 (/ (+ x2 (/ a x2)) 2)) (= x4 (/ (+ x3 (/ a x3)) 2))
        (= x5 (/ (+ x4 (/ a x4)) 2)) (= x6 (/ (+ x5 (/ a x5)) 2))
        (= x7 (/ (+ x6 (/ a x6)) 2)) (= x8 (/ (+ x7 (/ a x7)) 2))
        (= x9 (/ (+ x8 (/ a x8)) 2)) (= x10 (/ (+ x9 (/ a x9)) 2))
        (= x11 (/ (+ x10 (/ a x10)) 2)) (= x12 (/ (+ x11 (/ a x11)) 2))
        (= x13 (/ (+ x12 (/ a x12)) 2)) (= x14 (/ (+ x13 (/ a x13)) 2))
        (= x15 (/ (+ x14 (/ a x14)) 2)) (= x16 (/ (+ x15 (/ a x15)) 2))
        (= x17 (/ (+ x16 (/ a x16)) 2)) (= x18 (/ (+ x17 (/ a x17)) 2))
        (= x19 (/ (+ x18 (/ a x18)) 2)) (= x20 (/ (+ x19 (/ a x19)) 2))
        (= x21 (/ (+ x20 (/ a x20)) 2)) (= x22 (/ (+ x21 (/ a x21)) 2))
        (= x23 (/ (+ x22 (/ a x22)) 2)) (= x24 (/ (+ x23 (/ a x23)) 2))
        (= b x24))
  (given (a [4 10000]))
  (expect (b [2 100])))

; A condition is the index 0 or 1, also where the C compiler vectorises the look-up.
(case condition-as-an-index
  (spec (input a f32 (n)) (input limit f32) (input t f32 (4)) (output b f32 (n))
        (= b (at t (<= a limit))))
  (given (a [1 9 1 1 9 9 1 1 9]) (limit 5) (t [10 20 30 40]))
  (expect (b [20 10 20 20 10 10 20 20 10])))

; A scan in blocks agrees with a recurrence, for a function that has no identity and does not
; commute. One of f32 is as accurate as its f64 totals.
(case scan-across-blocks
  (spec (input n i32) (output wrong i64 (3)) (output last f32)
        (define (then f g)
          (+ (* 256 (bit-and (* (>> f 8) (>> g 8)) 255)) (bit-and (+ (* (>> g 8) f) g) 255)))
        (define (former x y) x)
        (= x (forall ((i n)) (bit-or (mod (* i i 7919) 65521) 256)))
        (recurrence y i64 ((i n)) (if i (then (at y (- i 1)) (at x i)) (at x 0)))
        (= wrong [(count (!= y (scan then x))) (count (!= (at x 0) (scan former x)))
                  (count (!= y (channel (scan then (stack (flip x) x)) 1)))])
        (= last (at (scan + (fill (n) 0.1)) n)))
  (given (n 10000))
  (expect (wrong [0 0 0]) (last 1000)))

; The first best element wins in whichever block it lies, and the first NaN before it.
(case best-across-blocks
  (spec (input n i32) (output b i64 (9))
        (define (marked p q x) (forall ((i n)) (if (or (== i p) (== i q)) x (+ 1.0 (mod i 7)))))
        (= b [(argmin (marked 8191 8192 0)) (argmin (marked 16400 8500 0))
              (argmax (marked 19999 19990 9)) (argmax (marked 19999 9000 9))
              (argmin (+ (marked 5 6 -9) (marked 19999 17000 nan)))
              (argmin (crop (reshape (marked 16400 8500 0) (n 1)) (0 0) (n 2)))
              (argmax (forall ((c 3) (i 100) (j 50)) (and (> c 0) (> i 70) (> (+ i j) 90))))
              (argmin ((i -7 n)) (mod i 9000) :where (> i 0))
              (argmax ((i 400) (j i)) (min j 300))]))
  (given (n 20000))
  (expect (b [8191 8500 19990 9000 17000 17000 8570 9000 45450])))

; Partial results cover each index once, and ZERO is used once.
(case partial-results-over-binders
  (spec (input n i32) (output b i64 (8))
        (define (plus x y) (+ y x))
        (define (later x y) (if y y x))
        (= b [(sum ((i -2 n)) i) (sum ((i 3000) (c 2) (j 1 20)) (* i j) :where c)
              (count ((i 700) (j i)) 1) (sum ((i n 5)) 1) (maximum ((i n) (j 0)) (u8 i) :where 0)
              (reduce plus 7 (fill (n 3) 1)) (reduce plus 7 (fill (n (- n n)) 1))
              (reduce later 0 (forall ((i n)) (* i (< i 9000))))]))
  (given (n 10000))
  (expect (b [50004997 944685000 244650 0 -9223372036854775808 30007 7 8999])))

; A product of sizes might wrap, for all that is known of them.
(case recurrence-down-a-product-of-sizes
  (spec (input a i32 (m n)) (output b i32 ((* m n)))
        (= b (recurrence y i32 ((i (* m n) :down)) (+ 1 (* 2 (at y (+ i 1))) (at y (+ i 2))))))
  (given (a [[0 0] [0 0]]))
  (expect (b [20 8 3 1])))
