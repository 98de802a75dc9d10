; (use query), in the format of cases.sexp. Parameters have their stored values: a decimal's units,
; a date's days and the bytes of text.

;;; Decimals

; In floats 0.1 + 0.2 is not 0.3, and 0.07 is not 0.06 + 0.01.
(case exact-literals
  (spec (use query)
        (input a (decimal 3 2) (n)) (output sum bool (n)) (output upto bool (n)) (output fine bool (n))
        (= sum (== (+ a 0.2) 0.3))
        (= upto (<= a (+ 0.06 0.01)))
        (= fine (> a 0.0699999999)))
  (given (a [10 7 6]))
  (expect (sum [1 0 0]) (upto [0 1 1]) (fine [1 1 0])))

(case literals-in-arrays-and-choices
  (spec (use query)
        (input a (decimal 3 1) (2)) (input c bool) (output same bool (2)) (output times (decimal 18 17) (2))
        (= same (== (* a 3) [0.3 0.9]))
        (= times (* a (if c 0.7 (- 1 0.9)))))
  (given (a [1 3]) (c 1))
  (expect (same [1 1]) (times [7000000000000000 21000000000000000])))

(case from-floats
  (spec (use query) (input x f32 (n)) (output d (decimal 4 2) (n)) (= d x))
  (given (x [0.125 -1.125 0.374 nan -1e30 inf]))
  (expect (d [13 -113 37 10000 -10000 10000])))

(case long-literals
  (spec (use query) (output a (decimal 18 2)) (output b (decimal 9 8))
        (= a (decimal 18 2 "-1234567890123456.78")) (= b 1/3))
  (given)
  (expect (a -123456789012345678) (b 33333333)))

(case scales
  (spec (use query)
        (input a (decimal 5 2) (n)) (input b (decimal 4 3) (n)) (input k i16)
        (output wide (decimal 12 6) (n)) (output cents (decimal 9 2) (n)) (output least (decimal 6 3) (n))
        (output whole i32 (4 n)) (output real f64 (n))
        (= wide (- (* a b) k))
        (= cents (* a b))
        (= least (min a b 2))
        (= whole [(floor a) (ceil a) (trunc a) (round a)])
        (= real (* a (sqrt 4))))
  (given (a [250 -150 1]) (b [10 10 -499]) (k 1))
  (expect (wide [-975000 -1015000 -1004990]) (cents [3 -2 0]) (least [10 -1500 -499])
          (whole [[2 -2 0] [3 -1 1] [2 -1 0] [3 -2 0]]) (real [5 -3 0.02])))

; A quotient is rounded once, so a third times 3 is 1. The long division needs 27 digits.
(case quotients
  (spec (use query)
        (input a (decimal 18 0) (n)) (input b (decimal 18 0) (n))
        (output q (decimal 18 9) (n)) (output back (decimal 4 2)) (output more bool (n))
        (= q (/ a b))
        (= back (* (/ (decimal 1 0 1) 3) 3))
        (= more (> (/ a b) -0.5)))
  (given (a [2 -1 1 200000000000000000 5]) (b [3 2000000000 -1 300000000000000001 0]))
  (expect (q [666666667 -1 -1000000000 666666667 1000000000000000000]) (back 100) (more [1 1 0 1 1])))

; Neither the cross products nor a's units at b's scale fit in 64 bits.
(case comparisons-of-large-values
  (spec (use query)
        (input a (decimal 18 0) (n)) (input b (decimal 18 9)) (output r i64 (3 n))
        (= r [(< (/ a (+ a 1)) (/ (decimal 15 0 999999999999998) 999999999999999)) (< a (* b b)) (floor (/ a -7))]))
  (given (a [999999999999997 999999999999998 999999999999999]) (b 100000000000000000))
  (expect (r [[1 0 0] [1 1 1] [-142857142857143 -142857142857143 -142857142857143]])))

; 2^32 squared wraps to 0. Infinities are stored with one digit too many, and stay infinite.
(case overflow
  (spec (use query)
        (input a (decimal 10 0) (n))
        (output p (decimal 18 0) (n)) (output undone (decimal 18 0) (n)) (output big bool (n))
        (output small (decimal 2 0) (n)) (output halved (decimal 9 1) (n)) (output real f32 (n))
        (= p (* a (abs a)))
        (= undone (- (* a a) (* a a)))
        (= big (> (* a a) 1000))
        (= small a)
        (= halved (* small 0.5))
        (= real (* a (abs a))))
  (given (a [4294967296 -4294967296 -30]))
  (expect (p [1000000000000000000 -1000000000000000000 -900])
          (undone [1000000000000000000 1000000000000000000 0]) (big [1 1 0])
          (small [100 -100 -30]) (halved [1000000000 -1000000000 -150])
          (real [18446744073709551616.0 -18446744073709551616.0 -900])))

