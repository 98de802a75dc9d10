autocmd BufNewFile,BufRead *.ins,*.defs setlocal filetype=dslgen
autocmd BufNewFile,BufRead *.exps setlocal filetype=dslgenplatform
autocmd BufNewFile,BufRead *.pack setlocal filetype=dslgenpack
