#include "learn/svm/assemble.h"

/* Keeps the points that any machine uses, and gives each its number among them. */
static bool gather_vectors(px_svm *svm, const px_assignment *assignments, const px_lineup *lineup,
                           const px_data *data, uint32_t *numbers, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *rows = PX_NEW(&scratch, uint32_t, lineup->point_count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (const px_assignment *each = assignments; each < assignments + svm->machine_count; each++)
        for (size_t i = 0; i < each->machine.count; i++)
            numbers[each->machine.vectors[i]] = 1;
    size_t count = 0;
    for (size_t c = 0; c < svm->class_count; c++) {
        const px_side side = lineup->classes[c];
        for (size_t point = side.first; point < side.first + side.count; point++)
            if (numbers[point] != 0) {
                rows[count] = lineup->rows[point];
                numbers[point] = (uint32_t)count++;
                svm->class_sizes[c]++;
            }
    }
    return px_data_gather(&svm->vectors, data, rows, count, error);
}

bool px_svm_assemble(px_svm *svm, const px_assignment *assignments, const px_lineup *lineup,
                     const px_data *data, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    size_t terms = 0;
    for (size_t m = 0; m < svm->machine_count; m++)
        terms += assignments[m].machine.count;
    svm->class_sizes = PX_NEW(&svm->arena, size_t, svm->class_count);
    svm->machines = PX_NEW(&svm->arena, px_machine, svm->machine_count);
    uint32_t *vectors = PX_NEW(&svm->arena, uint32_t, terms);
    double *coefficients = PX_NEW(&svm->arena, double, terms);
    uint32_t *numbers = PX_NEW(&scratch, uint32_t, lineup->point_count);
    if (!px_arena_check(&svm->arena, error) || !px_arena_check(&scratch, error) ||
        !gather_vectors(svm, assignments, lineup, data, numbers, error))
        return false;
    for (size_t m = 0; m < svm->machine_count; m++) {
        const px_machine *made = &assignments[m].machine;
        svm->machines[m] = *made;
        svm->machines[m].vectors = vectors;
        svm->machines[m].coefficients = coefficients;
        for (size_t i = 0; i < made->count; i++) {
            *vectors++ = numbers[made->vectors[i]];
            *coefficients++ = made->coefficients[i];
        }
    }
    return true;
}