; Both products overflow. The first pair differ by 1 in 10^24, and the second pair are equal.
(case tests-see-past-overflow
  (spec (use query)
        (input a (decimal 13 2) (n)) (input b (decimal 13 2) (n)) (output r i8 (7 n))
        (= left (* a a))
        (= right (* (- b 0.01) (+ a (- a b) 0.01)))
        (= r [(> left right) (== left (* a b)) (sign (- right left)) (< (abs (- right left)) 0.0002)
              (< (/ left a) (+ a 0.01)) (< (/ 1 (- right left)) 0) (< left (f64 1e30))]))
  (given (a [1000000000000 -1000000000000]) (b [1000000000000 -999999999999]))
  (expect (r [[1 0] [1 0] [-1 0] [1 1] [1 1] [1 0] [1 1]])))

; Each sum passes 2^63, and they differ by 1. A cast's infinity has no size, so it is the greatest.
(case having-sees-past-overflow
  (spec (use query)
        (input a (decimal 18 0) (n)) (output kept i32 (?)) (output middle f64) (output beyond bool)
        (= t (flat-map ((i n) (copy 12))
               (record (k i) (x (decimal 18 0 (- (at a i) (== copy i)))) (y (at a i)))))
        (= kept (field (from t
                         (group-by (k) (p (sum x)) (q (sum y)))
                         (order-by k :down)
                         (where (== (- q p) 1) (> p 0)))
                       k))
        (= middle (mean (abs t.y)))
        (= beyond (> (decimal 2 0 (at a 0)) (sum (abs t.y)))))
  (given (a [900000000000000000 -900000000000000000 900000000000000000]))
  (expect (kept [2 0]) (middle 900000000000000000.0) (beyond 1)))

; The first row's sum is 2^64, which wraps to 0. The second wraps on the way, and comes back.
(case sums-that-wrap
  (spec (use query)
        (input a (decimal 18 0) (2 2)) (output s (decimal 18 0) (2))
        (= s (sum ((k 64)) (at a [0 1] (div k 32)))))
  (given (a [[288230376151711744 288230376151711744] [999999999999999999 -999999999999999998]]))
  (expect (s [1000000000000000000 32])))

(case decimal-state
  (spec (use query)
        (input rate (decimal 4 3)) (output owed (decimal 9 2))
        (iterate ((debt (decimal 9 2 100))) :times 3 (= (next debt) (decimal 9 2 (* debt (+ 1 rate)))))
        (= owed debt))
  (given (rate 55))
  (expect (owed 11742)))

;;; Dates

(case calendar
  (spec (use query)
        (input d date (n)) (output parts i32 (3 n)) (output later date (n)) (output gap i32 (n))
        (output same bool) (output first date)
        (= parts [(year d) (month d) (day d)])
        (= later (+ (add-months d 12) 1))
        (= gap (- d "2000-02-28"))
        (= same (all (== d (date-of (year d) (month d) (day d)))))
        (= first (max (minimum d) "1900-01-01")))
  (given (d [11016 -1 -25509 -719162 2932896]))
  (expect (parts [[2000 1969 1900 1 9999] [2 12 2 1 12] [29 31 28 1 31]])
          (later [11382 365 -25143 -718796 2933263]) (gap [1 -11016 -36524 -730177 2921881])
          (same 1) (first -25567)))

;;; Text

(case text-tests
  (spec (use query)
        (input t (text 3) (n)) (input key (text 5)) (output r bool (8 n))
        (= r [(== t "ab") (!= t key) (< t "ab") (>= t "abcd") (starts-with t "ab") (ends-with t "b")
              (contains t "bc") (contains t "")]))
  (given (t [[97 98 0] [97 98 99] [0 0 0] [195 169 98]]) (key [97 98 99 0 0]))
  (expect (r [[1 0 0 0] [1 0 1 1] [0 0 1 0] [0 0 0 1] [1 1 0 0] [1 0 0 1] [0 1 0 0] [1 1 1 1]])))

; As many rows as bytes, so a literal laid along the wrong axis would go unnoticed by the shapes.
(case text-choices
  (spec (use query)
        (input t (text 2) (2)) (output r (text 3) (2)) (output least (text 2) (2))
        (= r (if (== t "a") "no" t))
        (= least (min t "b")))
  (given (t [[97 0] [99 100]]))
  (expect (r [[110 111 0] [99 100 0]]) (least [[97 0] [98 0]])))

;;; Queries

