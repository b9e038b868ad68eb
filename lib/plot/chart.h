/* Decides what to show of a table, from the few things that the user has asked for. */
#ifndef PX_PLOT_CHART_H
#define PX_PLOT_CHART_H

#include "compute/compute.h"
#include "mcou/criteria.h"
#include "plot/figure.h"

typedef enum { PX_SCATTER, PX_LINE, PX_STEP, PX_PARALLEL, PX_ANY_KIND } px_plot_kind;
extern const char *const px_plot_kind_names[];

/* Any of the texts may be NULL. They must outlive the figure. */
typedef struct {
    const char *x, *y, *colour, *facet; /* columns; `y` is a list */
    const char *title, *x_label, *y_label;
    px_plot_kind kind;
    bool log_x, log_y;
} px_chart;

/* The table must have a row. The figure must be freed even if this fails. */
PX_MUST_USE bool px_chart_compose(const px_chart *chart, const px_table *table,
                                  const px_criteria *criteria, px_compute *compute,
                                  px_figure *figure, px_error *error);

#endif
