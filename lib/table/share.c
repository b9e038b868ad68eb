#include "table/share.h"

#include "base/threads.h"
#include "cluster/collective.h"

static px_census census_of(const px_reader *r)
{
    return (px_census){.source = &r->source,
                       .heeds_quotes = !r->is_sparse,
                       .heeds_fractions = !r->is_sparse && !r->decimal_mark};
}

/* The file and the offset at which a rank's range starts. */
static px_bookmark locate(const px_operands *files, size_t rank, size_t ranks)
{
    if (rank == ranks)
        return (px_bookmark){.file = files->count};
    const size_t place = px_part_start(files->starts[files->count], ranks, rank);
    size_t file = 0;
    while (place > files->starts[file] && place >= files->starts[file + 1])
        file++;
    return (px_bookmark){.file = file, .offset = place - files->starts[file]};
}

/* The nearest offset among the rows of the file just opened that is between two code units. */
static size_t among_rows(const px_reader *r, size_t offset)
{
    const px_span unread = px_span_after(px_text_span(&r->pending), r->delivered);
    return px_max(offset - offset % px_source_unit(&r->source).size,
                  px_source_offset_of(&r->source, unread));
}

bool px_survey_range(px_reader *reader, size_t rank, size_t ranks, px_range_survey *survey,
                     px_error *error)
{
    const px_bookmark from = locate(&reader->files, rank, ranks);
    const px_bookmark to = locate(&reader->files, rank + 1, ranks);
    survey->file = to.file;
    survey->offset = 0;
    survey->tally = (px_tally){0};
    reader->files_noted = reader->files_opened;
    if (to.offset == 0)
        return true;
    if (!px_reader_turn_to(reader, to.file, error))
        return false;
    survey->offset = among_rows(reader, to.offset);
    return px_tally_range(&survey->tally, census_of(reader),
                          among_rows(reader, from.file == to.file ? from.offset : 0),
                          survey->offset, error);
}

bool px_find_share_end(const px_reader *reader, const px_range_survey *surveys, size_t rank,
                       px_bookmark *end, px_error *error)
{
    const size_t file = surveys[rank].file;
    size_t offset = surveys[rank].offset;
    *end = (px_bookmark){.file = file};
    if (offset == 0)
        return true;
    px_tally tally = {0};
    for (size_t i = 0; i <= rank; i++)
        if (surveys[i].file == file)
            px_tally_add(&tally, surveys[i].tally);
    if (!px_tally_row(&tally, census_of(reader), &offset, error))
        return false;
    if (offset == reader->source.size)
        end->file++;
    else
        *end = (px_bookmark){file, offset, reader->scanner.line + tally.lines, tally.charset,
                             tally.has_fractions};
    return true;
}

static void take_note(void *context, px_verbosity verbosity, const char *message)
{
    if (verbosity == PX_NOTE)
        px_text_add(context, (px_span){message, strlen(message) + 1});
}

/* Fractions in the share itself must be judged in the same blocks as one process would have. */
static bool look_for_fractions(px_reader *r, px_error *error)
{
    px_tally tally = {0};
    if (r->from.has_fractions || !census_of(r).heeds_fractions)
        return true;
    if (!px_tally_range(&tally, census_of(r), r->from.offset,
                        r->to.file == r->from.file ? r->to.offset : r->source.size, error))
        return false;
    r->from.has_fractions = tally.has_fractions;
    return true;
}

bool px_enter_share(px_reader *reader, const px_bookmark *ends, size_t rank, px_error *error)
{
    px_reader *r = reader;
    r->from = rank > 0 ? ends[rank - 1] : (px_bookmark){0};
    r->to = ends[rank];
    r->has_share = true;
    r->row_count = 0;
    r->files_noted = px_max(r->files_noted, r->from.file + (r->from.line > 0));
    r->notebook = (px_monitor){.tell = take_note, .context = &r->notes};
    if (r->from.line > 0)
        return px_reader_turn_to(r, r->from.file, error) && look_for_fractions(r, error);
    r->files_opened = r->from.file;
    r->pending.length = r->delivered = 0;
    r->source.ended = true;
    return true;
}

px_cluster *px_reader_sharers(const px_reader *reader)
{
    return reader->options.shares_rows ? reader->options.cluster : NULL;
}

bool px_reader_start_share(px_reader *reader, px_error *error)
{
    px_cluster *cluster = px_reader_sharers(reader);
    if (!cluster)
        return true;
    const size_t rank = px_own_rank(cluster), ranks = px_rank_count(cluster);
    PX_AUTO(px_arena) scratch = {0};
    px_range_survey *surveys = PX_NEW(&scratch, px_range_survey, ranks);
    px_bookmark *ends = PX_NEW(&scratch, px_bookmark, ranks);
    return px_arena_check(&scratch, error) &&
           px_survey_range(reader, rank, ranks, &surveys[rank], error) &&
           px_cluster_gather(cluster, &surveys[rank], sizeof *surveys, surveys, error) &&
           px_find_share_end(reader, surveys, rank, &ends[rank], error) &&
           px_cluster_gather(cluster, &ends[rank], sizeof *ends, ends, error) &&
           px_enter_share(reader, ends, rank, error);
}

static bool pass_notes_on(const px_reader *r, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_span *notes = px_cluster_gather_texts(r->options.cluster, &r->notes, &scratch, error);
    for (size_t rank = 0; notes && rank < px_rank_count(r->options.cluster); rank++)
        for (size_t at = 0; at < notes[rank].length; at += strlen(notes[rank].bytes + at) + 1)
            px_tell(r->options.monitor, PX_NOTE, "%s", notes[rank].bytes + at);
    return notes;
}

bool px_reader_end_share(px_reader *reader, bool ok, px_error *error)
{
    px_error later;
    if (reader->has_share)
        ok &= pass_notes_on(reader, ok ? error : &later);
    px_operands_stop_lending(&reader->files);
    return ok;
}