; An aggregate in a clause is over the rows that are left.
(case where-and-select
  (spec (use query)
        (record in (x i32) (y i32)) (record out (x i32) (half (decimal 9 2)) (tag (text 2)))
        (input t in (n)) (input y i32) (input least i32) (output r out (?))
        (= r (from t (where (>= x least) (!= y 0)) (where (> x (mean x)))
                   (select x (half (* y 0.5)) (tag "ok")))))
  (given (t.x [-900 2 3 7 8 900]) (t.y [1 1 1 3 5 0]) (y 0) (least 2))
  (expect (r.x [7 8]) (r.half [150 250]) (r.tag [[111 107] [111 107]])))

(case groups
  (spec (use query)
        (record in (name (text 2)) (on date) (price (decimal 5 2)) (k i32) (w f32))
        (record out (name (text 2)) (on date) (n i32) (total (decimal 9 2)) (top (decimal 5 2))
                (each (decimal 9 3)) (least i32) (weight f32) (share (decimal 5 4)))
        (input t in (n)) (output r out (?))
        (define (share-of test) (/ (count test) (count (or test 1))))
        (= r (from t
               (where (!= k 9))
               (group-by (name on)
                 (n (count)) (total (sum price)) (top (maximum price)) (each (mean k))
                 (least (minimum k)) (weight (mean w)) (share (share-of (> price 0)))))))
  (given (t.name [[98 0] [97 98] [98 0] [98 0] [122 0] [98 0]]) (t.on [5 5 5 -1 5 5])
         (t.price [100 -5 -20 7 1 1]) (t.k [1 2 3 4 9 4]) (t.w [1 2 3 4 5 8]))
  (expect (r.name [[97 98] [98 0] [98 0]]) (r.on [5 -1 5]) (r.n [1 1 3]) (r.total [-5 7 81])
          (r.top [-5 7 100]) (r.each [2000 4000 2667]) (r.least [2 4 1]) (r.weight [2 4 4])
          (r.share [0 10000 6667])))

; A float beside an integer that no float holds.
(case mixed-keys-and-having
  (spec (use query)
        (record in (id i64) (w f32)) (record out (id i64) (w f32) (n i32))
        (input t in (n)) (output r out (?))
        (= r (from t (group-by (id w) (n (count))) (where (< n 3)) (order-by n :down id :down w))))
  (given (t.id [9007199254740993 9007199254740992 9007199254740993 9007199254740993 1 1 1])
         (t.w [nan 0.5 nan 0.5 2 2 2]))
  (expect (r.id [9007199254740993 9007199254740993 9007199254740992]) (r.w [nan 0.5 0.5]) (r.n [2 1 1])))

(case totals-of-nothing
  (spec (use query)
        (record in (price (decimal 5 2)))
        (record out (n i32) (total (decimal 9 2)) (each (decimal 4 2)) (top (decimal 4 2)))
        (input t in (n)) (output r out (1))
        (= r (from t (where (< price 0))
                   (group-by () (n (count)) (total (sum price)) (each (mean price)) (top (maximum price))))))
  (given (t.price [1 2]))
  (expect (r.n [0]) (r.total [0]) (r.each [10000]) (r.top [-10000])))

; Keys of different scales and widths, written either way round, and several matches for a row.
(case joins
  (spec (use query)
        (record left (id i32) (code (text 1)) (v i32)) (record right (id (decimal 4 1)) (code (text 2)) (w i32))
        (record out (v i32) (w i32)) (record one (v i32))
        (input a left (m)) (input b right (n))
        (output r out (?)) (output some one (?)) (output none one (?))
        (= r (from a (where (> v 0))
                   (join (from b (where (!= w 40))) :as o (== o.id id) (== code o.code))
                   (select v o.w) (order-by w :down) (limit 3)))
        (= some (from a (semi-join b (== id id))))
        (= none (from a (anti-join b (== id id)))))
  (given (a.id [1 2 1 3 1]) (a.code [[120] [120] [120] [120] [120]]) (a.v [1 2 3 4 0])
         (b.id [10 10 20 10 35]) (b.code [[120 0] [120 0] [120 121] [120 0] [120 0]]) (b.w [10 20 30 40 50]))
  (expect (r.v [1 3 1]) (r.w [20 20 10]) (some.v [1 2 3 0]) (none.v [4])))

(case empty-tables
  (spec (use query)
        (record in (id i32) (v (decimal 4 1))) (input a in (m)) (input k i32) (output r in (?)) (output s in (?))
        (= r (from a (join a :as b (== id b.id)) (group-by (id) (v (mean b.v))) (order-by v) (limit 5)))
        (= s (from a (limit k))))
  (given (a.id []) (a.v []) (k -1))
  (expect (r.id []) (r.v []) (s.id []) (s.v [])))

