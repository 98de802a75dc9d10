; Depth-first searches, which a GPU refuses, in the format of cases.sexp.

; 0 -> 2, 1;  1 -> 3;  2 -> 2, 3, 3;  3 -> 0, 4;  5 -> 4.  Node 6 has no edges.
(case depth-first
  (spec (use graph) (input g (graph e) (n)) (input roots i32 (k))
        (record search (pre i32) (post i32) (parent i32))
        (output whole search (n)) (output some search (n)) (output size i64 (n))
        (= whole (depth-first g))
        (= some (depth-first g :from roots))
        (= size (by-levels size i64 ((v (nodes g))) whole.post
                  (+ 1 (sum ((w (nodes g))) (at size w) :where (== (at whole.parent w) (number-of v)))))))
  (given (g.starts [0 2 3 6 8 8 9 9]) (g.targets [2 1 3 2 3 3 0 4 4]) (roots [9 4 1 3 -1]))
  (expect (whole.pre [0 4 1 2 3 5 6]) (whole.post [4 3 2 1 0 5 6]) (whole.parent [-1 0 0 2 3 -1 -1])
          (some.pre [3 1 4 2 0 -1 -1]) (some.post [2 4 1 3 0 -1 -1]) (some.parent [3 -1 0 1 -1 -1 -1])
          (size [5 1 3 2 1 1 1])))
