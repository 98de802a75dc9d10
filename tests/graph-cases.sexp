; Graphs, in the format of cases.sexp. The first has a row out of order, a parallel edge, a
; self-loop, and a node with no edge.

(case neighbours-and-degrees
  (spec (use graph) (input g (graph e) (n)) (input x i32 (n))
        (output degrees i32 (3 n)) (output out i32 (n)) (output in i32 (n)) (output around i32 (n))
        (output two-steps i32 (n))
        (= all (nodes g))
        (= degrees [(out-degree all) (in-degree all) (degree all)])
        (= out (forall ((v all)) (sum ((u (out-neighbours v))) (at x u))))
        (= in (forall ((v all)) (sum ((u (in-neighbours v))) (at x u))))
        (= around (forall ((v all)) (sum ((u (neighbours v))) (at x u))))
        (= two-steps (forall ((v all)) (count ((u (out-neighbours v)) (w (out-neighbours u))) (== w v)))))
  (given (g.starts [0 3 5 6 6]) (g.targets [2 1 2 1 2 0]) (x [1 10 100 1000]))
  (expect (degrees [[3 2 1 0] [1 2 3 0] [2 3 2 0]]) (out [210 110 1 0]) (in [100 11 12 0])
          (around [110 111 11 0]) (two-steps [2 1 2 0])))

(case edges-and-weights
  (spec (use graph) (input g (graph e :weights f32) (n)) (input x i32 (n))
        (output out f32 (n)) (output in f32 (n)) (output tails node (e)) (output lightest i32 (n))
        (output nearest node (n)) (output back f32 (e))
        (= out (forall ((v (nodes g))) (sum ((a (out-edges v))) (* (weight a) (at x (head a))))))
        (= in (forall ((v (nodes g))) (sum ((a (in-edges v))) (* (weight a) (at x (tail a))))))
        (= tails (forall ((a (edges g))) (tail a)))
        (= lightest (forall ((v (nodes g))) (argmin ((a (out-edges v))) (weight a))))
        (= nearest (forall ((v (nodes g))) (tail (argmin ((a (in-edges v))) (weight a)))))
        (= back (weight (edges (reversed g)))))
  (given (g.starts [0 3 5 6 6]) (g.targets [2 1 2 1 2 0]) (g.weights [5 7 3 9 4 8])
         (x [1 10 100 1000]))
  (expect (out [870 490 8 0]) (in [800 97 48 0]) (tails [0 0 0 1 1 2]) (lightest [2 4 5 -1])
          (nearest [2 0 0 -1]) (back [8 7 9 5 3 4])))

(case views
  (spec (use graph) (input g (graph e :weights i16) (n))
        (output both i32 (? 2)) (output least i16 (?)) (output plain i16 (?)) (output up i32 (? 2))
        (= both (edge-list (undirected g))) (= least (weight (edges (undirected g))))
        (= plain (weight (edges (simple g)))) (= up (edge-list (oriented g))))
  (given (g.starts [0 3 5 6 6]) (g.targets [2 1 2 1 2 0]) (g.weights [5 7 3 9 4 8]))
  (expect (both [[0 1] [0 2] [1 0] [1 1] [1 2] [2 0] [2 1]]) (least [7 3 7 9 4 3 4])
          (plain [7 3 4 8]) (up [[0 1] [0 2] [1 2]])))

; Row 0 is over 8 times as long as row 1, so a GPU searches it and does not merge them.
(case searches
  (spec (use graph) (input g (graph e) (n)) (output has bool (3 4)) (output shared i32 (3 3))
        (output those node (?))
        (define (v k) (member (nodes g) k))
        (= has (forall ((i 3) (j 4)) (has-edge g i j)))
        (= shared (forall ((i 3) (j 3)) (count (common-neighbours (v i) (v j)))))
        (= those (forall ((w (common-neighbours (v 0) (v 2)))) w)))
  (given (g.starts [0 10 11 15 15 15 15 15 15 15 15]) (g.targets [9 8 7 6 5 4 3 2 1 9 3 9 0 3 3]))
  (expect (has [[0 1 1 1] [0 0 0 1] [1 0 0 1]]) (shared [[9 1 2] [1 1 1] [2 1 3]]) (those [3 9])))

; An edge that enters a node has its own number, though the rows are the same both ways.
(case undirected
  (spec (use graph) (input g (undirected-graph e) (n)) (input flow i32 (e))
        (output entering i32 (n)) (output leaving i32 (n)) (output once i32) (output loops i32)
        (= entering (forall ((v (nodes g))) (sum ((a (in-edges v))) (at flow a))))
        (= leaving (forall ((v (nodes g))) (sum ((a (edges v))) (at flow a))))
        (= once (sum ((a (edges g))) (weight a) :where (<= (tail a) (head a))))
        (= loops (count ((v (nodes g)) (u (in-neighbours v))) (== u v))))
  (given (g.starts [0 2 4 5]) (g.targets [2 1 1 0 0]) (flow [1 2 4 8 16]))
  (expect (entering [24 6 1]) (leaving [3 12 16]) (once 3) (loops 1)))

(case node-and-number
  (spec (use graph) (input g (graph e) (n)) (input source node) (output y i32 (n))
        (= y (forall ((v (nodes g))) (+ (== v source) (count ((u (out-neighbours v))) (!= source u))))))
  (given (g.starts [0 2 3]) (g.targets [0 1 1]) (source 1))
  (expect (y [1 1])))

(case weights-that-change
  (spec (use graph) (input tails i32 (e)) (input heads i32 (e)) (input n i32) (output w i32 (e))
        (iterate ((x (fill (e) 1))) :times 2
          (= g (graph-from tails heads n :weights x))
          (= (next x) (forall ((k e)) (sum ((a (in-edges (member (nodes g) (at heads k))))) (weight a)))))
        (= w x))
  (given (tails [2 0 1]) (heads [1 1 0]) (n 3))
  (expect (w [4 4 1])))

