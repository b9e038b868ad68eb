# The whole build. HACKING explains the layout.

AM_CPPFLAGS = -I$(builddir)/lib -I$(srcdir)/lib $(OPENCL_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wundef
# No contraction, so that every instruction set and device rounds alike.
AM_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS) $(WARNINGS) \
	-Wmissing-prototypes -Wstrict-prototypes
AM_CXXFLAGS = -std=c++17 -fno-exceptions $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = \
	cmd/mcou-breed cmd/mcou-evolve cmd/mcou-minimax cmd/mcou-pareto cmd/mcou-plot cmd/mcou-sample
TOOLS = $(bin_PROGRAMS:cmd/%=%)
# The SIMD code and the rest call each other, so libcore is searched twice.
LDADD = lib/libcore.a $(SIMD_ARCHIVES) lib/libcore.a $(OPENCL_LIBS) $(RUNTIME_LIBS)

EXTRA_DIST = HACKING README.md quickstart
CLEANFILES =

# libcore

noinst_LIBRARIES = lib/libcore.a $(SIMD_ARCHIVES)
lib_libcore_a_SOURCES = \
	lib/base/base.h lib/base/clock.h lib/base/error.c lib/base/error.h lib/base/matrix.c \
	lib/base/matrix.h lib/base/memory.c lib/base/memory.h lib/base/monitor.c \
	lib/base/monitor.h lib/base/names.c lib/base/names.h lib/base/option.h lib/base/output.c \
	lib/base/output.h lib/base/random.h lib/base/sort.c lib/base/sort.h lib/base/suggest.c \
	lib/base/suggest.h lib/base/text.c lib/base/text.h lib/base/threads.c lib/base/threads.h
lib_libcore_a_SOURCES += \
	lib/compute/compute.c lib/compute/compute.h lib/compute/opencl/device.h \
	lib/compute/vector.h
lib_libcore_a_SOURCES += \
	lib/table/charconv.cc lib/table/charconv.h lib/table/decimal.c lib/table/decimal.h \
	lib/table/dialect.c lib/table/dialect.h lib/table/header.c lib/table/header.h \
	lib/table/number_format.c lib/table/number_parse.c lib/table/number.h lib/table/reader.c lib/table/reader.h \
	lib/table/rows.c lib/table/rows.h lib/table/scan.c lib/table/scan.h lib/table/source.c \
	lib/table/source.h lib/table/writer.c lib/table/writer.h
lib_libcore_a_SOURCES += \
	lib/formula/constraint.c lib/formula/constraint.h lib/formula/cpu.c \
	lib/formula/evaluator.c lib/formula/evaluator.h lib/formula/expression.c \
	lib/formula/expression.h lib/formula/factor.c lib/formula/factor.h lib/formula/filter.c \
	lib/formula/filter.h lib/formula/graph.c lib/formula/graph.h lib/formula/lexer.c \
	lib/formula/lexer.h lib/formula/magnitude.c lib/formula/magnitude.h lib/formula/operation.c lib/formula/operation.h lib/formula/plan.c \
	lib/formula/plan.h lib/formula/problem.c lib/formula/problem.h lib/formula/program.c \
	lib/formula/program.h lib/formula/simd.c
lib_libcore_a_SOURCES += \
	lib/mcou/breed.c lib/mcou/breed.h lib/mcou/cloud.c lib/mcou/cloud.h lib/mcou/criteria.c \
	lib/mcou/criteria.h lib/mcou/crowding.c lib/mcou/crowding.h lib/mcou/divide.c \
	lib/mcou/dominance.c lib/mcou/dominance.h lib/mcou/evolve.c lib/mcou/evolve.h \
	lib/mcou/minimax.c lib/mcou/minimax.h lib/mcou/pool.c lib/mcou/pool.h \
	lib/mcou/population.c lib/mcou/population.h lib/mcou/sample.c lib/mcou/sample.h \
	lib/mcou/scores.c lib/mcou/scores.h lib/mcou/search.c lib/mcou/search.h \
	lib/mcou/selection.c lib/mcou/selection.h lib/mcou/shortlist.c lib/mcou/shortlist.h \
	lib/mcou/sieve.c lib/mcou/sieve.h lib/mcou/sobol.c lib/mcou/sobol.h lib/mcou/survival.c \
	lib/mcou/survival.h lib/mcou/sweep.c lib/mcou/thin.c lib/mcou/thin.h lib/mcou/volume.c \
	lib/mcou/volume.h
