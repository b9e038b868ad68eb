# The build. Each folder of lib/ lists its sources and their unit tests in its local.mk.

AM_CPPFLAGS = -I$(builddir)/lib -I$(srcdir)/lib $(OPENCL_CFLAGS) $(MPI_CFLAGS) \
	$(SOCKETS_CFLAGS) $(QRENCODE_CFLAGS) $(SECCOMP_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wundef
# No contraction, so that every instruction set and device rounds alike.
AM_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS) $(WARNINGS) \
	-Wmissing-prototypes -Wstrict-prototypes
AM_CXXFLAGS = -std=c++17 -fno-exceptions $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = \
	cmd/fcnf-generate cmd/forest-train cmd/glm-train cmd/kmeans-train cmd/knn-train \
	cmd/mcou-breed cmd/mcou-evolve cmd/mcou-minimax cmd/mcou-pareto cmd/mcou-plot \
	cmd/mcou-quality cmd/mcou-sample cmd/mlp-train cmd/model-apply cmd/model-cv \
	cmd/model-score cmd/model-split cmd/pca-train cmd/svm-smo cmd/umap-train
if GLPK
bin_PROGRAMS += cmd/bpso-fcnf
endif
if SERVE
bin_PROGRAMS += cmd/bpso-serve
endif
TOOLS = $(bin_PROGRAMS:cmd/%=%)
# The SIMD code and the rest call each other, so libcore is searched twice.
LDADD = lib/libcore.a $(SIMD_ARCHIVES) lib/libcore.a $(GLPK_LIBS) $(OPENCL_LIBS) \
	$(SOCKETS_LIBS) $(QRENCODE_LIBS) $(SECCOMP_LIBS) $(RUNTIME_LIBS)

EXTRA_DIST = HACKING README.md quickstart .ci .clang-format .clang-tidy .gitignore .ruff.toml
CLEANFILES =

# libcore

noinst_LIBRARIES = lib/libcore.a $(SIMD_ARCHIVES)
lib_libcore_a_SOURCES =
UNIT_TESTS =
include lib/base/local.mk
include lib/cli/local.mk
include lib/cluster/local.mk
include lib/compute/local.mk
include lib/compute/algebra/local.mk
include lib/compute/dense/local.mk
include lib/compute/dense/opencl/local.mk
include lib/compute/nearest/local.mk
include lib/flow/local.mk
include lib/flow/bound/local.mk
include lib/flow/core/local.mk
include lib/flow/generate/local.mk
include lib/flow/glpk/local.mk
include lib/flow/network/local.mk
include lib/flow/search/local.mk
include lib/formula/local.mk
include lib/formula/proof/local.mk
include lib/learn/local.mk
include lib/learn/cv/local.mk
include lib/learn/data/local.mk
include lib/learn/forest/local.mk
include lib/learn/glm/local.mk
include lib/learn/kmeans/local.mk
include lib/learn/knn/local.mk
include lib/learn/mlp/local.mk
include lib/learn/mlp/engine/local.mk
include lib/learn/mlp/method/local.mk
include lib/learn/mlp/store/local.mk
include lib/learn/pca/local.mk
include lib/learn/score/local.mk
include lib/learn/svm/local.mk
include lib/learn/svm/apply/local.mk
include lib/learn/svm/cluster/local.mk
include lib/learn/svm/cpu/local.mk
include lib/learn/svm/opencl/local.mk
include lib/learn/svm/store/local.mk
include lib/learn/umap/local.mk
include lib/mcou/local.mk
include lib/mcou/box/local.mk
include lib/mcou/dominance/local.mk
include lib/mcou/evolution/local.mk
include lib/mcou/judge/local.mk
include lib/mcou/ledger/local.mk
include lib/mcou/quality/local.mk
include lib/mcou/simulator/local.mk
include lib/plot/local.mk
include lib/serve/gate/local.mk
include lib/serve/node/local.mk
include lib/serve/worker/local.mk
include lib/table/local.mk

