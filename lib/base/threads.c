#include "base/threads.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

size_t px_quota_cores(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return SIZE_MAX;
    const bool read = fgets(line, sizeof line, file);
    fclose(file);

    char *rest;
    const size_t quota = strtoul(line, &rest, 10), period = strtoul(rest, NULL, 10);
    return read && quota > 0 && period > 0 ? px_divide_up(quota, period) : SIZE_MAX;
}

size_t px_usable_cores(void)
{
    return px_min(px_thread_count(), px_quota_cores());
}

size_t px_thread_count(void)
{
    return px_min((size_t)omp_get_max_threads(), PX_MOST_THREADS);
}

size_t px_part_count(size_t work, size_t grain)
{
    return px_max(1, px_min(work / grain, px_thread_count()));
}
