#!/bin/sh
# Edge lists, adjacency lists and Matrix Market, and the ids in arguments and results.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > edges.ins << 'END'
(use graph)
(input g (graph e :weights f64) (n))
(output ends node (e 2))
(output weights f64 (e))
(output nodes i64)
(= ends (edge-list g))
(= weights (weight (edges g)))
(= nodes n)
END

# reads ARGUMENT 'TAIL,HEAD,WEIGHT... nodes=N'
reads() {
    "$DSLGEN" run edges.ins --reference g="$1" ends=ends.csv weights=weights.csv > out 2> notes ||
        fail "$1: $(cat notes)"
    found=$(paste -d , ends.csv weights.csv | cat - out | xargs)
    [ "$found" = "$2" ] || fail "$1 is read as $found"
}

# refuses FILE CONTENT MESSAGE
refuses() {
    printf '%b' "$2" > "$1"
    expect_failure 1 "$3" "$DSLGEN" run edges.ins --reference g="$1"
}

printf '# Nodes: 3 Edges: 6\r\n9223372036854775807\t7\r\n\r\n7  7\r\n 20000000 7 # again\r\n20000000\t7' > snap.txt
reads snap.txt '7,7,1 20000000,7,1 9223372036854775807,7,1 nodes=3'
expect_text notes 'it has 4 edges of the 6 that are announced'
printf '# Undirected graph: a.txt\n2 1 0.5\n1 2 0.25\n3 3 4\n' > both.txt
reads both.txt '1,2,0.25 2,1,0.25 3,3,4 nodes=3'
expect_text notes 'gets the least'
reads directed:both.txt '1,2,0.25 2,1,0.5 3,3,4 nodes=3'
printf '\357\273\277;weight;to;from\r"a";"1,5";2;1.0e+00\r' > header.csv
reads undirected:header.csv '1,2,1.5 2,1,1.5 nodes=2'
printf '5 3 4\n4\n3 5' > lists
reads lists '3,5,1 5,3,1 5,4,1 nodes=3'
printf '1 2 3\n' > com.ungraph.txt
reads com.ungraph.txt '1,2,3 nodes=2'
reads adjacency,undirected:com.ungraph.txt '1,2,1 1,3,1 2,1,1 3,1,1 nodes=3'
reads '[[4, 2, -1e3], [2, 4, 7]]' '2,4,7 4,2,-1000 nodes=2'

printf '# Undirected\n1 5 2.5\n' > silent.e
echo 'graph.silent.meta.edges = 1' > silent.properties
reads silent.e '1,5,2.5 5,1,2.5 nodes=2'
printf '1 5 2.5\n' > set.e
printf '5\n3\n1' > set.v
printf '# directed = true\ngraph.set.directed = false\r\n' > set.properties
reads set.properties '1,5,2.5 5,1,2.5 nodes=3'
gzip set.e set.v
"$DSLGEN" run edges.ins --reference g=set.e.gz 2>&1 | grep -q 'built without zlib' ||
    reads set.e.gz '1,5,2.5 5,1,2.5 nodes=3'
gunzip set.v.gz

refuses set.e '1 5\n\n5 4\n' 'set.e:3:3: error: the node 4 is not in set.v'
refuses bad.txt '1 2\n3\n' 'bad.txt:2:2: error: an edge needs the ids of two nodes'
refuses bad.txt '1 2 3\n3 4' 'bad.txt:2:4: error: this line has 2 values, but the first edge has 3'
refuses bad '#\n1 2\n1 -2\n' "bad:3:3: error: \"-2\" is not a node's id"
refuses bad.txt '1 9223372036854775808\n' "bad.txt:1:3: error: \"9223372036854775808\" is not a node's id"
refuses bad.txt '1 2 nan\n' "bad.txt:1:5: error: an edge's weight cannot be NaN"
refuses bad.txt '1;2;1,234\n' 'bad.txt:1:5: error: the comma in "1,234" may be a decimal mark'
refuses bad.txt '' 'the file is empty'

# Ids in the other parameters

