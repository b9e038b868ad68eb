#include "flow/glpk/import.h"

#include "flow/glpk/language.h"
#include "flow/glpk/link.h"
#include "flow/glpk/recognise.h"

/* GLPK takes a lone CR for a blank, so that a comment would swallow the rest of the model. */
static const char *flaw_in(const char *name, px_span start)
{
    const char *bytes = start.bytes;
    if (px_span_starts(start, "\ufeff") || px_span_starts(start, "\xff\xfe") ||
        px_span_starts(start, "\xfe\xff"))
        return "a byte order mark; save it as plain UTF-8";
    if (px_names_gzip(name))
        return NULL;
    for (size_t i = 0; i + 1 < start.length && bytes[i] != '\n'; i++)
        if (bytes[i] == '\r' && bytes[i + 1] != '\r' && bytes[i + 1] != '\n')
            return "lines that end in CR alone; save it with LF or CRLF";
    return NULL;
}

bool px_check_model_start(const char *name, px_span start, px_error *error)
{
    const char *flaw = flaw_in(name, start);
    return !flaw || px_fail(error, "%s: GLPK cannot read %s", name, flaw);
}

static bool receive_program(int socket, const char *name, px_mip *mip, const px_monitor *monitor,
                            px_error *error)
{
    const px_link in = px_link_in(socket);
    px_error verdict;
    if (!PX_LINK(in, &verdict, 1, error) ||
        (verdict.status == PX_OK && !(px_link_mip(in, mip, error) && px_mip_check(mip, error))))
        return px_fail_within(error, "%s: ", name);
    verdict.message[sizeof verdict.message - 1] = '\0';
    if (verdict.status != PX_OK)
        return px_fail(error, "%s", verdict.message);
    if (*verdict.message)
        px_tell(monitor, PX_NOTE, "%s", verdict.message);
    return true;
}

bool px_receive_model(int socket, const char *name, px_network *network, const px_monitor *monitor,
                      px_error *error)
{
    PX_AUTO(px_mip) mip = {0};
    if (!receive_program(socket, name, &mip, monitor, error))
        return false;
    if (!px_recognise_network(&mip, network, error))
        return px_fail_within(error, "%s: ", name);
    if (mip.maximises)
        px_tell(monitor, PX_NOTE, "%s maximises; the cost is its objective, negated", name);
    if (mip.constant != 0 && px_language_of(name) == PX_MPS)
        px_tell(monitor, PX_NOTE,
                "%s: the objective's right-hand side is added to it; some solvers subtract it",
                name);
    return true;
}
