#include "cli/agreement.h"

#include "base/random.h"
#include "cluster/collective.h"

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return text ? px_mix_bytes(hash, px_span_of(text)) : hash;
}

static uint64_t hash_texts(const px_strings *texts)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < texts->count; i++)
        hash = mix_text(hash, texts->items[i]);
    return hash;
}

static uint64_t hash_value(const px_option *option)
{
    if (option->suits_host)
        return 0;
    return option->flag       ? *option->flag
           : option->text     ? mix_text(0, *option->text)
           : option->texts    ? hash_texts(option->texts)
           : option->count    ? *option->count
           : option->positive ? px_mix_number(0, *option->positive)
           : option->choice   ? (uint64_t)*option->choice
                              : px_mix_number(0, *option->nonnegative);
}

/* The subject is in two parts. `variable` may have set it, unless that is NULL. */
static bool check_same(px_cluster *cluster, uint64_t hash, const char *prefix, const char *subject,
                       const char *variable, px_error *error)
{
    size_t rank;
    return px_cluster_compare(cluster, hash, &rank, error) &&
           (rank == PX_NONE ||
            px_fail_usage(error, "ranks 0 and %zu differ in %s%s; give all the same command%s%s",
                          rank, prefix, subject, variable ? " and $" : "",
                          variable ? variable : ""));
}

bool px_check_same_command(const px_app *app, const px_tool *tool, const px_option_group *groups,
                           px_error *error)
{
    px_cluster *cluster = app->compute.cluster;
    if (!cluster)
        return true;
    const uint64_t program = mix_text(mix_text(0, tool->name), PACKAGE_VERSION);
    uint64_t whole = px_mix(program, hash_texts(&app->operands));
    PX_EACH_OPTION (option, groups)
        whole = px_mix(whole, hash_value(option));
    size_t rank;
    if (!px_cluster_compare(cluster, whole, &rank, error))
        return false;
    if (rank == PX_NONE)
        return true;

    if (!check_same(cluster, program, "", "the tool or its version", NULL, error))
        return false;
    PX_EACH_OPTION (option, groups)
        if (!check_same(cluster, hash_value(option), "--", option->name, option->environment,
                        error))
            return false;
    return check_same(cluster, hash_texts(&app->operands), "", "their operands", NULL, error);
}

bool px_check_same_words(px_cluster *cluster, char **words, const char *subject, px_error *error)
{
    uint64_t hash = 0;
    while (*words)
        hash = mix_text(hash, *words++);
    return check_same(cluster, hash, "", subject, NULL, error);
}
