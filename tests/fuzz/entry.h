/* What libFuzzer calls, or replay.c in its place. */
#ifndef PX_TESTS_ENTRY_H
#define PX_TESTS_ENTRY_H

#include "base/base.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#endif
