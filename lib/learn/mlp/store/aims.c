/* Reads --criteria. The name of a class or a target may hold commas and colons. */
#include "learn/mlp/store/store.h"

#include "base/suggest.h"
#include "learn/mlp/method/aims.h"

typedef enum { NOTHING, A_CLASS, MAYBE_A_TARGET } subject_kind;

static const struct {
    px_task task; /* that it needs */
    subject_kind subject;
} kinds[] = {
    [PX_AIM_LOSS] = {PX_NO_TASK, NOTHING},        [PX_AIM_ERROR] = {PX_CLASSIFY, NOTHING},
    [PX_AIM_MISS] = {PX_CLASSIFY, A_CLASS},       [PX_AIM_FALSE_ALARM] = {PX_CLASSIFY, A_CLASS},
    [PX_AIM_RMSE] = {PX_REGRESS, MAYBE_A_TARGET}, [PX_AIM_WEIGHTS] = {PX_NO_TASK, NOTHING},
    [PX_AIM_MEAN_LOSS] = {PX_NO_TASK, NOTHING},   [PX_AIM_MEAN_ERROR] = {PX_CLASSIFY, NOTHING}};

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static px_span up_to(const char *text, const char *stops)
{
    return px_span_trim((px_span){text, strcspn(text, stops)});
}

/* What is typed may well be a column of a front, such as min:miss_spam. */
static bool refuse_column(px_span typed, px_error *error)
{
    if (px_span_is(typed, "min"))
        return px_fail_usage(error, "every criterion is minimised; leave out \"min:\"");
    for (size_t i = 0; i < PX_LENGTH(kinds); i++) {
        const size_t length = strlen(px_aim_words[i]);
        if (kinds[i].subject != NOTHING && px_span_starts(typed, px_aim_words[i]) &&
            typed.bytes[length] == '_')
            return px_fail_usage(error, "\"%s\" is no criterion; write %s:%s",
                                 px_excerpt_of(typed).text, px_aim_words[i],
                                 px_excerpt_of(px_span_after(typed, length + 1)).text);
    }
    return true;
}

/* Each of these moves the text on past what it takes. */
static bool take_kind(const char **text, px_aim_kind *kind, px_error *error)
{
    px_suggestion suggestion = {.typed = up_to(*text, ",:")};
    *text += strcspn(*text, ",:");
    for (*kind = 0; *kind < PX_LENGTH(kinds); ++*kind) {
        if (px_span_is(suggestion.typed, px_aim_words[*kind]))
            return true;
        px_suggest(&suggestion, px_aim_words[*kind]);
    }
    return refuse_column(suggestion.typed, error) &&
           px_fail_usage(error, "\"%s\" is no criterion; %s", px_excerpt_of(suggestion.typed).text,
                         px_suggestion_or(&suggestion,
                                          "give loss, error, miss:CLASS, false_alarm:CLASS, "
                                          "rmse[:TARGET], weights, mean_loss or mean_error"));
}

/* The longest of the names that the text starts with, and that ends where an item does. */
static size_t longest_name(const char *text, const px_names *names)
{
    size_t best = PX_NONE;
    for (size_t i = 0; i < names->count; i++) {
        const px_span name = px_names_get(names, i);
        if (strncmp(text, name.bytes, name.length) == 0 &&
            up_to(text + name.length, ",").length == 0 &&
            (best == PX_NONE || name.length > px_names_get(names, best).length))
            best = i;
    }
    return best;
}

static bool take_subject(const char **text, const px_encoding *encoding, px_aim *aim,
                         px_error *error)
{
    const bool is_class = kinds[aim->kind].subject == A_CLASS;
    const px_names *names = is_class ? &encoding->classes : &encoding->targets;
    px_suggestion suggestion = {.typed = up_to(*text, ",")};
    aim->subject = longest_name(*text, names);
    if (aim->subject != PX_NONE)
        *text += px_names_get(names, aim->subject).length;
    else if (is_class)
        aim->subject = px_names_find(names, suggestion.typed);
    else
        aim->subject = px_header_lookup(&(px_header){.count = names->count, .names = *names},
                                        suggestion.typed);
    *text += strcspn(*text, ",");
    if (aim->subject != PX_NONE)
        return true;

    for (size_t i = 0; i < names->count; i++)
        px_suggest(&suggestion, px_names_get(names, i).bytes);
    if (!suggestion.nearest)
        return px_fail_usage(error, "\"%s\" is no %s; name one, as in %s:%s",
                             px_excerpt_of(suggestion.typed).text, is_class ? "class" : "target",
                             px_aim_words[aim->kind], px_excerpt_of(px_names_get(names, 0)).text);
    return px_fail_usage(error, "\"%s\" is no %s; %s", px_excerpt_of(suggestion.typed).text,
                         is_class ? "class" : "target", px_suggestion_or(&suggestion, ""));
}

