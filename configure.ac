AC_PREREQ([2.69])
AC_INIT([Pessimax], [0.1.0], [], [pessimax])
AC_CONFIG_SRCDIR([cmd/mcou-evolve.c])
AC_CONFIG_AUX_DIR([lib/build-aux])
AC_CONFIG_HEADERS([lib/config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign nostdinc subdir-objects std-options -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG

AC_OPENMP
AS_IF([test -z "$OPENMP_CFLAGS"],
      [AC_MSG_ERROR([OpenMP is required; for clang, install libomp-dev])])
LIBS="-lm $LIBS"
AC_CHECK_HEADER([csv.h], [], [AC_MSG_ERROR([libcsv is required; install libcsv-dev])])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is required; install libcsv-dev])])
dnl Only its header is needed: lib/compute/algebra/lapack.c loads the library.
AC_CHECK_HEADER([lapacke.h], [],
                [AC_MSG_ERROR([LAPACKE is required; install liblapacke-dev and libopenblas-dev])])
AC_SEARCH_LIBS([dlopen], [dl])

dnl PX_STATIC_RUNTIME(NAME, FALLBACK): links libNAME.a if there is one.
AC_DEFUN([PX_STATIC_RUNTIME],
  [AC_MSG_CHECKING([for lib$1.a])
   saved_LIBS=$LIBS
   LIBS="-l:lib$1.a $LIBS"
   AC_LINK_IFELSE([AC_LANG_PROGRAM()],
                  [AC_MSG_RESULT([yes]); RUNTIME_LIBS="$RUNTIME_LIBS -l:lib$1.a"],
                  [AC_MSG_RESULT([no]); RUNTIME_LIBS="$RUNTIME_LIBS $2"])
   LIBS=$saved_LIBS])
AC_SUBST([RUNTIME_LIBS])
dnl Loading the shared C++ library would double a tool's time to start.
PX_STATIC_RUNTIME([stdc++], [-lstdc++])
dnl See wait_politely() in lib/cli/app.c. clang has an OpenMP library of its own.
AC_CHECK_DECL([__clang__], [], [PX_STATIC_RUNTIME([gomp], [])])

AC_CACHE_CHECK([whether AVX2 and AVX-512 can be compiled], [px_cv_x86_simd],
  [saved_CFLAGS=$CFLAGS
   CFLAGS="$CFLAGS -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw"
   AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <immintrin.h>]],
                                      [[return __builtin_cpu_supports("avx512dq");]])],
                     [px_cv_x86_simd=yes], [px_cv_x86_simd=no])
   CFLAGS=$saved_CFLAGS])
AS_IF([test "$px_cv_x86_simd" = yes],
      [AC_DEFINE([PX_HAVE_X86_SIMD], [1], [Code for AVX2 and AVX-512 is built.])
       AC_SEARCH_LIBS([_ZGVdN4v_tanh], [mvec],
                      [AC_DEFINE([PX_HAVE_LIBMVEC], [1], [glibc has vector maths.])])])
AM_CONDITIONAL([X86_SIMD], [test "$px_cv_x86_simd" = yes])

AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [compute on the CPU only])],
            [], [with_opencl=check])
have_opencl=no
AS_IF([test "$with_opencl" != no],
      [PKG_CHECK_MODULES([OPENCL], [OpenCL], [have_opencl=yes], [:])])
AS_CASE([$with_opencl:$have_opencl],
        [yes:no], [AC_MSG_ERROR([OpenCL was asked for; install ocl-icd-opencl-dev])],
        [*:yes], [AC_DEFINE([PX_HAVE_OPENCL], [1], [The OpenCL back end is built.])])
AM_CONDITIONAL([OPENCL], [test "$have_opencl" = yes])

dnl Only its header is needed: lib/compute/dense/opencl/blast.c loads the library.
have_clblast=no
AS_IF([test "$have_opencl" = yes],
      [PKG_CHECK_MODULES([CLBLAST], [clblast >= 1.5 clblast < 2], [have_clblast=yes], [:])])
AS_IF([test "$have_clblast" = yes],
      [OPENCL_CFLAGS="$OPENCL_CFLAGS $CLBLAST_CFLAGS"
       AC_DEFINE([PX_HAVE_CLBLAST], [1], [Large products may go to CLBlast.])])

AC_ARG_WITH([glpk], [AS_HELP_STRING([--without-glpk], [leave out the tools for networks])],
            [], [with_glpk=check])
