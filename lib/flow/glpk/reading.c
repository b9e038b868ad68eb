/* Reads a model by GLPK, and picks the cause of a failure out of its log. */
#include "flow/glpk/language.h"
#include "flow/glpk/server.h"

#include <glpk.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The one name under which GLPK reads a stream that is open already. */
static const char STREAM[] = "/dev/stdin";

/* Room in the log, so that GLPK can still say that it has run out of memory. */
enum { SPARE_LOG = 4096 };

typedef struct {
    int socket;
    px_glpk_input model, data;
    const char *subject; /* the name of the file that GLPK is busy with */
    px_text log;
} reader;

/* Gives the name by which GLPK is to read a file from its start. */
static const char *turn_to(reader *r, px_glpk_input input)
{
    r->subject = input.name;
    if (!input.stream)
        return input.name;
    stdin = input.stream;
    rewind(stdin);
    return STREAM;
}

static int keep_log(void *context, const char *text)
{
    reader *r = context;
    if (r->model.stream && px_span_starts(px_span_of(text), STREAM)) {
        px_text_put(&r->log, r->subject);
        text += strlen(STREAM);
    }
    px_text_put(&r->log, text);
    return 1;
}

/* The number in "file:12: what is wrong", or 0 if the line has another form. */
static long line_named(px_span line)
{
    for (size_t colon = 0; colon < line.length; colon++) {
        size_t end = colon + 1;
        if (line.bytes[colon] != ':')
            continue;
        while (end < line.length && px_is_digit(line.bytes[end]))
            end++;
        const px_span rest = px_span_after(line, end);
        if (end > colon + 1 && px_span_starts(rest, ": ") && !px_span_starts(rest, ": warning"))
            return (long)px_max(1, strtoul(line.bytes + colon + 1, NULL, 10));
    }
    return 0;
}

/* GLPK may quote control codes, or half a character. */
static void quote(px_text *message, px_span line)
{
    px_text_put(message, message->length > 0 ? "; " : "");
    while (line.length > 0) {
        uint32_t character = 0;
        const size_t length = px_max(1, px_utf8_decode(line, &character));
        const bool is_shown = character >= ' ' && !(character >= 0x7f && character < 0xa0);
        px_text_add(message, is_shown ? (px_span){line.bytes, length} : px_span_of("?"));
        line = px_span_after(line, length);
    }
}

static bool mentions(px_span line, const char *words)
{
    return memmem(line.bytes, line.length, words, strlen(words)) != NULL;
}

/* The first warning that may mean a different model, as from a file that was cut short. */
static void pick_warning(const reader *r, px_error *verdict)
{
    PX_AUTO(px_text) message = {0};
    for (px_span log = px_text_span(&r->log); log.length > 0 && message.length == 0;) {
        const px_span line = px_span_take_line(&log);
        if (mentions(line, ": warning: ") &&
            (mentions(line, "'end' missing") || mentions(line, "redefined")))
            quote(&message, line);
    }
    px_error_set(verdict, PX_OK, "%.*s", (int)message.length, px_text_span(&message).bytes);
}

/* Takes the complaints out of the log, and returns the last line that they name, or 0. */
static long explain(reader *r, px_error *error)
{
    PX_AUTO(px_text) message = {0};
    long last = 0;
    for (px_span log = px_text_span(&r->log); log.length > 0;) {
        const px_span line = px_span_take_line(&log);
        const long number = line_named(line);
        last = number > 0 ? number : last;
        if (number > 0 || px_span_starts(line, "Unable to") || px_span_starts(line, "csv_driver"))
            quote(&message, line);
    }
    r->log.length = 0;
    if (message.length > 0)
        px_error_set(error, PX_FAILED, "%.*s", (int)message.length, message.bytes);
    else
        px_error_set(error, PX_FAILED, "%s: GLPK cannot read it", r->model.name);
    return last;
}

