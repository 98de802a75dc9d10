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
