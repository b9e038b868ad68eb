/* Large matrix products by CLBlast. Linking it would slow every tool's start, so it is loaded. */
#ifndef PX_COMPUTE_DENSE_OPENCL_BLAST_H
#define PX_COMPUTE_DENSE_OPENCL_BLAST_H

#include "compute/opencl/runtime.h"

/* A matrix of floats that is stored row by row. */
typedef struct {
    const px_buffer *buffer;
    size_t start, pitch;
    bool is_transposed;
} px_blast_matrix;

/* result = a * b, where a has so many rows and b so many columns once they are transposed. */
typedef struct {
    size_t rows, columns, depth;
    px_blast_matrix a, b, result;
} px_blast_product;

typedef struct {
    bool sought, compiled;
    void *sgemm; /* NULL where CLBlast is absent */
} px_blast;

/* Whether the product is worth CLBlast's while, and it is there. */
bool px_blast_takes(px_blast *blast, const px_opencl *opencl, const px_blast_product *product);

/* Adds a product that it takes to the device's queue. */
PX_MUST_USE bool px_blast_multiply(px_blast *blast, px_opencl *opencl,
                                   const px_blast_product *product, px_error *error);

#endif