(case no-edges
  (spec (use graph) (input g (graph e) (n)) (output found i32 (n))
        (= found (forall ((v (nodes g)))
                   (+ (degree v) (in-degree v) (has-edge g v v) (count (common-neighbours v v))))))
  (given (g.starts [0 0 0]) (g.targets []))
  (expect (found [0 0])))

(case edge-property-at-a-node
  (spec (use graph) (input g (graph e) (n)) (input x f32 (e)) (output y f32 (n))
        (= y (forall ((v (nodes g))) (at x v))))
  (refused "is a field on the edges"))

(case number-for-a-node
  (spec (use graph) (input g (graph e) (n)) (input source node) (output y i32) (= y (degree source)))
  (refused "(member (nodes G) K) is the node"))

(case edges-of-a-directed-node
  (spec (use graph) (input g (graph e) (n)) (output y i32) (= y (count (edges (member (nodes g) 0)))))
  (refused "has out-edges and in-edges"))

(case graph-as-output
  (spec (use graph) (input g (graph e) (n)) (output h (graph e) (n)) (= h g))
  (refused "a graph cannot be an output"))

(case unknown-option-of-a-type
  (spec (use graph) (input g (graph e :weight f32) (n)) (output y i32) (= y n))
  (refused ":weights"))

; Node 2 has no edge out, so its best neighbour is missing, and has no neighbours of its own.
(case missing-nodes
  (spec (use graph) (input g (graph e) (n)) (input x i32 (n)) (output y i32 (n 8))
        (= y (forall ((v (nodes g)))
               (let ((best (argmin ((u (out-neighbours v))) (at x u))))
                 [(out-degree best) (in-degree best) (degree best) (sum ((u (out-neighbours best))) (at x u))
                  (count (in-edges best)) (count (common-neighbours v best))
                  (number-of (member (out-neighbours v) 1)) (number-of (head (member (in-edges v) 1)))]))))
  (given (g.starts [0 2 3 3 4]) (g.targets [1 2 2 0]) (x [1 10 100 1000]))
  (expect (y [[1 1 2 100 1 1 2 -1] [0 2 2 0 2 0 -1 -1] [0 0 0 0 0 0 -1 2] [2 1 3 110 1 0 -1 -1]])))

(case nodes-of-another-view
  (spec (use graph) (input g (graph e) (n)) (output to-sink i64 (n)) (output order i32 (6))
        (= sinks (subset (nodes g) (== (out-degree (nodes g)) 0)))
        (= to-sink (breadth-first (reversed g) sinks))
        (= u (member (nodes g) 1))
        (= v (member (nodes (simple g)) 2))
        (= order [(== u v) (!= u v) (< u v) (<= u v) (> u v) (>= u v)]))
  (given (g.starts [0 2 3 3 4]) (g.targets [1 2 2 0]))
  (expect (to-sink [1 1 0 2]) (order [0 1 1 1 0 0])))

(case node-of-a-graph-of-another-size
  (spec (use graph) (input g (graph e) (n)) (input h (graph f) (m)) (output y i64 (n))
        (= y (breadth-first g (member (nodes h) 0))))
  (refused "is given a node of a graph with another number of nodes"))

(case binder-over-a-graph
  (spec (use graph) (input g (graph e) (n)) (output y i32) (= y (sum ((v g)) 1)))
  (refused "a binder runs over (nodes G) or (edges G)"))

(case graph-from-some-edges
  (spec (use graph) (input g (graph e :weights f32) (n)) (output depth i64 (n))
        (= light (filter (< (weight (edges g)) 7) (edge-list g)))
        (= depth (breadth-first (graph-from (channel light 0) (channel light 1) n) (member (nodes g) 3))))
  (given (g.starts [0 2 3 3 4]) (g.targets [1 2 2 0]) (g.weights [5 7 1 2]))
  (expect (depth [1 2 3 0])))

(case nodes-counted-from-the-data
  (spec (use graph) (input from i32 (e)) (input to i32 (e)) (output parts i64)
        (= h (graph-from from to (+ 1 (max (maximum from) (maximum to)))))
        (= parts (count ((v (nodes h))) (== v (at (components h) v)))))
  (given (from [0 5 2]) (to [1 2 3]))
  (expect (parts 3)))

; The walk ends at the node 2, and does not start again.
(case missing-edge-as-a-state
  (spec (use graph) (input g (graph e) (n)) (output last i32)
        (iterate ((a (member (edges g) 0))) :times 3
          (= (next a) (argmin ((b (out-edges (head a)))) (number-of b))))
        (= last (number-of (head a))))
  (given (g.starts [0 2 3 3 4]) (g.targets [1 2 2 0]))
  (expect (last -1)))

; The extent is worked out several times, and the copies are merged.
(case nodes-counted-by-a-test
  (spec (use graph) (input x f32 (n)) (output y i64)
        (= y (sum (components (graph-from [0] [2] (+ 1 (count (> x 1))))))))
  (given (x [1 2 3 4]))
  (expect (y 4)))

; So are the arrays of that extent, here the zeros that both histograms start from.
(case two-graphs-counted-by-a-test
  (spec (use graph) (input x f32 (n)) (input from i32 (e)) (input to i32 (e)) (output y i64)
        (= h (graph-from from to (+ 1 (count (> x 1)))))
        (= y (sum ((v (nodes h))) (* (number-of v) (+ (in-degree v) (* 10 (out-degree v)))))))
  (given (x [1 2 3 4]) (from [1 3]) (to [2 2]))
  (expect (y 44)))
