/* A misspelt name makes another node, and so a valid network that is not the one that was meant. */
#include "flow/network/read.h"

static bool is_space(uint32_t character)
{
    return character <= ' ' || character == 0xa0 || (character >= 0x2000 && character <= 0x200d) ||
           character == 0xfeff;
}

static bool is_accent(uint32_t character)
{
    return character >= 0x300 && character <= 0x36f;
}

static bool is_accented_latin(uint32_t character)
{
    return character >= 0xc0 && character <= 0x17f;
}

/* Spreadsheets make 2.0 of 2, and people end a name with a point. */
static px_span without_ending(px_span name)
{
    if (name.length > 2 && px_span_is(px_span_after(name, name.length - 2), ".0"))
        name.length--;
    name.length -= name.length > 1 && name.bytes[name.length - 1] == '.';
    return name;
}

/* A name without its case and spaces, and with one mark for any accented letter. */
static void outline(px_span name, px_text *text)
{
    text->length = 0;
    for (name = without_ending(name); name.length > 0;) {
        uint32_t character = 0;
        const size_t length = px_max(1, px_utf8_decode(name, &character));
        if (is_accent(character) && text->length > 0)
            text->bytes[text->length - 1] = '?';
        else if (is_accented_latin(character))
            px_text_put(text, "?");
        else if (character >= 'A' && character <= 'Z')
            px_text_add(text, (px_span){&(char){(char)(character - 'A' + 'a')}, 1});
        else if (!is_space(character))
            px_text_add(text, (px_span){name.bytes, length});
        name = px_span_after(name, length);
    }
}

/* Until two are alike, the outlines have the names' own numbers. */
static bool note_twins(const px_names *names, const char *kind, const px_monitor *monitor,
                       px_error *error)
{
    PX_AUTO(px_names) outlines = {0};
    PX_AUTO(px_text) text = {0};
    for (size_t i = 0, twin; i < names->count; i++) {
        outline(px_names_get(names, i), &text);
        if (!px_text_check(&text, error) ||
            !px_names_add(&outlines, px_text_span(&text), &twin, error))
            return false;
        if (twin < i) {
            px_tell(monitor, PX_NOTE,
                    "the %s \"%s\" and \"%s\" look alike, but count as two; if they are one, spell "
                    "them the same",
                    kind, px_excerpt_of(px_names_get(names, twin)).text,
                    px_excerpt_of(px_names_get(names, i)).text);
            break;
        }
    }
    return true;
}

static void note_stranded(const px_network *network, size_t node, const bool *has_arcs,
                          const px_monitor *monitor)
{
    px_suggestion suggestion = {.typed = px_names_get(&network->nodes, node)};
    px_tell(monitor, PX_NOTE, "no arc starts or ends at \"%s\"; %s",
            px_node_excerpt(network, node).text, px_suggest_node(network, has_arcs, &suggestion));
}

bool px_review_network(const px_network *network, const px_monitor *monitor, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    bool *has_arcs = PX_NEW(&arena, bool, network->nodes.count);
    if (!px_arena_check(&arena, error))
        return false;
    for (size_t arc = 0; arc < network->arc_count; arc++)
        has_arcs[network->arcs[arc].tail] = has_arcs[network->arcs[arc].head] = true;

    size_t stranded = PX_NONE;
    bool has_demand = false;
    for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
        const double *supplies = px_network_supplies(network, scenario);
        for (size_t node = 0; node < network->nodes.count; node++) {
            has_demand |= supplies[node] < 0;
            if (supplies[node] != 0 && !has_arcs[node])
                stranded = px_min(stranded, node);
        }
    }
    if (stranded != PX_NONE)
        note_stranded(network, stranded, has_arcs, monitor);
    if (!has_demand)
        px_tell(monitor, PX_NOTE, "no node has a demand, which is a negative supply");
    return note_twins(&network->nodes, "nodes", monitor, error) &&
           note_twins(&network->scenarios, "scenarios", monitor, error);
}
