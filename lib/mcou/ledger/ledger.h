/* Reduces a table of outcomes, with its rows in any order, to one row for each candidate. */
#ifndef PX_MCOU_LEDGER_LEDGER_H
#define PX_MCOU_LEDGER_LEDGER_H

#include "base/sum.h"
#include "formula/pointwise.h"
#include "mcou/judge/agenda.h"
#include "mcou/ledger/pairs.h"
#include "mcou/ledger/schema.h"

/* What is known of a candidate, and of each of its targets. */
typedef struct {
    size_t rows;
    px_sum weight;
} px_account;

typedef struct {
    double loss; /* the worst so far; once settled, the measure's */
    px_sum sum;
    uint32_t scenario;
} px_subtotal;

/* The columns of `entries`; the losses of the deferred targets follow. */
enum { PX_ENTRY_CANDIDATE, PX_ENTRY_SCENARIO, PX_ENTRY_WEIGHT, PX_ENTRY_LOSSES };

typedef struct {
    px_schema schema;
    px_agenda agenda;
    bool witnesses;
    px_compute *compute;

    px_names candidates, scenarios; /* as px_rows_group() names them */
    px_pairs pairs;
    px_account *accounts;
    px_subtotal *subtotals;
    size_t account_capacity, subtotal_capacity;
    px_columns deferred; /* the targets whose measures need all outcomes at once */
    px_matrix entries;   /* a row for each of the table's, if any target is deferred */

    px_pointwise *formulas;              /* or NULL */
    px_matrix inputs, outcomes, weights; /* of a block */
} px_ledger;

/* Fills in a zeroed ledger, which must not move, and must be freed even if this fails. */
PX_MUST_USE bool px_ledger_start(px_ledger *ledger, const px_header *header,
                                 const px_schema_choice *choice, px_compute *compute,
                                 px_error *error);

PX_MUST_USE bool px_ledger_add(px_ledger *ledger, const px_rows *rows, px_error *error);

/* settle.c: after the last rows, makes `values` the agenda's for each candidate. */
PX_MUST_USE bool px_ledger_settle(px_ledger *ledger, px_matrix *values, px_error *error);

/* statement.c: declares the columns, and writes the candidates in the order of their arrival. */
PX_MUST_USE bool px_ledger_write(const px_ledger *ledger, const px_matrix *values,
                                 px_writer *writer, px_error *error);

void px_ledger_free(px_ledger *ledger);

static inline px_subtotal *px_subtotals_of(const px_ledger *ledger, size_t candidate)
{
    return ledger->subtotals + candidate * ledger->agenda.count;
}

/* A candidate's or a scenario's cells, for a message. */
px_excerpt px_key_excerpt(const px_names *keys, size_t number);

#endif
