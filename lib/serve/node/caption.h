/* A stranger's text, made fit to stand in a table, on a page or on a terminal. */
#ifndef PX_SERVE_NODE_CAPTION_H
#define PX_SERVE_NODE_CAPTION_H

#include "base/text.h"

/*
 * Writes a string of whole UTF-8 characters, with no blanks at its ends. It leaves out controls,
 * marks that turn the direction of writing, and bytes that are not UTF-8. False if it was cut
 * short.
 */
bool px_make_caption(char *caption, size_t size, px_span text);

#endif
