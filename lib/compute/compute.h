/* Where the work runs: the instruction set on the CPU or an OpenCL device, and the other ranks. */
#ifndef PX_COMPUTE_COMPUTE_H
#define PX_COMPUTE_COMPUTE_H

#include "base/monitor.h"
#include "cluster/cluster.h"

typedef enum { PX_DEVICE_AUTO, PX_DEVICE_CPU, PX_DEVICE_OPENCL } px_device_choice;
typedef enum { PX_SIMD_BASELINE, PX_SIMD_AVX2, PX_SIMD_AVX512 } px_simd;

/* How kernels divide their work: wide vectors suit a CPU, and tiles in local memory a GPU. */
typedef enum { PX_LAYOUT_AUTO, PX_LAYOUT_WIDE, PX_LAYOUT_TILED } px_layout;

typedef struct px_opencl px_opencl;

typedef struct {
    px_device_choice choice;
    size_t device;    /* an explicit OpenCL device's number, or PX_NONE for the best */
    bool is_standing; /* the choice is the environment's, and was not made for this work */
    px_simd simd;
    px_layout layout;
    const px_monitor *monitor;
    px_cluster *cluster;  /* the ranks that share this work; NULL for work that one does alone */
    size_t host_position; /* the ranks on a host take its best devices in turn */

    px_opencl *opencl; /* NULL until it is needed */
    bool searched;     /* auto has looked for a device */
    bool used_opencl;  /* a kernel has run: a device that was chosen may yet get no work */
    double seconds;    /* spent computing: see px_compute_begin() */
} px_compute;

/* Whether work that only the CPU can do must be refused. */
static inline bool px_insists_on_opencl(const px_compute *compute)
{
    return compute->choice == PX_DEVICE_OPENCL && !compute->is_standing;
}

/* The names of the instruction sets, ending with NULL; and the best that this CPU has. */
extern const char *const px_simd_names[];
px_simd px_best_simd(void);

/* Reads "auto", "cpu", "opencl" or "opencl:N". */
PX_MUST_USE bool px_compute_parse(px_compute *compute, const char *choice, px_error *error);

/* Opens a device that was asked for by name, so that its absence shows before any work. */
PX_MUST_USE bool px_compute_start(px_compute *compute, px_error *error);

typedef struct {
    double core_seconds; /* roughly; it must not depend on the threads, so that results do not */
    /* OpenCL is faster even on the CPU, once compiled, and gives the very same bits. */
    bool gains_from_compiling;
    bool is_compiled; /* by an earlier run: see opencl/marks.h */
} px_job;

/* The device for the job, or NULL for the native code. */
px_opencl *px_compute_choose(px_compute *compute, px_job job);

/* Brackets the time that counts as computing. Within it, end and begin bracket a pause. */
void px_compute_begin(px_compute *compute);
void px_compute_end(px_compute *compute);

/* Appends a CSV table of the devices. */
void px_compute_list(const px_compute *compute, px_text *table);

void px_compute_free(px_compute *compute);

#endif
