runtime! ftplugin/dslgen.vim
