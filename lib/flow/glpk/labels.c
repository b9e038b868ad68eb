#include "flow/glpk/labels.h"

/* GLPK takes strings of 100 bytes, and identifiers of 255, which may hold three labels. */
enum { LONGEST_STRING = 80, LONGEST_PART = 48 };

static bool is_allowed(uint32_t character, bool is_string)
{
    if (is_string)
        return character >= ' ' && !(character >= 0x7f && character < 0xa0) && character != '~';
    const uint32_t letter = character | 0x20;
    return (letter >= 'a' && letter <= 'z') || (character >= '0' && character <= '9') ||
           character == '_' || character == '.' || character == '@';
}

/* Returns whether the name is unchanged. */
static bool spell(px_text *label, px_span name, bool is_string)
{
    const size_t longest = is_string ? LONGEST_STRING : LONGEST_PART;
    bool is_faithful = true;
    while (name.length > 0 && label->length < longest && !label->failed) {
        uint32_t character = 0;
        const size_t length = px_max(1, px_utf8_decode(name, &character));
        const bool is_kept = is_allowed(character, is_string);
        px_text_add(label, is_kept ? (px_span){name.bytes, length} : px_span_of("_"));
        px_text_put(label, is_kept && character == '\'' ? "'" : "");
        is_faithful &= is_kept;
        name = px_span_after(name, length);
    }
    return is_faithful && name.length == 0;
}

/* Only a changed name has a "~", and its number after that, so no two labels are alike. */
static bool label_all(px_names *labels, const px_names *names, px_model_language language,
                      px_text *legend, px_error *error)
{
    const char *quote = language == PX_MATHPROG ? "'" : "";
    PX_AUTO(px_text) label = {0};
    for (size_t i = 0, number; i < names->count; i++) {
        const px_span name = px_names_get(names, i);
        label.length = 0;
        px_text_put(&label, quote);
        const bool is_faithful = spell(&label, name, language == PX_MATHPROG);
        if (!is_faithful)
            px_text_format(&label, "~%zu", i + 1);
        px_text_put(&label, quote);
        if (!px_text_check(&label, error) ||
            !px_names_add(labels, px_text_span(&label), &number, error))
            return false;
        if (!is_faithful)
            px_text_format(legend, "%c %s stands for \"%s\"\n", px_comment_mark(language),
                           px_label(labels, number), px_excerpt_of(name).text);
    }
    return px_text_check(legend, error);
}

bool px_label_network(px_labels *labels, const px_network *network, px_model_language language,
                      px_error *error)
{
    return label_all(&labels->nodes, &network->nodes, language, &labels->legend, error) &&
           label_all(&labels->scenarios, &network->scenarios, language, &labels->legend, error);
}

void px_labels_free(px_labels *labels)
{
    px_names_free(&labels->nodes);
    px_names_free(&labels->scenarios);
    px_text_free(&labels->legend);
}
