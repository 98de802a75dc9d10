; Records in the core language, in the format of cases.sexp. A parameter's fields are given by name.

(case fields-in-and-out
  (spec (record point (x f32) (y i32) (spare u8))
        (record polar (square f64) (up bool))
        (input p point (n)) (output q polar (n))
        (= q (record (up (> p.y 0)) (square (+ (square p.x) (square (field p y)))))))
  (given (p.x [3 0.5]) (p.y [4 -1]) (p.spare [9 9]))
  (expect (q.square [25 1.25]) (q.up [1 0])))

; The constructor casts, a record's f64 sets the precision, and an output is read as it is stored.
(case constructor-and-precision
  (spec (record cell (count u8) (share f64))
        (input k i32) (output c cell) (output again i32)
        (= c (cell (* k 100) (/ 1 k)))
        (= again (+ c.count 1)))
  (given (k 3))
  (expect (c.count 255) (c.share 0.3333333333333333) (again 256)))

(case nested-with-axes
  (spec (record pair (low i16) (high i16))
        (record body (at f32 (2)) (limits pair))
        (input b body (m n)) (output last body (n)) (output rows i32)
        (= last (at b (- (size b 0) 1)))
        (= rows (+ (* 10 (size b 0)) (size b.limits 1))))
  (given (b.at [[[1 2]] [[3 4]]]) (b.limits.low [[5] [6]]) (b.limits.high [[7] [8]]))
  (expect (last.at [[3 4]]) (last.limits.low [6]) (last.limits.high [8]) (rows 21)))

; Fields are matched by name, in any order.
(case through-let-define-if-forall
  (spec (record point (x i32) (y i32))
        (input p point (n)) (output q point (n)) (output two point (2))
        (define (turned p) (record (y p.x) (x (- p.y))))
        (= q (forall ((i n)) (let ((here (at p i))) (if (> here.x 1) (turned here) here))))
        (= two [(point 7 8) (turned (at p 0))]))
  (given (p.x [1 2]) (p.y [10 20]))
  (expect (q.x [1 -20]) (q.y [10 2]) (two.x [7 -10]) (two.y [8 1])))

; A field hides an outer name, and an inner let hides a field.
(case with-scopes
  (spec (input x i32) (input z i32) (output r i32 (3))
        (= a (record (x 1) (y 2)))
        (= r (with a [(+ x z) (with (record (y 20)) (+ x y)) (let ((x 300)) (+ x y))])))
  (given (x 5) (z 40))
  (expect (r [41 21 302])))

(case shift-and-crop
  (spec (record point (x i32) (y i32))
        (input p point (3)) (output a point (3)) (output b point (2))
        (= a (shift p 1 :border wrap))
        (= b (crop p (2) (2) :border (constant -1))))
  (given (p.x [1 2 3]) (p.y [4 5 6]))
  (expect (a.x [2 3 1]) (a.y [5 6 4]) (b.x [3 -1]) (b.y [6 -1])))

; A field with no axes is the same in every row.
(case filter-and-flat-map
  (spec (record point (x i32) (y f32))
        (input p point (n)) (output kept point (?)) (output pairs point (?)) (output total f32)
        (= kept (filter (> p.x 1) p))
        (= pairs (flat-map ((i n) (j (at p.x i))) (record (x j) (y (at p.y i))) :where (!= j 1)))
        (= total (with (filter (> p.x 1) (record p.y (weight 2))) (sum (* weight y)))))
  (given (p.x [3 1 2]) (p.y [0.5 1.5 2.5]))
  (expect (kept.x [3 2]) (kept.y [0.5 2.5]) (pairs.x [0 2 0 0]) (pairs.y [0.5 0.5 1.5 2.5]) (total 6)))

; As a key, a record is compared field by field, each in its own type.
(case sorted
  (spec (record item (id i64) (weight f32))
        (input t item (n)) (output up item (n)) (output heavy item (n)) (output order i32 (n))
        (= up (sort t))
        (= heavy (sort t :by t.weight :down))
        (= order (argsort (record t.weight t.id) :down)))
  (given (t.id [9007199254740993 9007199254740992 9007199254740993]) (t.weight [2 2 -1]))
  (expect (up.id [9007199254740992 9007199254740993 9007199254740993]) (up.weight [2 -1 2])
          (heavy.id [9007199254740993 9007199254740992 9007199254740993]) (heavy.weight [2 2 -1])
          (order [0 1 2])))

