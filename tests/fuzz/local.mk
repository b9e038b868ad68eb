FUZZ_HARNESSES = table problem model libsvm checkpoint log
FUZZ_FLAGS =
FUZZ_FILES = \
	%D%/apply.c %D%/apply.h %D%/checkpoint.c %D%/entry.h %D%/fuzz.c %D%/fuzz.h %D%/libsvm.c \
	%D%/log.c %D%/model.c %D%/problem.c %D%/table.c
if GLPK
FUZZ_HARNESSES += network ranks
FUZZ_FLAGS += -DPX_FUZZ_NETWORK
FUZZ_FILES += %D%/network.c %D%/plan.c %D%/plan.h %D%/ranks.c
endif
if SERVE
FUZZ_HARNESSES += node worker
FUZZ_FLAGS += -DPX_FUZZ_SERVE
FUZZ_FILES += %D%/node.c %D%/worker.c
endif

check_PROGRAMS += %D%/replay
%C%_replay_SOURCES = $(FUZZ_FILES) %D%/replay.c
%C%_replay_CPPFLAGS = $(AM_CPPFLAGS) $(FUZZ_FLAGS)

EXTRA_PROGRAMS += %D%/fuzzer
%C%_fuzzer_SOURCES = $(FUZZ_FILES) %D%/mutate.c
%C%_fuzzer_CPPFLAGS = $(%C%_replay_CPPFLAGS)
%C%_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

EXTRA_DIST += %D%/corpus %D%/run.sh %D%/seeds.sh %D%/words

# make fuzz [FUZZ='table model'] [FUZZ_SECONDS=600]: in a build of its own, by clang.
# clang 14 does not define the macro by which our headers know of the sanitizer. Nor is
# NULL + 0 a fault here: it is how a loop ends over an array that is empty.
FUZZ = $(FUZZ_HARNESSES)
FUZZ_SECONDS = 60
FUZZ_CFLAGS = -O1 -gline-tables-only -Wno-pass-failed -D__SANITIZE_ADDRESS__ \
	-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow \
	-fno-sanitize-recover=all
fuzz:
	test -f fuzz/Makefile || { $(MKDIR_P) fuzz && cd fuzz && '$(abs_srcdir)/configure' --quiet \
	    --without-opencl --without-mpi CC=clang CXX=clang++; }
	$(MAKE) -C fuzz CFLAGS='$(FUZZ_CFLAGS)' CXXFLAGS='$(FUZZ_CFLAGS)' %D%/fuzzer
	cd fuzz && '$(abs_srcdir)/%D%/run.sh' %D%/fuzzer $(FUZZ_SECONDS) $(FUZZ)
.PHONY: fuzz