static bool check_kind(px_aim_kind kind, bool has_subject, px_task task, px_error *error)
{
    const char *word = px_aim_words[kind];
    if (task == PX_REGRESS && kinds[kind].task == PX_CLASSIFY)
        return px_fail_usage(error,
                             "%s needs classes, but this is regression; take rmse or loss, or "
                             "give --task classify",
                             word);
    if (task == PX_CLASSIFY && kinds[kind].task == PX_REGRESS)
        return px_fail_usage(error,
                             "%s needs amounts, but this is classification; take error or loss, "
                             "or give --task regress",
                             word);
    if (has_subject && kinds[kind].subject == NOTHING)
        return px_fail_usage(error, "%s takes no name; leave out the colon and what follows", word);
    return has_subject || kinds[kind].subject != A_CLASS ||
           px_fail_usage(error, "%s needs a class; write %s:CLASS", word, word);
}

static bool add_aim(px_aim *aims, size_t *count, px_aim aim, px_span typed, px_error *error)
{
    for (size_t i = 0; i < *count; i++)
        if (aims[i].kind == aim.kind && aims[i].subject == aim.subject)
            return px_fail_usage(error, "\"%s\" comes twice", px_excerpt_of(typed).text);
    if (*count == PX_MOST_AIMS)
        return px_fail_usage(error, "more than %d criteria", PX_MOST_AIMS);
    aims[(*count)++] = aim;
    return true;
}

static bool parse(const char *text, const px_encoding *encoding, px_aim *aims, size_t *count,
                  px_error *error)
{
    do {
        const char *start = after_blanks(text);
        px_aim aim = {.subject = PX_NONE};
        if (!take_kind(&text, &aim.kind, error) ||
            !check_kind(aim.kind, *text == ':', encoding ? encoding->task : PX_NO_TASK, error))
            return false;
        if (*text == ':') {
            text++;
            if (!encoding)
                return true;
            if (!take_subject(&text, encoding, &aim, error))
                return false;
        }
        if (!add_aim(aims, count, aim, (px_span){start, (size_t)(text - start)}, error))
            return false;
    } while (*text++ == ',');
    return *count > 1 || aims->kind != PX_AIM_WEIGHTS ||
           px_fail_usage(error, "weights alone would learn nothing; add another, as in "
                                "loss,weights");
}

bool px_parse_aims(const char *list, const px_encoding *encoding, px_aim *aims, size_t *count,
                   px_error *error)
{
    *count = 0;
    return parse(list, encoding, aims, count, error) || px_fail_within(error, "--criteria: ");
}

/* Whether it suffers when the class's rows, or the target, are predicted badly. */
static bool cares_about(px_aim aim, size_t output)
{
    if (aim.kind == PX_AIM_FALSE_ALARM)
        return aim.subject != output;
    return aim.subject == PX_NONE ? aim.kind != PX_AIM_WEIGHTS : aim.subject == output;
}

void px_warn_of_neglect(const px_aim *aims, size_t count, const px_encoding *encoding,
                        const px_monitor *monitor)
{
    const bool classifies = encoding->task == PX_CLASSIFY;
    const px_names *outputs = classifies ? &encoding->classes : &encoding->targets;
    for (size_t output = 0; output < outputs->count; output++) {
        bool cared = false;
        for (size_t i = 0; i < count; i++)
            cared |= cares_about(aims[i], output);
        if (cared)
            continue;
        px_tell(monitor, PX_NOTE,
                "warning: no criterion counts the %s \"%s\", so %s; add one that does, such as %s",
                classifies ? "rows of the class" : "target",
                px_excerpt_of(px_names_get(outputs, output)).text,
                classifies ? "they may all be mistaken" : "it will not be learned",
                classifies ? "error" : "loss");
        return;
    }
}
