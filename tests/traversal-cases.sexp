; Traversals of small graphs, in the format of cases.sexp.

; 0 -> 1, 2;  1 -> 3;  2 -> 2, 3, 3;  3 -> 0, 4;  5 -> 4.  Node 6 has no edges.
(case searches
  (spec (use graph) (input g (graph e) (n)) (input source node) (input several i32 (k))
        (output one i64 (n)) (output many u8 (n)) (output of-set u8 (n)) (output least node (n))
        (= one (breadth-first g (member (nodes g) source)))
        (= many (breadth-first g several))
        (= of-set (breadth-first g (subset (nodes g) (== (in-degree (nodes g)) 0))))
        (= least (components g)))
  (given (g.starts [0 2 3 6 8 8 9 9]) (g.targets [2 1 3 2 3 3 0 4 4]) (source 1) (several [2 -1 2 7 6]))
  (expect (one [2 0 3 1 2 9223372036854775807 9223372036854775807]) (many [2 3 0 1 2 255 0])
          (of-set [255 255 255 255 1 0 0]) (least [0 0 0 0 0 0 6])))

; The same graph. An earlier level is seen, and the node's own level and later ones are not.
(case levels
  (spec (use graph) (input g (graph e) (n))
        (output paths i64 (n)) (output below f32 (n)) (output seen u8 (n))
        (= depth (breadth-first g 0))
        (= paths (by-levels paths i64 ((v (nodes g))) depth
                   (max (== (at depth v) 0) (sum ((u (up-neighbours v depth))) (at paths u)))))
        (= below (by-levels below f32 ((v (nodes g))) depth
                   (+ 0.5 (sum ((w (down-neighbours v depth))) (at below w))) :down :outside nan))
        (= seen (by-levels seen u8 ((v (nodes g))) [1 1 4 -1 4 6 7] (+ 100 (sum seen)) :outside 1))
        (facts (== n 7)))
  (given (g.starts [0 2 3 6 8 8 9 9]) (g.targets [2 1 3 2 3 3 0 4 4]))
  (expect (paths [1 1 1 3 3 0 0]) (below [4.5 1.5 2.5 1 0.5 nan nan]) (seen [107 107 255 1 255 255 1])))

; 0 -> 1 (1), 2 (5);  1 -> 2 (1), 3 (NaN);  2 -> 3 (-1);  4 and 5 are a cycle of weight -1.
(case relaxations
  (spec (use graph) (input g (graph e :weights f32) (n)) (input start f32 (n))
        (output far f32 (n)) (output early f32 (n)) (output wide f32 (n)) (output origins i64 (n))
        (define (farther x e) (+ x (weight e)))
        (define (narrower x e) (min x (weight e)))
        (define (upwards x e) (if (< (tail e) (head e)) x 0))
        (= far (relax g min start farther))
        (= early (relax g min start farther :times 1))
        (= wide (relax g max (if (== start 0) inf -inf) narrower))
        (= origins (relax g bit-or (forall ((v n)) (<< 1 v)) upwards)))
  (given (g.starts [0 2 4 5 5 6 7]) (g.targets [1 2 2 3 3 5 4]) (g.weights [1 5 1 nan -1 1 -2])
         (start [0 inf inf inf 0 inf]))
  (expect (far [0 1 2 1 -3 -1]) (early [0 1 5 inf 0 1]) (wide [inf 1 5 -1 inf 1])
          (origins [1 3 7 15 16 48])))

; Offers that may go best first. 0 -> 1 (8), 2 (1), 4 (inf);  1 -> 3 (0);  2 -> 1 (2);  3 -> 1 (0), 4 (NaN).
(case best-first
  (spec (use graph) (input g (graph e :weights f64) (n))
        (output far f64 (n)) (output near f64 (n)) (output steepest f64 (n)) (output label i64 (n))
        (define (farther x e) (+ (weight e) x))
        (define (nearer x e) (+ x (- (weight e))))
        (define (steeper x e) (max x (weight e)))
        (define (same x e) x)
        (= start (forall ((v n)) (if (== v 0) 0 inf)))
        (= far (relax g min start farther))
        (= near (relax g max (- start) nearer))
        (= steepest (relax g min start steeper))
        (= label (relax g min (forall ((v n)) (- 9007199254740995 v)) same)))
  (given (g.starts [0 3 4 5 7 7]) (g.targets [1 2 4 3 1 1 4]) (g.weights [8 1 inf 0 2 0 nan]))
  (expect (far [0 3 1 3 inf]) (near [0 -3 -1 -3 -inf]) (steepest [0 2 1 2 inf])
          (label [9007199254740995 9007199254740992 9007199254740993 9007199254740992 9007199254740991])))

(case no-nodes
  (spec (use graph) (input g (graph e) (n)) (output all i64 (n))
        (define (same x e) x)
        (= depth (breadth-first g 0))
        (= all (+ (relax g min (components g) same) (by-levels x i64 ((v (nodes g))) depth 1))))
  (given (g.starts [0]) (g.targets []))
  (expect (all [])))

(case levels-of-edges
  (spec (use graph) (input g (graph e) (n)) (input l i32 (e)) (output x i64 (e))
        (= x (by-levels x i64 ((v (edges g))) l 1)))
  (refused "runs over all the nodes of a graph"))

(case levels-without-binder
  (spec (use graph) (input g (graph e) (n)) (output x i64 (n)) (= x (by-levels x i64 g 1)))
  (refused "expected (by-levels NAME TYPE"))

(case scan-of-the-property
  (spec (use graph) (input g (graph e) (n)) (input l i32 (n)) (output x i64 (n))
        (= x (by-levels x i64 ((v (nodes g))) l (at (scan + x) v))))
  (refused "cannot depend on the element in hand"))

(case search-for-each-node
  (spec (use graph) (input g (graph e) (n)) (output x i64 (n))
        (= x (forall ((v (nodes g))) (maximum (breadth-first g v)))))
  (refused "repeat it with iterate"))

(case search-from-an-edge
  (spec (use graph) (input g (graph e) (n)) (output x i64 (n))
        (= x (breadth-first g (member (edges g) 0))))
  (refused "needs a node of a graph, but this is an edge"))

(case relaxation-by-a-sum
  (spec (use graph) (input g (graph e) (n)) (output x i64 (n)) (= x (relax g + (fill (n) 0) min)))
  (refused "relax goes by min, max"))

; An offer is made along the edge that enters, though an undirected graph has its reverse too.
(case relaxation-of-an-undirected-graph
  (spec (use graph) (input g (undirected-graph e) (n)) (input toll f32 (n)) (output paid f32 (n))
        (define (enter x e) (+ x (at toll (head e))))
        (= paid (relax g min (forall ((v n)) (if (== v 0) 0 inf)) enter)))
  (given (g.starts [0 1 3 4]) (g.targets [1 0 2 1]) (toll [1 10 100]))
  (expect (paid [0 10 110])))

(case levels-that-are-floats
  (spec (use graph) (input g (graph e) (n)) (input x f32 (n)) (output y f32 (n))
        (= y (by-levels y f32 ((v (nodes g))) x 1)))
  (refused "by-levels needs one level for each node, which is an integer"))
