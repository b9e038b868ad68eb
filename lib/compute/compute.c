#include "compute/compute.h"

#include "base/clock.h"
#include "base/threads.h"
#include "compute/opencl/device.h"

#include <stdlib.h>

/* Below this, opening a GPU and building a kernel would cost more than it could save. */
static const double WORTH_A_GPU = 8; /* core seconds */
/* PoCL saves half the time of a long formula or more, once it has started and compiled that. */
static const double WORTH_STARTING = 0.25, WORTH_COMPILING = 3; /* seconds */

const char *const px_simd_names[] = {"baseline", "avx2", "avx512", NULL};

px_simd px_best_simd(void)
{
#ifdef PX_HAVE_X86_SIMD
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return PX_SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return PX_SIMD_AVX2;
#endif
    return PX_SIMD_BASELINE;
}

bool px_compute_parse(px_compute *compute, const char *choice, px_error *error)
{
    static const char numbered[] = "opencl:";
    const px_span text = px_span_of(choice);
    compute->device = PX_NONE;
    compute->choice = px_span_is(text, "auto")  ? PX_DEVICE_AUTO
                      : px_span_is(text, "cpu") ? PX_DEVICE_CPU
                                                : PX_DEVICE_OPENCL;
    if (compute->choice != PX_DEVICE_OPENCL || px_span_is(text, "opencl"))
        return true;
    if (px_span_starts(text, numbered) && px_is_digit(choice[strlen(numbered)])) {
        char *end;
        compute->device = strtoul(choice + strlen(numbered), &end, 10);
        if (!*end && compute->device != PX_NONE)
            return true;
    }
    return px_fail_usage(error, "\"%s\" is no device; give auto, cpu, opencl, opencl:N or list",
                         px_excerpt_of(text).text);
}

bool px_compute_start(px_compute *compute, px_error *error)
{
    if (compute->choice != PX_DEVICE_OPENCL)
        return true;
    compute->opencl = px_opencl_open(compute, error);
    return compute->opencl;
}

static bool suits_opencl(px_compute *compute, px_job job)
{
    const double seconds = job.core_seconds / (double)px_thread_count();
    const bool suits_pocl =
        job.gains_from_compiling && seconds >= (job.is_compiled ? WORTH_STARTING : WORTH_COMPILING);
    if (!suits_pocl && job.core_seconds < WORTH_A_GPU)
        return false;
    if (!compute->searched) {
        px_error reason;
        compute->searched = true;
        px_compute_end(compute);
        compute->opencl = px_opencl_open(compute, &reason);
        px_compute_begin(compute);
        if (!compute->opencl)
            px_tell(compute->monitor, PX_DETAIL, "staying on the CPU: %s", reason.message);
    }
    return compute->opencl && (suits_pocl || !px_opencl_is_cpu(compute->opencl));
}

px_opencl *px_compute_choose(px_compute *compute, px_job job)
{
    if (compute->choice == PX_DEVICE_AUTO && !suits_opencl(compute, job))
        return NULL;
    return compute->opencl;
}

void px_compute_begin(px_compute *compute)
{
    compute->seconds -= px_now();
}

void px_compute_end(px_compute *compute)
{
    compute->seconds += px_now();
}

void px_compute_list(const px_compute *compute, px_text *table)
{
    px_text_format(table, "device,type,double,name\ncpu,cpu,yes,native %s\n",
                   px_simd_names[compute->simd]);
    px_opencl_list(table);
}

void px_compute_free(px_compute *compute)
{
    px_opencl_free(compute->opencl);
    compute->opencl = NULL;
}
