; Random numbers, in the format of cases.sexp. The values after the first case come from a separate
; implementation with unbounded integers.

; The three known answers for threefry2x32 with 20 rounds in Random123's kat_vectors.
(case known-answers
  (spec (input key u32 (n 2)) (input counter u32 (n 2)) (output words u32 (n 2))
        (define (joined w) (+ (channel w 0) (* (wrap i32 (channel w 1)) 0x100000000)))
        (= bits (random-bits (joined key) (joined counter)))
        (= words (stack (wrap u32 bits) (wrap u32 (>> bits 32)))))
  (given (key [[0 0] [0xffffffff 0xffffffff] [0x13198a2e 0x03707344]])
         (counter [[0 0] [0xffffffff 0xffffffff] [0x243f6a88 0x85a308d3]]))
  (expect (words [[0x6b200159 0x99ba4efe] [0x1cb996fc 0xbb002be7] [0xc4923a9c 0x483df7a0]])))

(case fractions
  (spec (input seed i64) (output single i64 (2 2)) (output double i64 (3)) (output one i64)
        (= single (* (random seed (2 2) :stream 2) 16777216))
        (= one (* (random seed () :stream 2) 16777216))
        (= double (* (f64 (random seed (3) :stream 2)) 9007199254740992)))
  (given (seed 7))
  (expect (single [[2279145 2283263] [13913783 13938999]]) (one 12193517)
          (double [6546345097245211 8697374209335712 2745073128266683])))

(case bounds
  (spec (input seed i64) (input bound i64 (n)) (output k i64 (n))
        (= k (random-below seed (n) bound :stream 3)))
  (given (seed -5) (bound [-9 1 2147483648 1000000000000000000 9223372036854775807]))
  (expect (k [0 0 1546462962 803077059649184709 2615789875174252540])))

(case normals
  (spec (input seed i64) (output z f32 (4)) (= z (random-normal seed (4))))
  (given (seed 7))
  (expect (z [-1.0258602 -0.8066416 0.6713854 -0.5240800]))
  (within 1e-6))

(case normals-in-f64
  (spec (input seed i64) (output z f64 (3)) (= z (random-normal seed (3))))
  (given (seed 7))
  (expect (z [1.3071505514625288 0.869159089479108 -0.6817321832534312]))
  (within 1e-14))

; Five standard errors for each of: the first, second and fourth moments, and two correlations.
(case moments
  (spec (input n i32) (output fits bool (5))
        (= z (random-normal 1 (n)))
        (= errors [(mean z) (/ (- (mean (square z)) 1) (sqrt 2)) (/ (- (mean (pow z 4)) 3) (sqrt 96))
                   (mean (* z (shift z 1))) (mean (* z (random-normal 1 (n) :stream 1)))])
        (= fits (< (abs errors) (/ 5 (sqrt n)))))
  (given (n 5000))
  (expect (fits [1 1 1 1 1])))

(case a-stream-for-each-step
  (spec (input seed i64) (output same bool)
        (iterate ((total (fill (3) 0))) :times 2 :index t
          (= (next total) (+ total (random-below seed (3) 1000 :stream t))))
        (= same (all (== total (+ (random-below seed (3) 1000)
                                  (random-below seed (3) 1000 :stream 1))))))
  (given (seed 11))
  (expect (same 1)))

(case many-seeds (spec (output u f32 (2)) (= u (random [1 2] (2)))) (refused "seed"))
(case float-seed (spec (output u f32 (2)) (= u (random 0.5 (2)))) (refused "integer"))
(case bound-of-another-shape
  (spec (output k i32 (2)) (= k (random-below 1 (2) [3 4 5]))) (refused "bound"))
