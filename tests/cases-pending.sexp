; The cases of cases.sexp that use an operator or statement that dslgen does not have yet, each
; with the first such word. Each must be refused for that reason, so a case leaves this list as
; soon as its words arrive.

