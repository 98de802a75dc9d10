; The operators of packs/waist-terms.pack on small inputs, in the format of cases.sexp.

(case rank-3-stencil
  (spec (use waist-terms) (input a u8 (d m n)) (output b i32 (d m n)) (= b (laplacian-3d a)))
  (given (a [[[0 0 0] [0 0 0] [0 0 1]] [[0 0 0] [0 10 0] [0 0 0]] [[0 0 0] [0 0 0] [0 0 0]]]))
  (expect (b [[[0 0 0] [0 10 1] [0 1 -3]] [[0 10 0] [10 -60 10] [0 10 1]] [[0 0 0] [0 10 0] [0 0 0]]])))

; The matrix is [[1 0 2] [0 0 0] [3 4 5] [0 0.5 0]].
(case sparse-product
  (spec (use waist-terms) (input starts i32 ((+ m 1))) (input columns i32 (k)) (input values f32 (k))
        (input x f32 (n)) (output y f32 (m)) (facts (> n 0)) (= y (sparse-product starts columns values x)))
  (given (starts [0 2 2 5 6]) (columns [0 2 0 1 2 1]) (values [1 2 3 4 5 0.5]) (x [1 10 100]))
  (expect (y [201 0 543 5])))

(case filter-feeding-a-sum
  (spec (use waist-terms) (input a i32 (n)) (input limit i32) (output s i64) (= s (total (those-above a limit))))
  (given (a [5 -20 300 4 4000 3]) (limit 4))
  (expect (s 4305)))

(case filter-keeps-order
  (spec (use waist-terms) (input a i32 (n)) (output s i64) (= s (moment (those-above a 0))))
  (given (a [-1 100 0 10 -7 1]))
  (expect (s 123)))

(case filter-keeps-nothing
  (spec (use waist-terms) (input a f32 (n)) (output s f32) (= s (total (those-above a 9.5))))
  (given (a [1 nan 9.5]))
  (expect (s 0)))

; The vector is [100 100 1 1 1].
(case flat-map
  (spec (use waist-terms) (input a i32 (n)) (input counts i8 (n)) (output s i64) (= s (moment (repeated a counts))))
  (given (a [100 7 1 7]) (counts [2 0 3 -1]))
  (expect (s 312)))

(case scan-along-each-axis
  (spec (use waist-terms) (input a u8 (m n)) (output b i32 (m n)) (output c i32 (m n))
        (= b (running-sum a 0)) (= c (running-sum a 1)))
  (given (a [[200 100 1] [200 2 3]]))
  (expect (b [[200 100 1] [400 102 4]]) (c [[200 300 301] [200 202 205]])))

(case scatter
  (spec (use waist-terms) (input a i32 (n)) (output h i32 (3)) (= h (tally [10 20 30] a)))
  (given (a [0 2 2 -1 3 2]))
  (expect (h [11 20 33])))

(case recur
  (spec (use waist-terms) (input a u8 (n)) (output b i32 (n)) (= b (echo a)))
  (given (a [200 200 1 0 0]))
  (expect (b [200 300 151 75 37])))

(case while-with-an-array
  (spec (use waist-terms) (input a u8 (n)) (input steps i32) (output b i32 (n)) (= b (smeared a steps)))
  (given (a [0 100 0 0 0 0]) (steps 3))
  (expect (b [0 100 300 300 100 0])))

(case while-of-no-steps
  (spec (use waist-terms) (input a u8 (n)) (input steps i32) (output b i32 (n)) (= b (smeared a steps)))
  (given (a [1 2]) (steps 0))
  (expect (b [1 2])))

(case while-with-scalars
  (spec (use waist-terms) (input a i32) (input b i32) (output d i32) (= d (greatest-divisor a b)))
  (given (a 1071) (b 462))
  (expect (d 21)))

(case reduce-of-tuples
  (spec (use waist-terms) (input a i32 (n)) (output k i32) (= k (where-least a)))
  (given (a [5 3 9 3 4]))
  (expect (k 1)))

(case reduce-of-no-tuples
  (spec (use waist-terms) (input a i32 (n)) (output k i32) (= k (where-least a)))
  (given (a []))
  (expect (k -1)))

(case reduce-of-tuples-in-each-row
  (spec (use waist-terms) (input a i32 (m n)) (output k i32 (m)) (= k (where-least-in-rows a)))
  (given (a [[5 3 3] [1 2 3] [9 8 -7]]))
  (expect (k [1 0 2])))
