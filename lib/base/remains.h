/*
 * Clears away what a program leaves behind. Nothing here allocates or locks, so it may be called
 * in the child of a process that has threads.
 */
#ifndef PX_BASE_REMAINS_H
#define PX_BASE_REMAINS_H

#include "base/base.h"

/* Removes what it can of a folder's contents, read-only parts too. It follows no link. */
void px_empty_folder(const char *path);

/* Sends a signal to each child of this process, and says how many it has reached. */
size_t px_signal_children(int number);

#endif
