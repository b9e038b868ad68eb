/* The variables by which a launcher tells a process that it is a rank, and of which job. */
#ifndef PX_CLUSTER_IDENTITY_H
#define PX_CLUSTER_IDENTITY_H

#include "base/text.h"

/* A program that inherited this one would take itself for that rank. Users' tuning is not so. */
bool px_identifies_rank(px_span variable);

#endif
