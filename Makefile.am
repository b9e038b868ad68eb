# The build. Each folder of lib/ lists its sources and their unit tests in its local.mk.

AM_CPPFLAGS = -I$(builddir)/lib -I$(srcdir)/lib $(OPENCL_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wundef
# No contraction, so that every instruction set and device rounds alike.
AM_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS) $(WARNINGS) \
	-Wmissing-prototypes -Wstrict-prototypes
AM_CXXFLAGS = -std=c++17 -fno-exceptions $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = \
	cmd/mcou-breed cmd/mcou-evolve cmd/mcou-minimax cmd/mcou-pareto cmd/mcou-plot \
	cmd/mcou-quality cmd/mcou-sample cmd/model-apply cmd/model-score cmd/model-split \
	cmd/svm-smo
TOOLS = $(bin_PROGRAMS:cmd/%=%)
# The SIMD code and the rest call each other, so libcore is searched twice.
LDADD = lib/libcore.a $(SIMD_ARCHIVES) lib/libcore.a $(GLPK_LIBS) $(OPENCL_LIBS) $(RUNTIME_LIBS)

EXTRA_DIST = HACKING README.md quickstart
CLEANFILES =

# libcore

noinst_LIBRARIES = lib/libcore.a $(SIMD_ARCHIVES)
lib_libcore_a_SOURCES =
UNIT_TESTS =
include lib/base/local.mk
include lib/compute/local.mk
include lib/table/local.mk
include lib/formula/local.mk
include lib/formula/proof/local.mk
include lib/mcou/local.mk
include lib/mcou/box/local.mk
include lib/mcou/dominance/local.mk
include lib/mcou/evolution/local.mk
include lib/mcou/judge/local.mk
include lib/mcou/ledger/local.mk
include lib/mcou/quality/local.mk
include lib/mcou/simulator/local.mk
include lib/learn/local.mk
include lib/learn/data/local.mk
include lib/learn/score/local.mk
include lib/learn/svm/local.mk
include lib/learn/svm/apply/local.mk
include lib/learn/svm/cpu/local.mk
include lib/learn/svm/opencl/local.mk
include lib/learn/svm/store/local.mk
include lib/plot/local.mk
include lib/cli/local.mk

SIMD_FILES = \
	lib/formula/simd.c lib/learn/svm/apply/simd.c lib/learn/svm/cpu/precise.c \
	lib/learn/svm/cpu/quick.c
if X86_SIMD
SIMD_ARCHIVES = lib/libavx2.a lib/libavx512.a
lib_libavx2_a_SOURCES = $(SIMD_FILES)
lib_libavx2_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX2 -mavx2 -mfma
lib_libavx512_a_SOURCES = $(SIMD_FILES)
lib_libavx512_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX512 -mavx512f -mavx512dq -mavx512vl -mavx512bw
endif

KERNELS = \
	$(srcdir)/kernels/dominators.cl $(srcdir)/kernels/formula.cl \
	$(srcdir)/kernels/pessimism.cl $(srcdir)/kernels/svm.cl $(srcdir)/kernels/svm_cache.cl \
	$(srcdir)/kernels/svm_choose.cl $(srcdir)/kernels/svm_rows.cl \
	$(srcdir)/kernels/svm_solve.cl
EXTRA_DIST += $(KERNELS) lib/compute/opencl/embed.awk
CLEANFILES += lib/kernels.c
if OPENCL
nodist_lib_libcore_a_SOURCES = lib/kernels.c
endif

lib/kernels.c: $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS) > $@.new && mv $@.new $@

# The manual, the samples and completion

dist_man_MANS = \
	man/mcou-breed.1 man/mcou-evolve.1 man/mcou-minimax.1 man/mcou-pareto.1 man/mcou-plot.1 \
	man/mcou-quality.1 man/mcou-sample.1 man/model-apply.1 man/model-score.1 man/model-split.1 \
	man/pessimax-checkpoint.5 man/pessimax-csv.5 man/pessimax-model.5 \
	man/pessimax-performance.7 man/pessimax-problem.5 man/pessimax-simulator.7 \
	man/pessimax-training.7 man/pessimax.7 man/svm-smo.1
