/* After each epoch or generation: a row of the history, the progress line, and whether to go on. */
#ifndef PX_LEARN_MLP_METHOD_JOURNAL_H
#define PX_LEARN_MLP_METHOD_JOURNAL_H

#include "learn/mlp/method/podium.h"
#include "learn/mlp/method/school.h"

typedef struct {
    const px_podium *podium; /* which must be up to date at each entry, if rows are held out */
    px_mlp_front *front;
    size_t rounds; /* that are planned */
    bool finished; /* they are done, the held-out rows gain no more, or the user has had enough */
} px_journal;

/* Names the columns of the front's history. */
PX_MUST_USE bool px_journal_open(px_journal *journal, const px_podium *podium, px_mlp_front *front,
                                 px_error *error);

/* `held` has the scores of this round's networks on the held-out rows, if there are any. */
PX_MUST_USE bool px_note_epoch(px_journal *journal, const px_school *school, const px_matrix *held,
                               px_error *error);
PX_MUST_USE bool px_note_generation(px_journal *journal, const px_matrix *scores,
                                    const px_matrix *held, px_error *error);

#endif
