#include "base/confine.h"

#ifdef PX_HAVE_SECCOMP

#include <errno.h>
#include <math.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* libseccomp passes over those that an architecture lacks. Sanitizers need the last to longjmp. */
static const int harmless_calls[] = {
    SCMP_SYS(brk),           SCMP_SYS(mmap),         SCMP_SYS(mmap2),      SCMP_SYS(munmap),
    SCMP_SYS(mremap),        SCMP_SYS(mprotect),     SCMP_SYS(time),       SCMP_SYS(gettimeofday),
    SCMP_SYS(clock_gettime), SCMP_SYS(rt_sigreturn), SCMP_SYS(exit_group), SCMP_SYS(sigaltstack)};

/* The size of the address space, or 0 if that is unknown. */
static size_t mapped_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const bool is_read = fgets(line, sizeof line, file);
    fclose(file);
    return is_read ? strtoul(line, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

static bool lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_max = limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    return setrlimit(resource, &limit) == 0;
}

/* A dump of its core would be a file too. */
static bool set_limits(px_allowance allowance, px_error *error)
{
    return (lower_limit(RLIMIT_AS, mapped_bytes() + allowance.bytes) &&
            lower_limit(RLIMIT_CPU, (rlim_t)ceil(allowance.seconds) + 1) &&
            prctl(PR_SET_DUMPABLE, 0) == 0) ||
           px_fail(error, "cannot limit a process: %s", strerror(errno));
}

/* Returns 0, or a negated errno. */
static int load_filter(scmp_filter_ctx filter, int socket)
{
    const struct scmp_arg_cmp is_socket = SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)socket);
    int result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(sendto), 1, is_socket);
    if (result == 0)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(send), 1, is_socket);
    for (size_t i = 0; result == 0 && i < PX_LENGTH(harmless_calls); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless_calls[i], 0);
    return result == 0 ? seccomp_load(filter) : result;
}

bool px_confine(int socket, px_allowance allowance, px_error *error)
{
    if (!set_limits(allowance, error))
        return false;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    const int result = filter ? load_filter(filter, socket) : -ENOSYS;
    seccomp_release(filter);
    return result == 0 ||
           px_fail(error, "the kernel takes no seccomp filter: %s", strerror(-result));
}

#else

bool px_confine(int socket, px_allowance allowance, px_error *error)
{
    (void)socket;
    (void)allowance;
    return px_fail(error, "this tool was built without libseccomp");
}

#endif
