#include "serve/node/bundle.h"

#include "base/memory.h"
#include "serve/node/caption.h"
#include "serve/node/json.h"

#include <stdlib.h>

enum { LENGTH_BYTES = 4, LONGEST_HEAD = 16 << 10 };

static bool take(px_span *rest, uint64_t length, px_span *part, px_error *error)
{
    if (length > rest->length)
        return px_fail(error, "it is cut short");
    *part = (px_span){rest->bytes, (size_t)length};
    *rest = px_span_after(*rest, part->length);
    return true;
}

static bool take_head(px_span *rest, px_span *head, px_error *error)
{
    px_span digits;
    if (!take(rest, LENGTH_BYTES, &digits, error))
        return false;
    uint64_t length = 0;
    for (size_t i = 0; i < LENGTH_BYTES; i++)
        length |= (uint64_t)(unsigned char)digits.bytes[i] << 8 * i;
    return length <= LONGEST_HEAD ? take(rest, length, head, error)
                                  : px_fail(error, "its head is too long");
}

static bool take_file(px_bundle *bundle, const px_json *entry, px_span *rest, px_error *error)
{
    static const char *const roles[] = {"network", "data", "supplies", "scenarios"};
    px_upload *upload = &bundle->upload;
    px_upload_file *const files[] = {&upload->network, &upload->data, &upload->supplies,
                                     &upload->scenarios};
    px_span role = px_span_of(""), name = role;
    uint64_t size = 0;
    if (!px_json_get_text(entry, "role", &role, error) ||
        !px_json_get_text(entry, "name", &name, error) ||
        !px_json_get_count(entry, "size", PX_MOST_UPLOAD_BYTES, &size, error))
        return false;
    size_t i = 0;
    while (i < PX_LENGTH(roles) && !px_span_is(role, roles[i]))
        i++;
    if (i == PX_LENGTH(roles))
        return px_fail(error, "\"%s\" is no role; give network, data, supplies or scenarios",
                       px_excerpt_of(role).text);
    if (files[i]->name)
        return px_fail(error, "two files have the role %s", roles[i]);
    if (!px_make_caption(bundle->names[i], sizeof bundle->names[i], name))
        return px_fail(error, "the name \"%s\" is too long", px_excerpt_of(name).text);
    files[i]->name = *bundle->names[i] ? bundle->names[i] : roles[i];
    return take(rest, size, &files[i]->bytes, error);
}

static bool unpack(px_bundle *bundle, px_span rest, px_error *error)
{
    px_span head_text;
    if (!take_head(&rest, &head_text, error))
        return false;
    PX_AUTO_POINTER(px_json) head = px_json_parse(head_text, error);
    if (!head)
        return false;
    const px_json *entry;
    for (size_t i = 0; (entry = px_json_get_item(head, "files", i)); i++) {
        if (!take_file(bundle, entry, &rest, error))
            return false;
    }
    if (!bundle->upload.network.name)
        return px_fail(error, "it has no network");
    return rest.length == 0 || px_fail(error, "it is longer than its files");
}

px_bundle *px_bundle_open(px_text *message, px_error *error)
{
    px_bundle *bundle = px_allocate(sizeof *bundle, error);
    if (!bundle || !unpack(bundle, px_text_span(message), error)) {
        px_error_prefix(error, "the upload: ");
        free(bundle);
        return NULL;
    }
    bundle->message = *message;
    *message = (px_text){0};
    return bundle;
}

void px_bundle_free(px_bundle *bundle)
{
    if (bundle)
        px_text_free(&bundle->message);
    free(bundle);
}
