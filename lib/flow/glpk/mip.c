#include "flow/glpk/mip.h"

bool px_mip_allocate(px_mip *mip, px_error *error)
{
    mip->rows = PX_NEW(&mip->arena, px_mip_row, mip->row_count);
    mip->columns = PX_NEW(&mip->arena, px_mip_column, mip->column_count);
    mip->entries = PX_NEW(&mip->arena, px_mip_entry, mip->entry_count);
    mip->names = PX_NEW(&mip->arena, char, mip->name_bytes);
    return px_arena_check(&mip->arena, error);
}

void px_mip_free(px_mip *mip)
{
    px_arena_free(&mip->arena);
}

bool px_mip_check(const px_mip *mip, px_error *error)
{
    bool is_sound = mip->name_bytes == 0 || mip->names[mip->name_bytes - 1] == '\0';
    size_t next = 0;
    for (size_t i = 0; i < mip->row_count; i++)
        is_sound &= mip->rows[i].name < mip->name_bytes;
    for (const px_mip_column *c = mip->columns; c < mip->columns + mip->column_count; c++) {
        is_sound &= c->name < mip->name_bytes && c->first == next && c->end >= next;
        next = c->end;
    }
    for (size_t k = 0; k < mip->entry_count; k++)
        is_sound &= mip->entries[k].row < mip->row_count;
    return (is_sound && next == mip->entry_count) || px_fail(error, "GLPK has garbled the model");
}

size_t px_mip_add_name(px_text *names, const char *name)
{
    const size_t start = names->length;
    name = name ? name : "";
    px_text_add(names, (px_span){name, strlen(name) + 1});
    return start;
}

px_mip_sums px_mip_by_rows(const px_mip *mip, px_arena *arena)
{
    const px_mip_sums sums = {PX_NEW(arena, size_t, mip->row_count + 2),
                              PX_NEW(arena, px_mip_term, mip->entry_count)};
    if (arena->failed)
        return sums;
    size_t *const cursors = sums.starts + 1; /* each ends up as the next row's start */
    for (size_t k = 0; k < mip->entry_count; k++)
        cursors[mip->entries[k].row + 1]++;
    for (size_t row = 0; row < mip->row_count; row++)
        cursors[row + 1] += cursors[row];
    for (size_t column = 0; column < mip->column_count; column++) {
        for (size_t k = mip->columns[column].first; k < mip->columns[column].end; k++)
            sums.terms[cursors[mip->entries[k].row]++] =
                (px_mip_term){column, mip->entries[k].value};
    }
    return sums;
}
