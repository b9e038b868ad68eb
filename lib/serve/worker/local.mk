lib_libcore_a_SOURCES += %D%/hub.c %D%/hub.h %D%/worker.h
if JOIN
lib_libcore_a_SOURCES += %D%/gang.c %D%/gang.h %D%/shift.c %D%/shift.h %D%/worker.c
endif
UNIT_TESTS += tests/unit/hub.c

# What particle.wasm is made of, beside all of flow/core/ and flow/search/.
WASM_EXTRAS = \
	lib/base/error.c lib/base/memory.c lib/base/sort.c lib/base/text.c %D%/hub.c %D%/wasm.c
