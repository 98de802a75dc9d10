#!/bin/sh
# Tables through the commands. tests/unit/test_formats_table.c has the forms of files and cells.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > sales.ins << 'END'
(use query)
(record sale (town (text 8)) (note (text 3)) (price (decimal 5 2)) (day date))
(record brief (town (text 8)) (price (decimal 5 2)) (day date))
(kernel choose
  (input sales sale (n))
  (input before date)
  (input except (text 8))
  (output chosen brief (?))
  (= chosen (from sales (where (< day before) (!= town except)) (select town price day))))
(kernel totals
  (input prices (decimal 5 2) (n))
  (input days date (n))
  (output total (decimal 5 2))
  (output last date)
  (output twice (decimal 6 2) (n))
  (= total (sum prices))
  (= last (maximum days))
  (= twice (* 2 prices)))
(kernel paris
  (input sales sale (n))
  (output chosen brief (?))
  (= chosen (from sales (where (== town "Paris") (> day (date "2031-05-06")) (== price 0.37))
              (select town price day))))
END
printf '%s\r\n' 'Day,Town,Price' '1995-03-15,=1+2,-0.07' '1995-03-16,Paris,600' \
    '1969-12-31,"Köln, D",600.5' > sales.csv

choose() {
    "$DSLGEN" run sales.ins c --kernel choose before=1995-03-17 except=Paris "$@"
}

totals() {
    "$DSLGEN" run sales.ins --kernel totals --reference "$@"
}

printf '%s\n' town,price,day "'=1+2,-0.07,1995-03-15" '"Köln, D",600.50,1969-12-31' > wanted.csv
choose sales=sales.csv | diff wanted.csv -
choose sales=sales.csv chosen=chosen.csv.gz --reference
choose sales=chosen.csv.gz --reference | diff wanted.csv -

# Field by field
choose sales.town=sales.csv sales.price='[1 2 3.5]' sales.day=sales.csv:1 chosen.price=prices.npy \
    --reference > out
[ ! -s out ] || fail "it printed $(cat out)"
totals prices=prices.npy days='[2000-02-29 1999-01-01]' > out
printf '%s\n' total=4.50 last=2000-02-29 '' twice: twice 2.00 7.00 | diff - out
totals prices=sales.csv:price days=sales.csv:day twice=twice.tsv > out 2> said
printf '%s\n' total=inf last=1995-03-16 | diff - out
expect_text said 'total is infinite in 1 of 1 values'

# Mistakes
echo '1995-02-30,Rome,1' | cat sales.csv - > bad.csv
expect_failure 1 'bad.csv:5:1: error: row 5, column 1: day: "1995-02-30" is not a date' \
    choose sales=bad.csv chosen=wanted.csv
expect_text wanted.csv town,price,day
expect_failure 1 'the input sales has no value; give it as sales=FILE' choose
expect_failure 1 'the inputs sales.town, sales.day have no value' choose sales.price='[1]'
expect_failure 1 'did you mean sales?' choose sale=sales.csv
expect_failure 1 'chosen is a table' choose sales=sales.csv chosen=x.npy
expect_failure 2 'sales.day is given twice' choose sales=sales.csv sales.day='[]'
expect_failure 1 'prices: "1.005" has too many places' totals prices='[1.005]' days='[]'

# Made-up rows must get through a narrow filter, or a check would compare nothing. With a wrong C
# compiler's help, those that do are changed.
cat > spoil << END
#!/bin/sh
for file; do
    case \$file in *.c) sed -i 's/\(chosen_price\[[^]]*\] =\) /\1 1 + /' "\$file" ;; esac
done
exec $CC "\$@"
END
chmod +x spoil
! CC=$tmp/spoil "$DSLGEN" check sales.ins c --kernel paris --quick > out 2> said ||
    fail 'the check found no row'
expect_text out "sales.town=\"['Paris']\" sales.price=\"[0.37]\""
"$DSLGEN" bench sales.ins c --kernel choose n=1000 --seconds 0.01 > out
expect_text out 'and noise in sales'