have_glpk=no
AS_IF([test "$with_glpk" != no],
      [AC_CHECK_HEADER([glpk.h], [AC_CHECK_LIB([glpk], [glp_intopt], [have_glpk=yes])])])
AS_CASE([$with_glpk:$have_glpk],
        [yes:no], [AC_MSG_ERROR([GLPK was asked for; install libglpk-dev])],
        [*:yes], [GLPK_LIBS=-lglpk])
AC_SUBST([GLPK_LIBS])
AM_CONDITIONAL([GLPK], [test "$have_glpk" = yes])

AC_ARG_WITH([serve],
            [AS_HELP_STRING([--without-serve], [leave out bpso-serve and bpso-fcnf --join])],
            [], [with_serve=check])
AC_ARG_VAR([WASM_CC], [the clang that compiles WebAssembly])
have_join=no
have_serve=no
AS_IF([test "$with_serve" != no && test "$have_glpk" = yes],
      [PKG_CHECK_MODULES([SOCKETS], [libwebsockets >= 4.1 json-c >= 0.15], [have_join=yes], [:])])
dnl lib/serve/gate/library.c loads libwebsockets, whose every version has a name of its own.
AS_IF([test "$have_join" = yes],
      [AC_CHECK_TOOL([OBJDUMP], [objdump], [false])
       PKG_CHECK_VAR([WEBSOCKETS_LIBDIR], [libwebsockets], [libdir])
       websockets_name=`$OBJDUMP -p "$WEBSOCKETS_LIBDIR/libwebsockets.so" | sed -n 's/^ *SONAME *//p'`
       test -n "$websockets_name" || have_join=no])
AS_IF([test "$have_join" = yes],
      [AC_DEFINE([PX_HAVE_JOIN], [1], [bpso-fcnf --join works.])
       AC_DEFINE_UNQUOTED([PX_WEBSOCKETS_NAME], ["$websockets_name"], [The library to load.])
       PKG_CHECK_MODULES([QRENCODE], [libqrencode], [have_serve=yes], [:])])
AS_IF([test "$have_serve" = yes],
      [AC_CHECK_PROGS([WASM_CC], [clang], [false])
       AC_MSG_CHECKING([whether $WASM_CC compiles WebAssembly])
       echo '#include <stdlib.h>
             __attribute__((export_name("f"))) void *f(int n) { return malloc(n); }' >conftest.c
       $WASM_CC --target=wasm32-wasi -mexec-model=reactor conftest.c -o conftest.wasm \
           2>&AS_MESSAGE_LOG_FD || have_serve=no
       rm -f conftest.c conftest.wasm
       AC_MSG_RESULT([$have_serve])])
AS_CASE([$with_serve:$have_serve],
        [yes:no], [AC_MSG_ERROR([bpso-serve was asked for; install libglpk-dev libwebsockets-dev
libjson-c-dev libqrencode-dev clang lld wasi-libc libclang-rt-dev-wasm32])])
AS_IF([test "$have_serve" = yes],
      [PKG_CHECK_MODULES([SECCOMP], [libseccomp >= 2.4],
                         [AC_DEFINE([PX_HAVE_SECCOMP], [1], [Uploaded models can be confined.])],
                         [AC_MSG_WARN([without libseccomp-dev, no model can be uploaded])])])
AM_CONDITIONAL([JOIN], [test "$have_join" = yes])
AM_CONDITIONAL([SERVE], [test "$have_serve" = yes])

dnl Only its header is needed: lib/cluster/open_mpi.c loads the library.
AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [keep to one machine])], [], [with_mpi=check])
have_mpi=no
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [ompi-c >= 3], [have_mpi=yes], [:])])
AS_CASE([$with_mpi:$have_mpi],
        [yes:no], [AC_MSG_ERROR([MPI was asked for; install libopenmpi-dev])],
        [*:yes], [AC_DEFINE([PX_HAVE_MPI], [1], [--mpi works.])])
AM_CONDITIONAL([MPI], [test "$have_mpi" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([OpenCL: $have_opencl; CLBlast: $have_clblast; GLPK, for networks: $have_glpk])
AC_MSG_NOTICE([bpso-serve: $have_serve; bpso-fcnf --join: $have_join])
AC_MSG_NOTICE([AVX2 and AVX-512: $px_cv_x86_simd; MPI: $have_mpi; unit tests: $have_check])
