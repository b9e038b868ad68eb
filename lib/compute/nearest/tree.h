/*
 * A k-d tree of the rows' sketches. A leaf is a panel of their gaps from its anchor, which is one
 * of them: so products round by the size of the leaf, not by that of the data.
 */
#ifndef PX_COMPUTE_NEAREST_TREE_H
#define PX_COMPUTE_NEAREST_TREE_H

#include "base/pages.h"
#include "compute/nearest/sketch.h"

/* A node's first child follows it. */
typedef struct {
    uint32_t second; /* 0 for a leaf */
    uint32_t leaf;   /* the first that it has */
    uint32_t earliest_row, axis;
    float split;
} px_tree_node;

typedef struct {
    const px_sketcher *sketcher;
    size_t leaf_count;
    size_t box_width; /* boxes bound only the first coordinates, padded to whole strips */
    px_tree_node *nodes;
    float *boxes;   /* for each node */
    uint32_t *rows; /* leaf after leaf */
    float *halves;  /* of each gap's squared length; infinity beyond the last row */
    float *anchors; /* padded with zeros to whole strips */
    float *panels;
    px_pages pages;
    px_arena arena;
} px_tree;

/* Fills in a zeroed tree, and the lengths of the sketcher's space. */
PX_MUST_USE bool px_tree_grow(px_tree *tree, const px_sketcher *sketcher, px_error *error);

static inline float *px_tree_box(const px_tree *tree, size_t node)
{
    return tree->boxes + node * 2 * tree->box_width;
}

static inline float *px_tree_panel(const px_tree *tree, size_t leaf)
{
    return tree->panels + leaf * PX_PANEL * tree->sketcher->width;
}

static inline float *px_tree_anchor(const px_tree *tree, size_t leaf)
{
    return tree->anchors + leaf * px_sketch_stride(tree->sketcher);
}

static inline bool px_goes_first(const px_tree_node *node, const float *sketch)
{
    return sketch[node->axis] <= node->split;
}

/* The leaf that a sketch would be in. */
size_t px_tree_home(const px_tree *tree, const float *sketch);

void px_tree_free(px_tree *tree);

#endif