/* GLPK's last two lines are its reason, and the place in its source. */
static void report_abort(void *context)
{
    const reader *r = context;
    px_span reason = px_span_of("");
    for (px_span log = px_text_span(&r->log); px_count_lines(log) > 1;)
        reason = px_span_take_line(&log);
    px_error verdict, ignored;
    px_error_set(&verdict, PX_FAILED, "%s: GLPK gave up: %s", r->model.name,
                 px_excerpt_of(reason).text);
    _exit(PX_LINK(px_link_out(r->socket), &verdict, 1, &ignored) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool read_mathprog(reader *r, glp_prob *problem, px_error *error)
{
    glp_tran *translator = glp_mpl_alloc_wksp();
    const bool has_data = r->data.name != NULL;
    bool is_read = glp_mpl_read_model(translator, turn_to(r, r->model), has_data) == 0 &&
                   (!has_data || glp_mpl_read_data(translator, turn_to(r, r->data)) == 0);
    r->subject = r->model.name;
    is_read = is_read && glp_mpl_generate(translator, "/dev/null") == 0;
    if (is_read)
        glp_mpl_build_prob(translator, problem);
    else
        explain(r, error);
    glp_mpl_free_wksp(translator);
    return is_read;
}

/*
 * The fixed format comes first: it is the stricter, and its empty fields could be misread as the
 * free one. The format that has read further knows better what is wrong.
 */
static bool read_mps(reader *r, glp_prob *problem, px_error *error)
{
    glp_mpscp options;
    glp_init_mpscp(&options);
    options.tol_mps = 0; /* below which it would drop a coefficient */
    if (glp_read_mps(problem, GLP_MPS_DECK, &options, turn_to(r, r->model)) == 0)
        return true;
    px_error as_fixed;
    const long reached = explain(r, &as_fixed);
    if (glp_read_mps(problem, GLP_MPS_FILE, &options, turn_to(r, r->model)) == 0)
        return true;
    if (explain(r, error) < reached)
        *error = as_fixed;
    return false;
}

static bool read_model(reader *r, glp_prob *problem, px_error *error)
{
    const px_model_language language = px_language_of(r->model.name);
    if (language == PX_MATHPROG)
        return read_mathprog(r, problem, error);
    if (language == PX_MPS)
        return read_mps(r, problem, error);
    if (glp_read_lp(problem, NULL, turn_to(r, r->model)) == 0)
        return true;
    explain(r, error);
    return false;
}

/* As in other solvers, 1e20 and beyond stand for no bound. */
static double lower_bound(double bound)
{
    return bound <= -1e20 ? -INFINITY : bound;
}

static double upper_bound(double bound)
{
    return -lower_bound(-bound);
}

/* The program borrows its names from `names`. */
static bool copy_problem(glp_prob *problem, px_mip *mip, px_text *names, px_error *error)
{
    mip->row_count = (size_t)glp_get_num_rows(problem);
    mip->column_count = (size_t)glp_get_num_cols(problem);
    mip->entry_count = (size_t)glp_get_num_nz(problem);
    mip->maximises = glp_get_obj_dir(problem) == GLP_MAX;
    mip->constant = glp_get_obj_coef(problem, 0);
    int *rows = PX_NEW(&mip->arena, int, mip->row_count + 1);
    double *values = PX_NEW(&mip->arena, double, mip->row_count + 1);
    if (!px_mip_allocate(mip, error))
        return false;

    for (int i = 1; i <= (int)mip->row_count; i++) {
        mip->rows[i - 1] = (px_mip_row){px_mip_add_name(names, glp_get_row_name(problem, i)),
                                        lower_bound(glp_get_row_lb(problem, i)),
                                        upper_bound(glp_get_row_ub(problem, i))};
    }
    size_t entry = 0;
    for (int j = 1; j <= (int)mip->column_count; j++) {
        px_mip_column *column = &mip->columns[j - 1];
        *column = (px_mip_column){.name = px_mip_add_name(names, glp_get_col_name(problem, j)),
                                  .lower = lower_bound(glp_get_col_lb(problem, j)),
                                  .upper = upper_bound(glp_get_col_ub(problem, j)),
                                  .cost = glp_get_obj_coef(problem, j),
                                  .is_integer = glp_get_col_kind(problem, j) != GLP_CV,
                                  .first = entry};
        for (int k = glp_get_mat_col(problem, j, rows, values); k > 0; k--)
            mip->entries[entry++] = (px_mip_entry){(size_t)rows[k] - 1, values[k]};
        column->end = entry;
    }
    mip->names = names->bytes;
    mip->name_bytes = names->length;
    return px_text_check(names, error);
}

bool px_glpk_read(int socket, px_glpk_input model, px_glpk_input data, px_error *error)
{
    reader r = {socket, model, data, .subject = model.name};
    px_text_room(&r.log, SPARE_LOG);
    glp_term_hook(keep_log, &r);
    glp_error_hook(report_abort, &r);

    PX_AUTO(px_mip) mip = {0};
    PX_AUTO(px_text) names = {0};
    px_error verdict = {.status = PX_OK};
    glp_prob *problem = glp_create_prob();
    const bool is_read =
        read_model(&r, problem, &verdict) && copy_problem(problem, &mip, &names, &verdict);
    if (is_read)
        pick_warning(&r, &verdict);
    glp_free_env();
    px_text_free(&r.log);

    const px_link out = px_link_out(socket);
    return PX_LINK(out, &verdict, 1, error) && (!is_read || px_link_mip(out, &mip, error));
}