cat > values.ins << 'END'
(use graph)
(input g (graph e) (n))
(input source node)
(input x i16 (n))
(output y i16 (n 2))
(output later node)
(= y (stack x (at x source)))
(= later (+ source 1))
END
values() {
    "$DSLGEN" run values.ins --reference g='[[30 10] [10 9007199254740993]]' y=y.csv "$@"
}
printf 'value,id\n3,9007199254740993\n1,10\n' > x.csv
[ "$(values source=10 x=csv,missing=-2:x.csv)" = later=30 ] || fail 'a node is printed as its id'
printf 'id,value0,value1\n10,1,1\n30,-2,1\n9007199254740993,3,1\n' | diff - y.csv
expect_failure 1 'it has no row for the node 30' values source=10 x=x.csv
expect_failure 1 'source names the node 20, but [...] has none with that id' values source=20 x=x.csv
echo 4,10 >> x.csv
expect_failure 1 'it has two rows for the node 10' values source=10 x=x.csv
printf 'id\n10\n30\n9007199254740993\n' > x.csv
expect_failure 1 'x takes an id and 1 more' values source=10 x=x.csv

cat > tables.ins << 'END'
(use graph)
(record state (next node) (load f32))
(input g (graph e) (n))
(input before state (n))
(output after state (n))
(= after (at before before.next))
END
printf 'load,id,next\n0.5,30,10\n2,10,30\n4,20,10\n' > before.csv
"$DSLGEN" run tables.ins --reference g='[[10 20] [20 30]]' before=before.csv > out
printf 'id,next,load\n10,10,0.5\n20,30,2\n30,30,2\n' | diff - out

# Matrix Market

mtx() {
    printf '%%%%MatrixMarket matrix %b' "$2" > "$1"
}
mtx links 'coordinate pattern symmetric\n% a comment\n4 4 2\n2 1\n3 3'
reads links '1,2,1 2,1,1 3,3,1 nodes=4'
mtx skew.mtx 'array real skew-symmetric\n3 3\n1.5\n0\n-2\n'
reads skew.mtx '1,2,-1.5 2,1,1.5 2,3,2 3,2,-2 nodes=3'

banner='%%MatrixMarket matrix coordinate'
refuses bad.mtx '2 2 1\n1 2\n' 'bad.mtx:1:1: error: it is not a Matrix Market file'
refuses bad.mtx "$banner complex general\n" 'bad.mtx:1:34: error: dslgen reads only real,'
refuses bad.mtx "$banner real general\n2 3 0\n" 'bad.mtx:2:3: error: the matrix of a graph must be square'
refuses bad.mtx "$banner real general\n2 2 1\n0 1 5\n" 'bad.mtx:3:1: error: "0" is not a row'
refuses bad.mtx "$banner real general\n2 2 1\n1 2 nan\n" "bad.mtx:3:5: error: an edge's weight cannot be NaN"
refuses bad.mtx "$banner real general\n2 2 2\n1 1 5\n" 'bad.mtx:3:6: error: the file ends after 1 of its 2'
refuses bad.mtx "$banner pattern general\n2 2 1\n1 1\n2 2\n" 'bad.mtx:4:1: error: this comes after all'
refuses bad.mtx "$banner pattern general\n2000000000 2000000000 0\n" 'past the limit'

cat > matrices.ins << 'END'
(use linalg)
(input a (sparse i32 k) (m n))
(input b i32 (m n))
(output turned (sparse i32 k) (n m))
(output total i32 (m n))
(= turned (transpose a))
(= total (+ (dense a) (* 100 b)))
END
mtx a.mtx 'coordinate integer general\n2 3 3\n2 1 4\n1 3 -7\n2 1 1\n'
"$DSLGEN" run matrices.ins --reference a=a.mtx b=a.mtx turned=turned.mtx total=total.mtx
mtx expected 'coordinate integer general\n3 2 3\n1 2 4\n1 2 1\n3 1 -7\n'
diff expected turned.mtx
mtx expected 'array integer general\n2 3\n0\n505\n0\n0\n-707\n0\n'
diff expected total.mtx
expect_failure 1 'its axis 1 should have length 3' \
    "$DSLGEN" run matrices.ins --reference a=a.mtx b='[[1 2] [3 4]]' total=total.mtx
expect_failure 1 "n is given as 4, but an input's file makes it 3" \
    "$DSLGEN" run matrices.ins --reference a=a.mtx b=a.mtx n=4 total=total.mtx
