if JOIN
lib_libcore_a_SOURCES +=
endif

# What particle.wasm is made of, beside all of flow/core/ and flow/search/.
WASM_EXTRAS = lib/base/error.c lib/base/memory.c lib/base/sort.c
