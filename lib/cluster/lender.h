/* Lets the other ranks read files that only the first has. A thread of its own serves them. */
#ifndef PX_CLUSTER_LENDER_H
#define PX_CLUSTER_LENDER_H

#include "cluster/cluster.h"

typedef struct px_lender px_lender;

/* For the first rank, one at a time. The descriptors must outlive it. */
px_lender *px_lender_open(px_cluster *cluster, const int *descriptors, px_error *error);

/* Must come after the last loan, and before px_cluster_conclude(). */
void px_lender_free(px_lender *lender);

typedef struct {
    size_t file; /* its place among the lender's descriptors */
    size_t offset, count;
} px_loan;

/* For any other rank. Appends the bytes, which are fewer if the lender could read no more. */
PX_MUST_USE bool px_borrow(px_cluster *cluster, px_loan loan, px_text *text, px_error *error);

#endif