nobase_dist_doc_DATA = \
	samples/Makefile samples/beam/Makefile samples/beam/README samples/beam/beam.mcou \
	samples/cancer/Makefile samples/cancer/README samples/cancer/wdbc.csv samples/common.mk \
	samples/damper/Makefile samples/damper/README samples/damper/damper.mcou \
	samples/deck/FIN.INP samples/deck/Makefile samples/deck/README samples/deck/finsim \
	samples/deck/sink.mcou samples/hyperspectral/Makefile samples/hyperspectral/README \
	samples/hyperspectral/compare.sh samples/hyperspectral/pixels.csv samples/iris/Makefile \
	samples/iris/README samples/iris/iris.csv samples/policies/Makefile \
	samples/policies/README samples/policies/outcomes.csv samples/policies/policies.mcou \
	samples/quadratic/Makefile samples/quadratic/README samples/quadratic/loop.sh \
	samples/quadratic/quadratic.mcou

completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += lib/cli/completion.bash

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for tool in $(TOOLS); do \
	    $(INSTALL_DATA) $(srcdir)/lib/cli/completion.bash '$(DESTDIR)$(completiondir)'/$$tool || exit; \
	done

uninstall-local:
	for tool in $(TOOLS); do rm -f '$(DESTDIR)$(completiondir)'/$$tool; done

# Tests

TESTS = \
	tests/unit/libcore.test tests/cli/box.test tests/cli/manual.test tests/cli/mcou-breed.test \
	tests/cli/mcou-evolve.test tests/cli/mcou-minimax.test tests/cli/mcou-pareto.test \
	tests/cli/mcou-plot.test tests/cli/mcou-quality.test tests/cli/mcou-sample.test \
	tests/cli/measures.test tests/cli/model-apply.test tests/cli/model-score.test \
	tests/cli/model-split.test tests/cli/oclgrind.test tests/cli/pessimax-checkpoint.test \
	tests/cli/pessimax-csv.test tests/cli/pessimax-model.test tests/cli/pessimax-problem.test \
	tests/cli/pessimax-simulator.test tests/cli/pessimax-training.test tests/cli/pessimax.test \
	tests/cli/public.test tests/cli/samples.test tests/cli/search.test \
	tests/cli/svm-options.test tests/cli/svm-smo.test
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/lib/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export PESSIMAX_BUILD='$(abs_builddir)';
EXTRA_DIST += $(TESTS) tests/data tests/formats tests/tap.sh

if CHECK
check_PROGRAMS = tests/unit/libcore
tests_unit_libcore_SOURCES = tests/unit/main.c tests/unit/unit.h $(UNIT_TESTS)
tests_unit_libcore_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_libcore_LDADD = $(LDADD) $(CHECK_LIBS)
endif

clean-local:
	rm -rf tests/pocl-cache

# Benchmarks

EXTRA_PROGRAMS = tests/bench/sequential
if OPENCL
EXTRA_PROGRAMS += tests/bench/plain-kernel
endif
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += \
	tests/bench/bench.py tests/bench/formulas.py tests/bench/indicator_peers.py \
	tests/bench/indicators.py tests/bench/measure.py tests/bench/optimiser_peers.py \
	tests/bench/optimisers.py tests/bench/outcomes.py tests/bench/peers.py \
	tests/bench/problems tests/bench/svm.py tests/bench/svm_peers.py tests/bench/svm_sets.py

# make bench [PYTHON=python3] [BENCH='numpy front']
PYTHON = python3
bench: $(bin_PROGRAMS) $(EXTRA_PROGRAMS)
	@PATH='$(abs_builddir)/cmd:$(abs_builddir)/tests/bench':"$$PATH" \
	    $(PYTHON) -B $(srcdir)/tests/bench/bench.py $(BENCH)
.PHONY: bench

include lib/flow/local.mk
include lib/flow/bound/local.mk
include lib/flow/core/local.mk
include lib/flow/generate/local.mk
include lib/flow/glpk/local.mk
include lib/flow/network/local.mk
include lib/flow/search/local.mk
