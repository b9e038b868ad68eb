#include "serve/node/json.h"

#include "table/number.h"

#include <inttypes.h>
#include <json.h>
#include <limits.h>
#include <math.h>

enum { MOST_DEPTH = 8 };

px_json *px_json_parse(px_span text, px_error *error)
{
    json_tokener *tokener = json_tokener_new_ex(MOST_DEPTH);
    if (!tokener) {
        px_fail_memory(error);
        return NULL;
    }
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    px_json *json = json_tokener_parse_ex(tokener, text.bytes, (int)px_min(text.length, INT_MAX));
    const bool is_deep = json_tokener_get_error(tokener) == json_tokener_error_depth;
    const bool is_whole = json_tokener_get_parse_end(tokener) == text.length;
    json_tokener_free(tokener);
    if (is_whole && json_object_is_type(json, json_type_object))
        return json;
    px_json_free(json);
    px_error_set(error, PX_FAILED,
                 is_deep ? "the JSON is nested too deeply" : "the text is not a JSON object");
    return NULL;
}

void px_json_free(px_json *json)
{
    json_object_put(json);
}

bool px_json_get_text(const px_json *object, const char *key, px_span *value, px_error *error)
{
    px_json *member = json_object_object_get(object, key);
    if (!json_object_is_type(member, json_type_string))
        return !member || px_fail(error, "\"%s\" must be a string", key);
    *value = (px_span){json_object_get_string(member), (size_t)json_object_get_string_len(member)};
    return true;
}

bool px_json_get_flag(const px_json *object, const char *key, bool *value, px_error *error)
{
    const px_json *member = json_object_object_get(object, key);
    if (!json_object_is_type(member, json_type_boolean))
        return !member || px_fail(error, "\"%s\" must be true or false", key);
    *value = json_object_get_boolean(member);
    return true;
}

double px_json_get_real(const px_json *object, const char *key)
{
    const px_json *member = json_object_object_get(object, key);
    const bool is_number =
        json_object_is_type(member, json_type_int) || json_object_is_type(member, json_type_double);
    return is_number ? json_object_get_double(member) : NAN;
}

bool px_json_get_count(const px_json *object, const char *key, uint64_t most, uint64_t *value,
                       px_error *error)
{
    if (!json_object_object_get(object, key))
        return true;
    const double number = px_json_get_real(object, key);
    if (!(number >= 0 && number <= (double)most && number == floor(number)))
        return px_fail(error, "\"%s\" must be a whole number from 0 to %" PRIu64, key, most);
    *value = (uint64_t)number;
    return true;
}

const px_json *px_json_get_item(const px_json *object, const char *key, size_t index)
{
    const px_json *array = json_object_object_get(object, key);
    return json_object_is_type(array, json_type_array) ? json_object_array_get_idx(array, index)
                                                       : NULL;
}

static void put_key(px_text *json, const char *key)
{
    if (json->length > 0 && !strchr("{[", json->bytes[json->length - 1]))
        px_text_put(json, ",");
    if (key) {
        px_text_put(json, "\"");
        px_text_put(json, key);
        px_text_put(json, "\":");
    }
}

void px_json_open(px_text *json, const char *key, char bracket)
{
    put_key(json, key);
    px_text_add(json, (px_span){&bracket, 1});
}

void px_json_close(px_text *json, char bracket)
{
    px_text_add(json, (px_span){&bracket, 1});
}

void px_json_put_flag(px_text *json, const char *key, bool value)
{
    put_key(json, key);
    px_text_put(json, value ? "true" : "false");
}

void px_json_put_count(px_text *json, const char *key, uint64_t value)
{
    put_key(json, key);
    px_text_format(json, "%" PRIu64, value);
}

void px_json_put_real(px_text *json, const char *key, double value)
{
    put_key(json, key);
    px_text_put(json, isfinite(value) ? px_numeral_of(value).text : "null");
}

/* Returns how many bytes it has used. */
static size_t put_character(px_text *json, px_span text)
{
    uint32_t character;
    const size_t length = px_utf8_decode(text, &character);
    if (length == 0)
        px_text_put(json, "\ufffd");
    else if (character < ' ' || character == '"' || character == '\\')
        px_text_format(json, "\\u%04x", (unsigned)character);
    else
        px_text_add(json, (px_span){text.bytes, length});
    return px_max(1, length);
}

void px_json_put_text(px_text *json, const char *key, const char *value)
{
    put_key(json, key);
    if (!value) {
        px_text_put(json, "null");
        return;
    }
    px_text_put(json, "\"");
    for (px_span rest = px_span_of(value); rest.length > 0;)
        rest = px_span_after(rest, put_character(json, rest));
    px_text_put(json, "\"");
}
