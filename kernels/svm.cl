/*
 * What the support vector machine's kernels share. lib/learn/svm/opencl/program.c joins the files
 * svm*.cl into one program, defines the sizes, and defines QUICK for floats or SPARSE.
 *
 * One text serves both layouts. Tiled, a work-item has one sample and a group works together;
 * wide, a work-item has a vector of samples and is alone in its group.
 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define INLINE static inline __attribute__((always_inline))

#ifdef QUICK
#define VALUE float
#else
#define VALUE double
#endif
typedef VALUE value; /* a coordinate, or a value of the kernel function */

/* A work-item computes WIDTH columns at once, and searches LANES variables at once. */
#ifdef TILED
#define LANES 1
#define LANE_NUMBERS 0.0
#define ACROSS(name) name
#define IN_LANES(name) name
#define load_across(address) (*(address))
#define store_across(data, address) (*(address) = (data))
#define load_lanes load_across
#define store_lanes store_across
#define synchronise() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define LANES 8
#define LANE_NUMBERS (double8)(0, 1, 2, 3, 4, 5, 6, 7)
#define ACROSS(name) JOIN(name, WIDTH)
#define IN_LANES(name) JOIN(name, LANES)
#define load_across(address) ACROSS(vload)(0, address)
#define store_across(data, address) ACROSS(vstore)(data, 0, address)
#define load_lanes(address) IN_LANES(vload)(0, address)
#define store_lanes(data, address) IN_LANES(vstore)(data, 0, address)
#define synchronise()
#endif
typedef ACROSS(VALUE) values;
typedef ACROSS(double) totals;
typedef IN_LANES(double) lanes;
typedef IN_LANES(long) mask;

/* Shares a loop among a group's items. */
#define SHARE(i, first, end, step) \
    for (uint i = (first) + get_local_id(0) * (step); i < (end); i += get_local_size(0) * (step))

#define NONE UINT_MAX

/* These are laid out as in lib/learn/svm/opencl/program.h. */
typedef struct {
    uint point, slot;
} order;

typedef struct {
    double gamma, coef0;
    uint shape, degree;
} function;

typedef struct {
    double weights[SEATS];
    uint variables[SEATS], slots[SEATS];
    uint count, unused;
} roster;

typedef struct {
    double tolerance, goal;
    ulong steps_left;
    uint finished, whole;
} progress;

INLINE uint whole_lanes(uint count)
{
    return (count + LANES - 1) / LANES * LANES;
}

/* Where `moves` has the bit. */
#define allows(moves, bit) ((IN_LANES(convert_long)(moves) & (long)(bit)) != 0)

/*
 * The least of some keys, with the first place that has it, and the greatest of some others.
 * A NaN is never either. Places are doubles, so that the masks of keys can choose among them.
 */
typedef struct {
    double least, place, greatest;
} extremes;

typedef struct {
    lanes least, place, greatest;
} lane_extremes;

#define NO_EXTREMES                                         \
    {                                                       \
        (lanes) INFINITY, (lanes)INFINITY, (lanes)-INFINITY \
    }

INLINE void note_least(lane_extremes *found, lanes key, lanes place)
{
    found->place = key < found->least ? place : found->place;
    found->least = key < found->least ? key : found->least;
}

INLINE void note_greatest(lane_extremes *found, lanes key)
{
    found->greatest = key > found->greatest ? key : found->greatest;
}

#ifdef TILED

#define FAN 16
#define BOARD (TEAM + FAN)

INLINE void absorb(extremes *all, local const extremes *part)
{
    const double least = part->least, place = part->place, greatest = part->greatest;
    const bool earlier = (least < all->least) | ((least == all->least) & (place < all->place));
    all->place = earlier ? place : all->place;
    all->least = earlier ? least : all->least;
    all->greatest = greatest > all->greatest ? greatest : all->greatest;
}

INLINE void post(const extremes *own, local extremes *notice)
{
    notice->least = own->least;
    notice->place = own->place;
    notice->greatest = own->greatest;
}

/* Gives every item the extremes of its whole group. */
INLINE void agree(const lane_extremes *own, local extremes *board, extremes *all)
{
    const uint item = get_local_id(0), team = get_local_size(0);
    all->least = own->least;
    all->place = own->place;
    all->greatest = own->greatest;
    post(all, board + item);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < FAN) {
        for (uint other = item + FAN; other < team; other += FAN)
            absorb(all, board + other);
        post(all, board + TEAM + item);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 0; other < min(team, (uint)FAN); other++)
        absorb(all, board + TEAM + other);
}

#else

#define BOARD 1

INLINE double least_lane(double8 eight)
{
    const double4 four = eight.lo < eight.hi ? eight.lo : eight.hi;
    const double2 two = four.lo < four.hi ? four.lo : four.hi;
    return two.lo < two.hi ? two.lo : two.hi;
}

INLINE void agree(const lane_extremes *own, local extremes *board, extremes *all)
{
    all->least = least_lane(own->least);
    all->place = least_lane(own->least == all->least ? own->place : (lanes)INFINITY);
    all->greatest = -least_lane(-own->greatest);
}

#endif
