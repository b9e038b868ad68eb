/* A file of named matrices that is replaced whole; pessimax-checkpoint(5) has the format. */
#ifndef PX_MCOU_CHECKPOINT_H
#define PX_MCOU_CHECKPOINT_H

#include "base/matrix.h"

/* A list ends with a section that has no name. */
typedef struct {
    const char *name;
    px_matrix *matrix;
} px_checkpoint_section;

PX_MUST_USE bool px_checkpoint_save(const char *path, const px_checkpoint_section *sections,
                                    px_error *error);

/* A file that is absent or empty is not `found`. A section that it lacks is left as it is. */
PX_MUST_USE bool px_checkpoint_load(const char *path, const px_checkpoint_section *sections,
                                    bool *found, px_error *error);

#endif
