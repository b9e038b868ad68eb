/* Which columns of a table a chart shows, where the user has not said. */
#ifndef PX_PLOT_ROLES_H
#define PX_PLOT_ROLES_H

#include "plot/scene.h"

enum { PX_MOST_PLOTTED_COLUMNS = 40 };

/* The columns that have a part in the plot; PX_NONE for none, which as x is the row's number. */
typedef struct {
    size_t x, colour, facet;
    px_columns ys;
    bool pairs;  /* each two of the three ys get a panel */
    bool apart;  /* each of at most three ys gets a panel */
    bool graded; /* the rows grade fronts, and form none themselves */
} px_roles;

/* This also settles the scene's kind. */
PX_MUST_USE bool px_roles_choose(px_scene *s, const px_criteria *criteria, px_roles *r,
                                 px_error *error);

void px_roles_free(px_roles *r);

#endif