SIMD_FILES = \
	lib/compute/algebra/bytes.c lib/compute/algebra/doubles.c lib/compute/algebra/floats.c \
	lib/compute/algebra/row_loops.c lib/compute/dense/simd.c lib/compute/nearest/simd.c \
	lib/formula/simd.c lib/learn/glm/simd.c lib/learn/svm/apply/simd.c \
	lib/learn/svm/cpu/precise.c lib/learn/svm/cpu/quick.c lib/learn/umap/simd.c
if X86_SIMD
SIMD_ARCHIVES = lib/libavx2.a lib/libavx512.a
lib_libavx2_a_SOURCES = $(SIMD_FILES)
lib_libavx2_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX2 -mavx2 -mfma
lib_libavx512_a_SOURCES = $(SIMD_FILES)
lib_libavx512_a_CFLAGS = $(AM_CFLAGS) -DPX_FOR_AVX512 -mavx512f -mavx512dq -mavx512vl -mavx512bw
endif
simd-archives: $(SIMD_ARCHIVES)
.PHONY: simd-archives

KERNELS = \
	$(srcdir)/kernels/dense.cl $(srcdir)/kernels/dense_examples.cl \
	$(srcdir)/kernels/dominators.cl $(srcdir)/kernels/formula.cl $(srcdir)/kernels/nearest.cl \
	$(srcdir)/kernels/pessimism.cl $(srcdir)/kernels/svm.cl $(srcdir)/kernels/svm_cache.cl \
	$(srcdir)/kernels/svm_choose.cl $(srcdir)/kernels/svm_rows.cl \
	$(srcdir)/kernels/svm_solve.cl $(srcdir)/kernels/tableau.cl
EXTRA_DIST += $(KERNELS) lib/compute/opencl/embed.awk
CLEANFILES += lib/kernels.c
if OPENCL
nodist_lib_libcore_a_SOURCES = lib/kernels.c
endif

lib/kernels.c: $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/lib/compute/opencl/embed.awk $(KERNELS) > $@.new && mv $@.new $@

# The pages of bpso-serve, and the particle that they run

