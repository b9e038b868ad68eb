#include "base/environment.h"

#include "base/descriptor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Each setting ends with a zero byte. Without /proc, the present environment has to do. */
static void read_settings(px_text *settings)
{
    const int descriptor = open("/proc/self/environ", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !px_read_all(descriptor, SIZE_MAX, settings)) {
        settings->length = 0;
        for (char **setting = environ; *setting; setting++)
            px_text_add(settings, (px_span){*setting, strlen(*setting) + 1});
    }
    if (descriptor >= 0)
        close(descriptor);
}

/* LC_ALL would override LC_NUMERIC, so LANG stands in for it, and for all that it overrode. */
static bool is_replaced(px_span key, const char *whole_locale)
{
    return whole_locale ? px_span_starts(key, "LC_") || px_span_is(key, "LANG")
                        : px_span_is(key, "LC_NUMERIC");
}

char **px_first_environment(px_arena *arena, const char *name, const char *value,
                            bool (*is_withheld)(px_span name), px_error *error)
{
    PX_AUTO(px_text) settings = {0};
    read_settings(&settings);
    px_span rest = px_text_span(&settings);
    char **list = PX_NEW(arena, char *, px_count_byte(rest, '\0') + 5);
    if (!px_text_check(&settings, error) || !px_arena_check(arena, error))
        return NULL;

    size_t count = 0;
    list[count++] = px_arena_format(arena, "%s=%s", name, value);
    list[count++] = px_arena_format(arena, "LC_NUMERIC=C");
    const char *lc_all = getenv("LC_ALL"), *whole_locale = lc_all && *lc_all ? lc_all : NULL;
    if (whole_locale)
        list[count++] = px_arena_format(arena, "LANG=%s", whole_locale);
    for (px_span setting; px_span_split(&rest, '\0', &setting);) {
        px_span parts = setting, key;
        if (px_span_split(&parts, '=', &key) && key.length > 0 && !px_span_is(key, name) &&
            !is_replaced(key, whole_locale) && !(is_withheld && is_withheld(key)))
            list[count++] = px_arena_format(arena, "%.*s", (int)setting.length, setting.bytes);
    }
    return px_arena_check(arena, error) ? list : NULL;
}