lib_libcore_a_SOURCES += \
	lib/plot/axis.c lib/plot/axis.h lib/plot/channel.c lib/plot/channel.h lib/plot/chart.c \
	lib/plot/chart.h lib/plot/figure.c lib/plot/figure.h lib/plot/marks.c lib/plot/scene.h \
	lib/plot/screen.c lib/plot/screen.h lib/plot/shades.c lib/plot/svg.c lib/plot/svg.h \
	lib/plot/svg_marks.c lib/plot/svg_marks.h lib/plot/terminal.c lib/plot/terminal.h
lib_libcore_a_SOURCES += \
	lib/cli/app.c lib/cli/app.h lib/cli/common.c lib/cli/common.h lib/cli/console.c \
	lib/cli/console.h lib/cli/help.c lib/cli/options.c lib/cli/options.h lib/cli/problem.c \
	lib/cli/signals.c lib/cli/signals.h lib/cli/streams.c

SIMD_FILES = lib/formula/simd.c
if X86_SIMD
SIMD_ARCHIVES = lib/libavx2.a lib/libavx512.a
lib_libavx2_a_SOURCES = $(SIMD_FILES)
lib_libavx2_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX2 -mavx2 -mfma
lib_libavx512_a_SOURCES = $(SIMD_FILES)
lib_libavx512_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX512 -mavx512f -mavx512dq -mavx512vl -mavx512bw
endif

KERNELS = $(srcdir)/kernels/dominators.cl $(srcdir)/kernels/formula.cl $(srcdir)/kernels/pessimism.cl
EXTRA_DIST += $(KERNELS) lib/compute/opencl/embed.awk
CLEANFILES += lib/kernels.c
if OPENCL
lib_libcore_a_SOURCES += \
	lib/compute/opencl/device.c lib/compute/opencl/runtime.c lib/compute/opencl/runtime.h \
	lib/formula/generate.c lib/formula/generate.h lib/formula/opencl.c lib/mcou/opencl.c
nodist_lib_libcore_a_SOURCES = lib/kernels.c
else
lib_libcore_a_SOURCES += lib/compute/opencl/absent.c
endif

lib/kernels.c: $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS) > $@.new && mv $@.new $@

# The manual, the samples and completion

dist_man_MANS = \
	man/mcou-breed.1 man/mcou-evolve.1 man/mcou-minimax.1 man/mcou-pareto.1 man/mcou-plot.1 \
	man/mcou-sample.1 man/pessimax-csv.5 man/pessimax-problem.5 man/pessimax.7 \
	man/pessimax-performance.7
nobase_dist_doc_DATA = \
	samples/Makefile samples/common.mk \
	samples/beam/Makefile samples/beam/README samples/beam/beam.mcou \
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
	tests/unit/libcore.test \
	tests/cli/manual.test tests/cli/mcou-breed.test tests/cli/mcou-evolve.test \
	tests/cli/mcou-minimax.test tests/cli/mcou-pareto.test tests/cli/mcou-plot.test \
	tests/cli/mcou-sample.test tests/cli/oclgrind.test tests/cli/pessimax.test \
	tests/cli/pessimax-csv.test tests/cli/pessimax-problem.test tests/cli/public.test
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/lib/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export PESSIMAX_BUILD='$(abs_builddir)';
EXTRA_DIST += $(TESTS) tests/tap.sh tests/formats/problem-1.mcou

if CHECK
check_PROGRAMS = tests/unit/libcore
tests_unit_libcore_SOURCES = \
	tests/unit/dominance.c tests/unit/evaluator.c tests/unit/main.c tests/unit/number.c \
	tests/unit/sample.c tests/unit/scan.c tests/unit/sort.c tests/unit/thin.c tests/unit/unit.h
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
EXTRA_DIST += tests/bench/bench.py tests/bench/measure.py tests/bench/peers.py

# make bench [PYTHON=python3] [BENCH='numpy front']
PYTHON = python3
bench: $(bin_PROGRAMS) $(EXTRA_PROGRAMS)
	@PATH='$(abs_builddir)/cmd:$(abs_builddir)/tests/bench':"$$PATH" \
	    $(PYTHON) -B $(srcdir)/tests/bench/bench.py $(BENCH)
.PHONY: bench
