; Iterates that emit, in the format of cases.sexp.

(case emit-every-few-steps
  (spec (input a i32 (n)) (input steps i32 :range (0 99)) (input every i32 :range (1 99))
        (output rows u8 ((div (+ steps every -1) every) n)) (output b i32 (n))
        (iterate ((x a)) :times steps :every every :index t
          (= (next x) (+ x t))
          (emit rows x))
        (= b x))
  (given (a [0 250]) (steps 7) (every 3))
  (expect (rows [[0 250] [3 253] [15 255]]) (b [21 271])))

(case emit-sees-the-step
  (spec (input a f32 (n)) (output changes f32 (3)) (output later f32 (3 n))
        (iterate ((x a)) :times 3
          (= (next x) (/ x 2))
          (= change (maximum (- x (next x))))
          (emit changes change)
          (emit later (next x))))
  (given (a [8 4]))
  (expect (changes [4 2 1]) (later [[4 2] [2 1] [1 0.5]])))

(case emit-until-a-test
  (spec (input a i32) (output rows i32 (?)) (output b i32)
        (iterate ((x a)) :times 100 :every 2 :until (>= x 16)
          (= (next x) (* 2 x))
          (emit rows x))
        (= b x))
  (given (a 1))
  (expect (rows [1 4 16]) (b 32)))

; The state comes back every two steps, which is not stable.
(case emit-until-stable
  (spec (input a i32 (n)) (output rows i32 (? n)) (output turns i64)
        (iterate ((x a)) :times 9 :until stable (= (next x) (max (- x 1) 0)) (emit rows x))
        (iterate ((y a)) :times 9 :every 2 :until stable (= (next y) (- y)) (emit seen y))
        (= turns (size seen 0)))
  (given (a [2 1]))
  (expect (rows [[2 1] [1 0] [0 0]]) (turns 5)))

(case emit-records
  (spec (record pair (x i32) (y f32)) (input steps i32) (output rows pair (?))
        (iterate ((p (record (x 0) (y 1)))) :times steps :every 2 :until (> p.x 3)
          (= (next p) (record (x (+ p.x 1)) (y (/ p.y 2))))
          (emit rows p)))
  (given (steps 20))
  (expect (rows.x [0 2 4]) (rows.y [1 0.25 0.0625])))

(case emit-from-an-inner-loop
  (spec (input a i32) (output b i64)
        (iterate ((x a)) :times 2
          (iterate ((y x)) :times 3 (= (next y) (+ y 1)) (emit seen u8 y))
          (= (next x) (sum seen)))
        (= b x))
  (given (a 99))
  (expect (b 765)))

; A scatter into a state is done in place only if nothing else reads the old state.
(case scatter-into-a-state
  (spec (input a i32 (n)) (output b i64 (4)) (output c i64 (4))
        (iterate ((x (fill (4) 1)) (y (fill (4) 2))) :times 2
          (= (next x) (scatter * x a 3))
          (= (next y) (scatter * y a (at y 0))))
        (= b x) (= c y))
  (given (a [0 2 2 9]))
  (expect (b [9 1 81 1]) (c [16 2 128 2])))

(case emit-until-stable-has-a-size
  (spec (input a u8 (n)) (output b i32 (? n))
        (iterate ((u a)) :times 9 :until stable
          (= (next u) (shift u 1))
          (emit frames u))
        (= b (+ frames (forall ((i (size frames 0))) (* 10 i)))))
  (given (a [1 2 3]))
  (expect (b [[1 2 3] [12 13 13] [23 23 23]])))

(case emit-until-in-another-loop
  (spec (input a i32) (output b i64)
        (iterate ((start a)) :times 2
          (iterate ((x start)) :times 9 :until stable
            (= (next x) (div x 2))
            (emit seen x))
          (= (next start) (+ (sum seen) (size seen 0))))
        (= b start))
  (given (a 8))
  (expect (b 44)))
