/*
 * Factorisations of small dense matrices, which are finite and row by row. LAPACK is loaded when
 * it is first needed, and runs on one thread, so that the bits do not depend on their number.
 */
#ifndef PX_COMPUTE_ALGEBRA_LAPACK_H
#define PX_COMPUTE_ALGEBRA_LAPACK_H

#include "base/error.h"

/* The `count` greatest eigenvalues of a symmetric matrix, which is lost, falling; a vector a row.
 */
PX_MUST_USE bool px_greatest_eigenpairs(double *matrix, size_t order, size_t count, double *values,
                                        double *vectors, px_error *error);

/*
 * Householder QR, a block of rows at a time: the upper triangle R (columns x columns; all 0 at
 * first) becomes that of R with the block (rows x columns, which is lost) below it.
 */
PX_MUST_USE bool px_qr_absorb(double *triangle, size_t columns, double *block, size_t rows,
                              px_error *error);

/* Replaces the columns, which are no more than the rows, by the orthonormal Q of their QR. */
PX_MUST_USE bool px_orthonormalise(double *matrix, size_t rows, size_t columns, px_error *error);

/*
 * matrix (which is lost) = left * diagonal(values) * right. With n the lesser of rows and columns,
 * `left` is rows x n, the n values fall, and `right` is n x columns.
 */
PX_MUST_USE bool px_svd(double *matrix, size_t rows, size_t columns, double *left, double *values,
                        double *right, px_error *error);

/* Replaces a symmetric matrix by its factor, for px_cholesky_solve(), if it is `definite`. */
PX_MUST_USE bool px_cholesky(double *matrix, size_t order, bool *definite, px_error *error);

/* Replaces each of `count` right-hand sides, which are the rows of `sides`, by its solution. */
PX_MUST_USE bool px_cholesky_solve(const double *factor, size_t order, double *sides, size_t count,
                                   px_error *error);

#endif
