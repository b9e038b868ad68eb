#include "cluster/identity.h"

/* The first entry with which a name starts decides. */
static const struct {
    const char *start;
    bool identifies;
} variables[] = {
    {"OMPI_APP_CTX_", true},
    {"OMPI_ARGV", true},
    {"OMPI_COMM", true},
    {"OMPI_FILE_LOCATION", true},
    {"OMPI_FIRST_RANKS", true},
    {"OMPI_NUM_APP_CTX", true},
    {"OMPI_UNIVERSE_SIZE", true},
    {"OMPI_MCA_ess", true},
    {"OMPI_MCA_hwloc_base_", true},
    {"OMPI_MCA_initial_wdir", true},
    {"OMPI_MCA_mpi_oversubscribe", true},
    {"OMPI_MCA_orte_", true},
    {"OMPI_MCA_pmix", true},
    {"OMPI_MCA_rmaps_", true},
    {"OMPI_MCA_shmem_RUNTIME_", true},
    {"PMIX_INSTALL_PREFIX", false},
    {"PMIX_MCA_", false},
    {"PMIX_", true},
    {"PMI_", true},
    {"SLURM_GTIDS", true},
    {"SLURM_LOCALID", true},
    {"SLURM_PMI", true},
    {"SLURM_PROCID", true},
    {"SLURM_STEP", true},
};

bool px_identifies_rank(px_span variable)
{
    for (size_t i = 0; i < PX_LENGTH(variables); i++)
        if (px_span_starts(variable, variables[i].start))
            return variables[i].identifies;
    return false;
}