WEB_FILES = $(sort $(wildcard $(addprefix $(srcdir)/cmd/web/*.,css html js svg)))
WASM_FILES = \
	$(addprefix $(srcdir)/,$(WASM_EXTRAS)) \
	$(sort $(wildcard $(srcdir)/lib/flow/core/*.c $(srcdir)/lib/flow/search/*.c))
WASM_INCLUDED = $(wildcard $(addsuffix *.h,$(sort $(dir $(WASM_FILES)))))
WASM_FLAGS = \
	--target=wasm32-wasi -mexec-model=reactor -std=gnu11 -O3 -flto -ffp-contract=off -DNDEBUG \
	-mbulk-memory -mnontrapping-fptoint -msign-ext -Wl,--strip-all
EXTRA_DIST += cmd/web $(WASM_EXTRAS)
CLEANFILES += lib/particle.wasm lib/web.c
if SERVE
noinst_LIBRARIES += lib/libweb.a
nodist_lib_libweb_a_SOURCES = lib/web.c
cmd_bpso_serve_LDADD = $(LDADD) lib/libweb.a
endif

lib/particle.wasm: $(WASM_FILES) $(WASM_INCLUDED) Makefile
	$(AM_V_GEN)$(WASM_CC) $(DEFS) -I$(builddir)/lib -I$(srcdir)/lib $(WASM_FLAGS) $(WARNINGS) \
	    $(filter -Werror,$(CFLAGS)) $(WASM_FILES) -o $@

lib/web.c: $(srcdir)/lib/serve/gate/embed.sh $(WEB_FILES) lib/particle.wasm
	$(AM_V_GEN)$(SHELL) $(srcdir)/lib/serve/gate/embed.sh $(WEB_FILES) lib/particle.wasm > $@.new && \
	    mv $@.new $@

# The manual, the samples and completion

dist_man_MANS = \
	man/fcnf-generate.1 man/forest-train.1 man/glm-train.1 man/kmeans-train.1 man/knn-train.1 \
	man/mcou-breed.1 man/mcou-evolve.1 man/mcou-minimax.1 man/mcou-pareto.1 man/mcou-plot.1 \
	man/mcou-quality.1 man/mcou-sample.1 man/mlp-train.1 man/model-apply.1 man/model-cv.1 \
	man/model-score.1 man/model-split.1 man/pca-train.1 man/pessimax-checkpoint.5 \
	man/pessimax-cluster.7 \
	man/pessimax-csv.5 man/pessimax-minimax.7 man/pessimax-model.5 man/pessimax-performance.7 \
	man/pessimax-problem.5 man/pessimax-simulator.7 man/pessimax-training.7 man/pessimax.7 \
	man/svm-smo.1 man/umap-train.1
# Automake would distribute these only where it installs them.
GLPK_PAGES = man/bpso-fcnf.1 man/pessimax-glpk.7 man/pessimax-network.5
SERVE_PAGES = man/bpso-serve.1 man/pessimax-protocol.7
EXTRA_DIST += $(GLPK_PAGES) $(SERVE_PAGES)
if GLPK
dist_man_MANS += $(GLPK_PAGES)
endif
if SERVE
dist_man_MANS += $(SERVE_PAGES)
endif
# Every file of the samples, but not their results or an editor's backups.
SAMPLE_FILES = $(wildcard $(addprefix $(srcdir)/samples/,Makefile README common.mk */*))
nobase_dist_doc_DATA = $(filter-out %/out samples/out/% %~,$(SAMPLE_FILES:$(srcdir)/%=%))

# The samples with this build's tools, wherever it is.
samples: $(bin_PROGRAMS)
	PATH='$(abs_builddir)/cmd':"$$PATH" $(MAKE) -C $(srcdir)/samples
.PHONY: samples

completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += lib/cli/completion.bash

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for tool in $(TOOLS); do \
	    $(INSTALL_DATA) $(srcdir)/lib/cli/completion.bash '$(DESTDIR)$(completiondir)'/$$tool || exit; \
	done

uninstall-local:
	for tool in $(TOOLS); do rm -f '$(DESTDIR)$(completiondir)'/$$tool; done

uninstall-hook:
	test ! -d '$(DESTDIR)$(docdir)' || find '$(DESTDIR)$(docdir)' -type d -empty -delete

# Tests

# The longest comes first, so that the others run beside it.
TESTS = \
	tests/unit/libcore.test \
	tests/cli/box.test tests/cli/fcnf-generate.test tests/cli/forest-train.test \
	tests/cli/fuzz.test \
	tests/cli/glm-train.test tests/cli/kmeans-train.test tests/cli/knn-train.test \
	tests/cli/hardship.test tests/cli/limits.test tests/cli/resaved.test \
	tests/cli/manual.test tests/cli/mcou-breed.test tests/cli/mcou-evolve.test \
	tests/cli/mcou-minimax.test tests/cli/mcou-pareto.test tests/cli/mcou-plot.test \
	tests/cli/mcou-quality.test tests/cli/mcou-sample.test tests/cli/measures.test \
	tests/cli/minimax-training.test tests/cli/mlp-opencl.test tests/cli/mlp-train.test \
	tests/cli/model-apply.test tests/cli/model-cv.test tests/cli/model-score.test \
	tests/cli/mpi-apply.test tests/cli/mpi-mcou.test tests/cli/mpi-spread.test \
	tests/cli/mpi-rows.test tests/cli/mpi-sums.test tests/cli/mpi-svm.test \
	tests/cli/model-split.test tests/cli/oclgrind.test tests/cli/pca-train.test \
	tests/cli/perturb.test tests/cli/pessimax-checkpoint.test \
	tests/cli/pessimax-cluster.test tests/cli/pessimax-csv.test \
	tests/cli/pessimax-model.test tests/cli/pessimax-problem.test \
	tests/cli/pessimax-simulator.test tests/cli/pessimax-training.test tests/cli/pessimax.test \
	tests/cli/public.test tests/cli/samples.test tests/cli/search.test \
	tests/cli/svm-options.test tests/cli/svm-smo.test tests/cli/umap-train.test \
	tests/cli/bpso-fcnf.test tests/cli/mpi-flow.test tests/cli/network-models.test \
	tests/cli/pessimax-network.test tests/cli/serve-load.test \
	tests/cli/bpso-serve.test tests/cli/serve-gate.test \
	tests/cli/serve-browser.test tests/cli/serve-join.test tests/cli/installed.test \
	tests/cli/pessimax-protocol.test
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/lib/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export PESSIMAX_BUILD='$(abs_builddir)';
EXTRA_DIST += $(TESTS) tests/browser tests/data tests/formats \
	tests/cut_wire.py tests/reruns.awk \
	tests/networks.sh tests/ranks.sh tests/samples.sh tests/serve.sh tests/swarm_client.py tests/tap.sh \
	tests/unlabelled.sh

check_PROGRAMS =
# Without CFLAGS, since no sanitizer may come into what replaces malloc().
check_DATA = tests/scarcity.so
tests/scarcity.so: tests/scarcity.c
	$(AM_V_CCLD)$(MKDIR_P) tests && \
	    $(CC) -D_GNU_SOURCE -O2 -shared -fPIC -o $@ $(srcdir)/tests/scarcity.c -ldl
CLEANFILES += tests/scarcity.so
EXTRA_DIST += tests/jobs.sh tests/scarcity.c
if SERVE
check_PROGRAMS += tests/echo
tests_echo_LDADD = $(cmd_bpso_serve_LDADD)
endif
if CHECK
check_PROGRAMS += tests/unit/libcore
tests_unit_libcore_SOURCES = tests/unit/main.c tests/unit/unit.h $(UNIT_TESTS)
tests_unit_libcore_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_libcore_LDADD = $(LDADD) $(CHECK_LIBS)
endif

EXTRA_PROGRAMS =
include tests/fuzz/local.mk

clean-local:
	rm -rf tests/pocl-cache

# Benchmarks

BENCH_HELPERS = tests/bench/sequential
if OPENCL
BENCH_HELPERS += tests/bench/plain-kernel
endif
EXTRA_PROGRAMS += $(BENCH_HELPERS)
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += \
	tests/bench/bench.py tests/bench/crowd.py tests/bench/forest.py tests/bench/forest_peers.py \
	tests/bench/formulas.py tests/bench/glm.py tests/bench/glm_peers.py \
	tests/bench/indicator_peers.py tests/bench/indicators.py tests/bench/knn.py \
	tests/bench/knn_peers.py tests/bench/learner_sets.py tests/bench/maps.py \
	tests/bench/maps_peers.py tests/bench/measure.py tests/bench/mlp.py \
	tests/bench/mlp_peers.py tests/bench/network_peers.py tests/bench/networks.py \
	tests/bench/optimiser_peers.py tests/bench/optimisers.py tests/bench/outcomes.py \
	tests/bench/peers.py tests/bench/problems tests/bench/ranks.py tests/bench/svm.py tests/bench/svm_peers.py \
	tests/bench/ranks_apply.py tests/bench/ranks_mcou.py tests/bench/ranks_rows.py tests/bench/ranks_spread.py \
	tests/bench/ranks_sums.py tests/bench/ranks_svm.py tests/bench/spark_peers.py \
	tests/bench/serve.py tests/bench/devices.py \
	tests/bench/svm_sets.py tests/bench/unlabelled.py tests/bench/unlabelled_peers.py \
	tests/bench/validation.py tests/bench/validation_peers.py

# make bench [PYTHON=python3] [BENCH='numpy front']
PYTHON = python3
bench: $(bin_PROGRAMS) $(BENCH_HELPERS)
	@PATH='$(abs_builddir)/cmd:$(abs_builddir)/tests/bench':"$$PATH" \
	    $(PYTHON) -B $(srcdir)/tests/bench/bench.py $(BENCH)
.PHONY: bench