(case state-of-a-loop
  (spec (record body (x f32) (v f32))
        (input start body (n)) (output end body (n)) (output steps i32)
        (iterate ((b start) (count 0)) :until (any (< (field (next b) x) 0))
          (= (next b) (record (v (- b.v 1)) (x (+ b.x b.v))))
          (= (next count) (+ count 1)))
        (= end b)
        (= steps count))
  (given (start.x [2 9]) (start.v [0 1]))
  (expect (end.x [-1 9]) (end.v [-3 -2]) (steps 3)))

; A bundle: fields whose shapes have nothing in common.
(case bundle
  (spec (record graph (starts i32 ((+ n 1))) (targets i32 (e)))
        (input g graph) (output ends i32 (n))
        (= ends (forall ((i n)) (sum ((k (at g.starts i) (- (at g.starts (+ i 1)) 1))) (at g.targets k)))))
  (given (n 2) (g.starts [0 2 3]) (g.targets [5 6 7]))
  (expect (ends [11 7])))

; A pack's bundle, whose value knows its shape; see packs/ragged.pack.
(case bundle-from-a-pack
  (spec (use ragged)
        (input r (ragged f32 count) (m)) (output sums f32 (m)) (output twice (ragged f32 count) (m))
        (= sums (sum r :axis 1))
        (= twice (* r 2)))
  (given (m 3) (r.starts [0 2 2 3]) (r.values [1 2 4]))
  (expect (sums [3 0 4]) (twice.starts [0 2 2 3]) (twice.values [2 4 8])))

(case value-and-type-share-a-name
  (spec (input a i32) (record a (x i32)) (record b (x i32)) (output b b) (= b (a (+ a 1))))
  (given (a 1))
  (expect (b.x 2)))

(case no-rows
  (spec (record point (x i32) (y i32))
        (input p point (n)) (output q point (?)) (output one point)
        (= q (sort (filter p.x p) :by (filter p.x p.y)))
        (= one (at p 0)))
  (given (p.x []) (p.y []))
  (expect (q.x []) (q.y []) (one.x 0) (one.y 0)))

;;; Mistakes

(case unknown-field
  (spec (record p (height u8)) (input t p (n)) (output r u8 (n)) (= r t.hieght))
  (refused "did you mean height?"))
(case unknown-name-in-with
  (spec (output r u8) (= r (with (record (a 1) (b 2)) (+ a zebra))))
  (refused "the fields are a and b"))
(case record-as-number
  (spec (output r u8) (= r (+ 1 (record (x 1) (y 2)))))
  (refused "+ needs numbers, but this is a record of x and y"))
(case record-as-output
  (spec (output r u8) (= r (record (x 1))))
  (refused "a record of x"))
(case record-as-extent
  (spec (record p (x u8)) (input t p) (output r u8 (t)) (= r 0))
  (refused "a record of x"))
(case record-as-bound
  (spec (output r u8) (= r (sum ((i (record (x 1)))) i)))
  (refused "a record of x"))
(case record-from-a-function
  (spec (define (f a b) (record a b)) (output r u8) (= r (reduce f 0 [1 2])))
  (refused "a record of a and b"))
(case number-as-record
  (spec (record p (x u8)) (output r p) (= r 3))
  (refused "needs a record, but this is a number"))
(case missing-field
  (spec (record p (x u8) (y u8)) (output r p) (= r (record (x 1))))
  (refused "no field called y"))
(case arms-that-differ
  (spec (input c bool) (output r u8) (= r (field (if c (record (x 1)) (record (y 1))) x)))
  (refused "a record of x and a record of y"))
(case state-that-changes-kind
  (spec (output r u8) (iterate ((s (record (x 1)))) :times 2 (= (next s) 3)) (= r s.x))
  (refused "cannot become a number"))
(case number-state-that-becomes-a-record
  (spec (output r u8) (iterate ((s 0)) :times 2 (= (next s) (record s))) (= r s))
  (refused "a record of s"))
(case field-twice (spec (record p (x u8) (x u8)) (output r u8) (= r 1)) (refused "already a field"))
(case type-twice (spec (record u8 (x u8)) (output r u8) (= r 1)) (refused "already a type"))
(case record-in-itself (spec (record p (x p)) (output r u8) (= r 1)) (refused "p is not a type"))
(case field-and-parameter
  (spec (record p (x u8)) (input t p) (input t.x u8) (output r u8) (= r 1))
  (refused "already a parameter called t.x"))
(case too-many-indices
  (spec (record p (x u8 (3))) (record q (a u8) (b p)) (input t q (n)) (output r u8) (= r (field (at t 0 0) a)))
  (refused "needs 2 axes"))
(case bundle-with-a-wrong-shape
  (spec (use ragged) (input r (ragged f32 count) (m n)) (output s u8) (= s 0))
  (refused "a shape of 1 extent"))
