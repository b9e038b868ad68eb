#include "learn/applier_ranks.h"

#include "cluster/conveyor.h"
#include "cluster/parcel.h"
#include "table/twin.h"

#include <math.h>

/*
 * Pieces shrink towards the end, so that the ranks finish together: each is so small a part of a
 * rank's share of what is left, but no smaller a part of its share of all.
 */
enum { PARTS_OF_REST = 4, PARTS_OF_ALL = 32 };

/* Scenarios and wide results can make far more output than input. */
enum { OUTPUT_OF_PIECE = 4 << 20, BYTES_A_NUMBER = 20 };

/* A task. The packed block follows, unless the rank's last piece was of it too. */
typedef struct {
    size_t first, count; /* of the block's rows, which may be fewer than its lines */
    size_t expected_rows;
} piece;

/* A result. It is followed by the notes, the formatted rows, the file's name and any error. */
typedef struct {
    size_t row_count, note_count;
    px_misses incomplete, overflowed;
    bool has_failed;
} receipt;

/* Working on a piece. */

typedef struct {
    px_applier *applier;
    px_rows rows; /* the latest block */
    px_encoded encoded;
    px_error fault; /* the first, after which no result will be taken */
    receipt receipt;
    px_text notes, lines;
} worker;

/* Each rank tells once of a column's new categories, and the first must know which are repeats. */
static void keep_note(void *context, size_t column, const char *message)
{
    worker *w = context;
    PX_PACK(&w->notes, &column, 1);
    px_pack_span(&w->notes, px_span_of(message));
    w->receipt.note_count++;
}

static bool apply_to_piece(worker *w, px_span task, px_error *error)
{
    px_applier *applier = w->applier;
    piece p;
    if (!PX_UNPACK(&task, &p, 1, error))
        return false;
    if (task.length > 0 &&
        (!px_twin_scan(applier->reader, task, &w->rows, error) ||
         (w->rows.count > 0 && !px_encoder_encode(applier->encoder, &w->rows, &w->encoded, error))))
        return false;
    const size_t first = px_min(p.first, w->rows.count);
    w->receipt.row_count = px_min(p.count, w->rows.count - first);
    applier->expected_rows = p.expected_rows;
    return w->receipt.row_count == 0 ||
           px_applier_write_run(applier, &w->rows, &w->encoded, first, w->receipt.row_count, error);
}

/* A fault goes back as a result, so that the table's first is the one to be reported. */
static bool work(void *context, px_span task, px_text *result, px_error *error)
{
    worker *w = context;
    px_applier *applier = w->applier;
    w->receipt = (receipt){.has_failed = w->fault.status != PX_OK};
    w->notes.length = w->lines.length = 0;
    applier->incomplete = applier->overflowed = (px_misses){0};
    px_error fault;
    if (!w->receipt.has_failed && !apply_to_piece(w, task, &fault)) {
        w->receipt.has_failed = true;
        w->fault = fault;
    }
    w->receipt.incomplete = applier->incomplete;
    w->receipt.overflowed = applier->overflowed;

    PX_PACK(result, &w->receipt, 1);
    px_text_add(result, px_text_span(&w->notes));
    px_pack_span(result, px_text_span(&w->lines));
    px_pack_span(result, px_span_of(w->rows.file ? w->rows.file : ""));
    PX_PACK(result, &w->fault, w->receipt.has_failed);
    return px_text_check(&w->notes, error) && px_text_check(&w->lines, error);
}

static void worker_free(worker *w)
{
    px_text_free(&w->notes);
    px_text_free(&w->lines);
}

/* Making pieces and taking their results, on the first rank. */

typedef struct {
    px_reader *reader;
    px_writer *writer; /* of which the worker beside it touches neither output nor header */
    const px_monitor *monitor;
    size_t rank_count, scenario_count, result_width;

    px_raw_block block;
    size_t block_count, dealt; /* so far; and the lines of the latest that are in a piece */
    size_t *holdings;          /* of each rank: the count of blocks at its last piece */
    size_t line_count, expected_rows;

    size_t row_count;
    bool *is_noted; /* for each column */
    px_misses incomplete, overflowed;
    px_arena *arena;
} foreman;

/* Those that are still to be read. A pipe is taken to have as many to come as it has had. */
static size_t guess_further_lines(const foreman *f)
{
    const double share = px_reader_progress(f->reader), lines = (double)f->line_count;
    if (f->block.is_last)
        return 0;
    return (size_t)(share > 0 ? fmax(lines / share - lines, 0) : lines);
}