; What reads no data, or is looked up, may follow a sort.
(case ranks-after-a-sort
  (spec (use query) (input a i32 (n)) (input prizes i32 (2)) (output r i32 (n))
        (= r (field (from (record a)
                      (order-by a :down)
                      (extend (rank (forall ((i n)) i)))
                      (select (b (+ a (at prizes rank) (at prizes 1)))))
                    b)))
  (given (a [1 3 2]) (prizes [100 10]))
  (expect (r [113 22 21])))

;;; Mistakes

(case unknown-column
  (spec (use query) (output r u8) (= r (size (from (record (price [1])) (where (> prise 0))) 0)))
  (refused "did you mean price?"))
(case unknown-clause
  (spec (use query) (output r u8) (= r (size (from (record (x [1])) (groupby (x))) 0)))
  (refused "did you mean group-by?"))
(case malformed-clause
  (spec (use query) (output r u8) (= r (size (from (record (x [1])) (limit)) 0)))
  (refused "expected (limit N)"))
(case not-aggregated
  (spec (use query) (output r u8) (= r (size (from (record (x [1]) (y [2])) (group-by (x) y)) 0)))
  (refused "y is neither a key nor an aggregate"))
(case column-beside-an-aggregate
  (spec (use query) (output r u8)
        (= r (size (from (record (x [1])) (group-by (x) (y (* x (count))))) 0)))
  (refused "combine them in a select"))
(case count-of-text
  (spec (use query) (output r u8) (= r (size (from (record (x ["a"])) (group-by () (y (count x)))) 0)))
  (refused "(count) gives the number of rows"))
(case text-with-a-number
  (spec (use query) (output r u8) (= r (size (from (record (x ["a"])) (where (== x 1))) 0)))
  (refused "cannot compare text with a number"))
(case outside-array-after-a-sort
  (spec (use query) (input a i32 (n)) (output r i32 (?))
        (= r (field (from (record a) (order-by a) (select (b a)) (where (> b 0) (< b a))) b)))
  (refused "order-by has moved the rows"))
(case outside-column-after-a-sort
  (spec (use query) (input a (decimal 3 1) (n)) (output r f32 (?)) (= t (record (x (* a 2))))
        (= r (field (from t (order-by x) (select t.x)) x)))
  (refused "order-by has moved the rows"))
(case whole-column
  (spec (use query) (output r u8) (= r (size (from (record (x [1])) (select (y (scan + x)))) 0)))
  (refused "row by row"))
(case ambiguous-column
  (spec (use query) (= t (record (x [1]) (y [2]))) (output r u8)
        (= r (size (from t (join t (== x x)) (where y)) 0)))
  (refused "two columns are called y"))
(case join-on-one-side
  (spec (use query) (output r u8)
        (= r (size (from (record (x [1]) (y [2])) (join (record (z [1])) (== x y))) 0)))
  (refused "one table on each side"))
(case join-of-unlike-kinds
  (spec (use query) (output r u8)
        (= r (size (from (record (x [1])) (join (record (z ["a"])) (== x z))) 0)))
  (refused "cannot compare"))
(case columns-of-unlike-lengths
  (spec (use query) (output r u8) (= r (size (from (record (x [1]) (y [1 2]))) 0)))
  (refused "a column has the shape (2)"))
(case no-such-date
  (spec (use query) (output r date) (= r "1900-02-29"))
  (refused "is not a date"))
(case date-with-a-number
  (spec (use query) (input d date) (output r bool) (= r (< d 19950315)))
  (refused "needs a date, but this is a number"))
(case text-too-wide
  (spec (use query) (output r (text 2)) (= r "abc"))
  (refused "room for 2"))
(case too-many-digits
  (spec (use query) (output r (decimal 19 2)) (= r 1))
  (refused "1 to 18 digits"))
(case inexact-literal
  (spec (use query) (input a (decimal 4 2)) (output r bool) (= r (< a 1/3)))
  (refused "no decimal of at most 15 digits"))
(case too-many-places
  (spec (use query) (input a (decimal 10 10)) (output r f64) (= r (* a a)))
  (refused "20 decimal places"))
(case decimal-in-a-window
  (spec (use query) (input a (decimal 4 2) (n)) (output r f64 (n)) (= r (average a (box 3))))
  (refused "a decimal of 2 places"))
(case decimal-with-a-constant-border
  (spec (use query) (input a (decimal 4 2) (n)) (output r f64) (= r (at a -1 :border (constant 5))))
  (refused "border"))
(case state-that-gains-places
  (spec (use query) (output r f64)
        (iterate ((x (decimal 4 2 1))) :times 2 (= (next x) (* x 1.5))) (= r x))
  (refused "cannot become a decimal of 3 places"))
