/*
 * JSON from strangers, which json-c parses; and our own, which is written straight into a text,
 * since a tree would need an allocation for each member of each worker.
 */
#ifndef PX_SERVE_NODE_JSON_H
#define PX_SERVE_NODE_JSON_H

#include "base/text.h"

typedef struct json_object px_json;

/* Fails unless the text is one object, and a shallow one. The caller limits its length. */
px_json *px_json_parse(px_span text, px_error *error);
void px_json_free(px_json *json);
PX_DEFINE_AUTO_POINTER(px_json)

/* These fail for a member of another kind, and leave the value alone if it is absent or null. */
PX_MUST_USE bool px_json_get_text(const px_json *object, const char *key, px_span *value,
                                  px_error *error);
PX_MUST_USE bool px_json_get_flag(const px_json *object, const char *key, bool *value,
                                  px_error *error);
PX_MUST_USE bool px_json_get_count(const px_json *object, const char *key, uint64_t most,
                                   uint64_t *value, px_error *error);

/* A member that is a number, and else NaN. */
double px_json_get_real(const px_json *object, const char *key);

/* The largest whole number up to which every reader of JSON is exact. */
#define PX_JSON_MOST_COUNT (UINT64_C(1) << 53)

/* An item of a member that is an array; NULL if there is none. */
const px_json *px_json_get_item(const px_json *object, const char *key, size_t index);

/* Writers put the commas. A key needs no escapes, and is NULL for what is not in an object. */
void px_json_open(px_text *json, const char *key, char bracket);
void px_json_close(px_text *json, char bracket);
void px_json_put_flag(px_text *json, const char *key, bool value);
void px_json_put_count(px_text *json, const char *key, uint64_t value);
/* What is not finite becomes null. */
void px_json_put_real(px_text *json, const char *key, double value);
/* So does NULL; and bytes that are not UTF-8 become U+FFFD. */
void px_json_put_text(px_text *json, const char *key, const char *value);

#endif
