/* A problem's files as bytes in memory, from someone who may not touch this machine's own. */
#ifndef PX_FLOW_UPLOAD_H
#define PX_FLOW_UPLOAD_H

#include "flow/network/network.h"
#include "table/reader.h"

typedef struct {
    const char *name; /* any text, which is never opened; NULL if there is no such file */
    px_span bytes;
} px_upload_file;

/* The network's name says whether it is a table or a model. */
typedef struct {
    px_upload_file network, data, supplies, scenarios;
} px_upload;

/* Where an upload goes. All start zeroed, but that the network may allow shortage. */
typedef struct {
    px_network *network;
    px_header *header; /* of the arcs' rows; its file is the network's name, made fit to show */
    px_table *arc_rows;
} px_upload_result;

/*
 * Reads the files as the tools read theirs, but within limits on the problem's size and on what a
 * model may do. The options are those of a network's table. Nothing is borrowed from the upload.
 */
PX_MUST_USE bool px_read_upload(const px_upload *upload, const px_reader_options *options,
                                px_upload_result result, px_error *error);

#endif
