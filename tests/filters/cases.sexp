; Filters and outputs whose first extent is ?, in the format of ../cases.sexp.

(case rows-of-every-rank
  (spec (input m f32 (n)) (input a i16 (n)) (input p u8 (n 2 2)) (input q i32 (n w))
        (output b i16 (?)) (output c u8 (? 2 2)) (output d i32 (? w))
        (= b (filter m a)) (= c (filter m p)) (= d (filter m q)))
  (given (m [0.5 0 nan -0.0]) (a [1 2 3 4]) (q [[1 2 3] [4 5 6] [7 8 9] [0 0 0]])
         (p [[[1 2] [3 4]] [[0 0] [0 0]] [[5 6] [7 8]] [[9 9] [9 9]]]))
  (expect (b [1 3]) (c [[[1 2] [3 4]] [[5 6] [7 8]]]) (d [[1 2 3] [7 8 9]])))

(case nothing-passes
  (spec (input a f32 (n)) (output b f32 (?)) (output least f32) (output average f32) (output k i64)
        (= b (filter (> a 9) a)) (= least (minimum b)) (= average (mean b)) (= k (size b 0)))
  (given (a [1 nan 9]))
  (expect (b []) (least inf) (average nan) (k 0)))

; Later statements read an output as it is stored.
(case read-as-stored
  (spec (input a f32 (n)) (output b u8 (?)) (output s i64) (= b (filter (!= a 0) a)) (= s (sum b)))
  (given (a [300 0 -4 2.5]))
  (expect (b [255 0 2]) (s 257)))

(case coordinates
  (spec (input a u8 (d m n)) (output c i32 (? 3)) (= c (where (> a 4))))
  (given (a [[[5 0 0] [0 0 6]] [[0 0 0] [7 8 0]]]))
  (expect (c [[0 0 0] [0 1 2] [1 1 0] [1 1 1]])))

(case one-mask-one-extent
  (spec (input a i32 (n)) (input w i32 (n)) (output b i32 (?))
        (= b (+ (* (filter (> a 0) a) (filter (> a 0) w)) (channel (where (> a 0)) 0))))
  (given (a [2 -1 3 0 4]) (w [10 20 30 40 50]))
  (expect (b [20 92 204])))

; The second mask is on the rows that the first keeps, and so are the places that `where` gives.
(case filter-of-a-filter
  (spec (input a i32 (n)) (output b i32 (?)) (output c i32 (? 1)) (output d i32 (?))
        (= f (filter (> a 0) a))
        (= b (filter (mod f 2) f)) (= c (where (> f 4))) (= d (filter (< f 7) (scan + f))))
  (given (a [3 -5 4 0 7 -1 6]))
  (expect (b [3 7]) (c [[2] [3]]) (d [3 7 20])))

(case totals-of-a-filter
  (spec (input a i32 (n)) (input p i32 (n 2))
        (output totals i64 (8)) (output columns f32 (2)) (output average f32)
        (output bins i32 (4)) (output most i32 (4))
        (= m (< a 5)) (= f (filter m a))
        (= totals [(sum (* f (channel (filter m p) 1))) (product (+ f 1)) (minimum (- f)) (maximum f)
                   (count f) (any (> f 4)) (all (< f 5)) (argmax f)])
        (= columns (mean (filter m p) :axis 0)) (= average (mean (filter m p)))
        (= bins (histogram f 4 :weights (+ f 1)))
        (= most (scatter max (fill (4) -1) f (channel (filter m p) 0))))
  (given (a [9 3 0 7 3 1]) (p [[9 9] [1 2] [3 4] [9 9] [5 6] [7 8]]))
  (expect (totals [32 32 -3 3 3 0 1 0]) (columns [4 5]) (average 4.5) (bins [1 2 0 8])
          (most [3 7 -1 5])))

(case flat-map-with-data-bounds
  (spec (input counts i8 (n)) (input a i32 (n)) (output b i32 (? 2)) (output c i32 (?))
        (= b (flat-map ((i n) (j (at counts i))) [(at a i) j]))
        (= c (flat-map ((p (at counts 3) (at counts 0)) (q p 1)) (+ (* 10 p) q) :where (!= q 0))))
  (given (counts [2 0 3 -1]) (a [100 7 1 7]))
  (expect (b [[100 0] [100 1] [1 0] [1 1] [1 2]]) (c [-11 -9 1 11])))

(case filter-in-each-step
  (spec (input a i32 (n)) (output limit i32) (output b i32 (?))
        (iterate ((least 0)) :times 2
          (= above (filter (> a least) a))
          (= (next least) (at above (div (size above 0) 2))))
        (= limit least) (= b (filter (>= a least) a)))
  (given (a [1 2 3 4 5 6 7]))
  (expect (limit 6) (b [6 7])))

(case state-of-filtered-rows
  (spec (input a i32 (n)) (output b i32 (?))
        (= m (> a (mean (filter (> a 0) a))))
        (iterate ((u (filter m a))) :times 3 (= (next u) (+ u (filter m a))))
        (= b u))
  (given (a [1 -9 8 3 6]))
  (expect (b [32 24])))

(case any-value-may-fill-it
  (spec (input a i32 (n)) (output b i32 (?)) (output c i32 (?)) (= b (- a)) (= c [1 2]))
  (given (a [1 2 3]))
  (expect (b [-1 -2 -3]) (c [1 2])))

(case two-masks
  (spec (input a i32 (n)) (output b i32 (?)) (= b (+ (filter (> a 0) a) (filter (< a 0) a))))
  (refused "only if they come from the same mask"))

(case mask-of-two-axes
  (spec (input a i32 (m n)) (output b i32 (?)) (= b (filter a a)))
  (refused "filter needs a vector as its mask"))

(case mask-of-another-length
  (spec (input m u8 (k)) (input a i32 (n)) (output b i32 (?)) (= b (filter m a)))
  (refused "a row for each element of its mask"))

(case ragged-rows
  (spec (input a i32 (n)) (output b i32 (?)) (= b (flat-map ((i n)) (fill (i) 1))))
  (refused "cannot depend on its binders"))

(case input-of-unknown-length
  (spec (input a i32 (?)) (output b i32) (= b (sum a)))
  (refused "only for the whole first extent of an output"))

(case unknown-second-extent
  (spec (input a i32 (n)) (output b i32 (2 ?)) (= b [a a]))
  (refused "only for the whole first extent of an output"))

(case unknown-in-an-expression
  (spec (input a i32 (n)) (output b i32 ((+ ? 1))) (= b a))
  (refused "only for the whole first extent of an output"))

(case number-has-no-rows
  (spec (input a i32 (n)) (output b i32 (?)) (= b (sum a)))
  (refused "the output b has the shape (?), but this has the shape ()"))

(case rows-of-another-shape
  (spec (input a i32 (n 2)) (output b i32 (? 3)) (= b a))
  (refused "the output b has the shape (? 3), but this has the shape (n 2)"))

(case filter-into-a-fixed-shape
  (spec (input a i32 (n)) (output b i32 (n)) (= b (filter a a)))
  (refused "write ? for a first extent that depends on the data"))