static size_t size_piece(const foreman *f)
{
    const size_t rest = f->block.line_count - f->dealt, further = guess_further_lines(f);
    const size_t fair = px_max((rest + further) / (PARTS_OF_REST * f->rank_count),
                               (f->line_count + further) / (PARTS_OF_ALL * f->rank_count));
    const size_t row_size =
        f->block.packed.length / f->block.line_count + BYTES_A_NUMBER * f->result_width;
    const size_t most = px_max(1, px_min(fair, OUTPUT_OF_PIECE / row_size / f->scenario_count));
    return px_divide_up(rest, px_divide_up(rest, most));
}

static bool read_block(foreman *f, px_error *error)
{
    if (!px_reader_next_raw(f->reader, &f->block, error))
        return false;
    f->dealt = 0;
    f->line_count += f->block.line_count;
    if (f->block_count++ == 0)
        f->expected_rows = px_guess_rows(f->reader, f->line_count);
    return true;
}

static bool make(void *context, size_t rank, px_text *task, px_error *error)
{
    foreman *f = context;
    if (f->dealt == f->block.line_count && !read_block(f, error))
        return false;
    if (f->block.line_count == 0)
        return true;
    const piece p = {f->dealt, size_piece(f), f->expected_rows};
    f->dealt += p.count;
    PX_PACK(task, &p, 1);
    if (f->holdings[rank] != f->block_count)
        px_text_add(task, px_text_span(&f->block.packed));
    f->holdings[rank] = f->block_count;
    return true;
}

static bool tell_notes(foreman *f, px_span *result, size_t count, px_error *error)
{
    for (size_t i = 0, column; i < count; i++) {
        px_span note;
        if (!PX_UNPACK(result, &column, 1, error) || !px_unpack_span(result, &note, error))
            return false;
        if (!f->is_noted[column])
            px_tell(f->monitor, PX_NOTE, "%.*s", (int)note.length, note.bytes);
        f->is_noted[column] = true;
    }
    return true;
}

static void add_misses(foreman *f, px_misses *all, px_misses more, px_span file)
{
    if (all->count == 0 && more.count > 0) {
        all->file = px_arena_format(f->arena, "%.*s", (int)file.length, file.bytes);
        all->line = more.line;
    }
    all->count += more.count;
}

static bool take(void *context, px_span result, px_error *error)
{
    foreman *f = context;
    receipt r;
    px_span lines, file;
    if (!PX_UNPACK(&result, &r, 1, error) || !tell_notes(f, &result, r.note_count, error) ||
        !px_unpack_span(&result, &lines, error) || !px_unpack_span(&result, &file, error))
        return false;
    if (lines.length > 0 &&
        !(px_writer_finish(f->writer, error) && px_output_write(f->writer->output, lines, error)))
        return false;
    if (r.has_failed) {
        px_error fault;
        if (PX_UNPACK(&result, &fault, 1, error))
            *error = fault;
        return false;
    }
    add_misses(f, &f->incomplete, r.incomplete, file);
    add_misses(f, &f->overflowed, r.overflowed, file);
    f->row_count += r.row_count;
    return px_arena_check(f->arena, error);
}

static void foreman_free(foreman *f)
{
    px_text_free(&f->block.packed);
}

bool px_apply_on_ranks(px_applier *applier, px_reader *reader, size_t *row_count, px_error *error)
{
    px_cluster *cluster = applier->compute->cluster;
    px_writer *writer = applier->writer;
    PX_AUTO(worker) w = {.applier = applier};
    PX_AUTO(foreman) f = {
        .reader = reader,
        .writer = writer,
        .monitor = applier->compute->monitor,
        .rank_count = px_rank_count(cluster),
        .scenario_count = px_max(1, applier->perturbations.count),
        .result_width = writer->computed,
        .holdings = PX_NEW(&applier->arena, size_t, px_rank_count(cluster)),
        .is_noted = PX_NEW(&applier->arena, bool, px_reader_header(applier->reader)->count),
        .arena = &applier->arena};
    if (!px_arena_check(&applier->arena, error))
        return false;

    px_encoder_divert_notes(applier->encoder, keep_note, &w);
    writer->draft = &w.lines;
    const bool ok = px_convey(cluster, (px_conveyor_ends){make, take, &f},
                              (px_conveyor_worker){work, &w}, error);
    writer->draft = NULL;
    applier->incomplete = f.incomplete;
    applier->overflowed = f.overflowed;
    *row_count = f.row_count;
    return ok;
}
