AC_PREREQ([2.69])
AC_INIT([dslgen], [0.1.0])
AC_CONFIG_SRCDIR([src/sexpr/term.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SUBST([ARFLAGS], [cr])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg-config is missing; on Debian or Ubuntu, install pkg-config])])
PKG_PROG_PKG_CONFIG

# DSLGEN_NEED(VARIABLE, PKG-CONFIG MODULE, NAME, DEBIAN PACKAGE)
AC_DEFUN([DSLGEN_NEED],
  [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$3 is missing; on Debian or Ubuntu, install $4])])])

DSLGEN_NEED([GC], [bdw-gc], [the Boehm garbage collector], [libgc-dev])
DSLGEN_NEED([GMP], [gmp], [GMP], [libgmp-dev])
DSLGEN_NEED([NETTLE], [nettle], [Nettle], [nettle-dev])
DSLGEN_NEED([PCRE2], [libpcre2-8], [PCRE2], [libpcre2-dev])

# Only the unit tests need Check.
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_ENABLE([slow-tests],
  [AS_HELP_STRING([--disable-slow-tests], [leave tests/slow-*.sh out of make check])])
AM_CONDITIONAL([SLOW_TESTS], [test "$enable_slow_tests" != no])

# A library for a file format. Without it, dslgen names it when that format is asked for.
# DSLGEN_WANT(VARIABLE, PKG-CONFIG MODULE, NAME, DEBIAN PACKAGE)
AC_DEFUN([DSLGEN_WANT],
  [AC_ARG_WITH([$3], [AS_HELP_STRING([--without-$3], [do not use $3, even if it is installed])])
   have_$3=no
   AS_IF([test "$with_$3" != no], [PKG_CHECK_MODULES([$1], [$2], [have_$3=yes], [:])])
   AS_IF([test $have_$3 = no],
     [AS_CASE([$with_$3],
        [yes], [AC_MSG_ERROR([$3 is missing; on Debian or Ubuntu, install $4])],
        [''], [AC_MSG_WARN([$3 is missing, so its format is left out; on Debian or Ubuntu, install $4])])
      AC_DEFINE([DSLGEN_WITHOUT_$1])])])

# Such a library that is loaded on first use, from the file that the linker would have named.
# DSLGEN_LOAD(VARIABLE, PKG-CONFIG MODULE, NAME, DEBIAN PACKAGE)
AC_DEFUN([DSLGEN_LOAD],
  [DSLGEN_WANT($@)
   AS_IF([test $have_$3 = yes],
     [directory=`$PKG_CONFIG --variable=libdir $2`
      file=`$OBJDUMP -p "$directory/$3.so" 2> /dev/null | sed -n 's/^ *SONAME *//p'`
      test -n "$file" || test ! -f "$directory/$3.dylib" || file=$3.dylib
      AC_DEFINE_UNQUOTED([DSLGEN_$1_LIBRARY], ["$directory/${file:-$3.so}"])])])

AC_CHECK_TOOL([OBJDUMP], [objdump], [false])
AC_SEARCH_LIBS([dlopen], [dl])
DSLGEN_WANT([JPEG], [libjpeg], [libjpeg], [libjpeg-dev])
DSLGEN_WANT([PNG], [libpng >= 1.6], [libpng], [libpng-dev])
DSLGEN_WANT([ZLIB], [zlib], [zlib], [zlib1g-dev])
DSLGEN_LOAD([SNDFILE], [sndfile], [libsndfile], [libsndfile1-dev])
DSLGEN_LOAD([TIFF], [libtiff-4], [libtiff], [libtiff-dev])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make every compiler warning an error])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan, and without the collector])])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
