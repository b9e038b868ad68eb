#include "plan.h"

#include "fuzz.h"

bool plan_make(plan *p, const px_upload *upload)
{
    const px_upload_result result = {&p->network, &p->header, &p->arc_rows};
    if (!px_read_upload(upload, &(px_reader_options){.monitor = &proofreader}, result, &failure) ||
        !px_reduce_network(&p->reduced, &p->network, &proofreader, &failure))
        return false;
    p->settings.deadline = INFINITY;
    p->design.best = px_routing_take(&p->reduced.digraph, &p->reduced.digraph.arena);
    return px_first_routing(&p->reduced, &p->network, &proofreader, &p->design.best, &failure);
}

void plan_make_example(plan *p)
{
    static const char arcs[] = "from,to,fixed,cost,capacity,supply\n"
                               "a,,,,,4\n"
                               "c,,,,,-4\n"
                               "a,b,1,1,,\n"
                               "b,c,1,1,,\n"
                               "a,c,9,0,4,\n"
                               "a,c,2,0,1,\n";
    MUST(plan_make(p, &(px_upload){.network = {"example.csv", px_span_of(arcs)}}));
    /* All by the third arc, for 9, is best. This is 10. */
    const double flows[] = {4, 4, 0, 0};
    memcpy(p->design.best.flows, flows, sizeof flows);
    p->design.best.cost = px_routing_cost(&p->reduced.digraph, p->design.best.flows);
}

void plan_check(const plan *p)
{
    const px_routing *best = &p->design.best;
    MUST(px_routing_check(&p->reduced.digraph, best->flows, &failure));
    const double cost = px_routing_cost(&p->reduced.digraph, best->flows);
    EXPECT(best->cost == cost, "flows that cost %a are held to cost %a", cost, best->cost);
}

void plan_free(plan *p)
{
    px_design_free(&p->design);
    px_reduced_free(&p->reduced);
    px_table_free(&p->arc_rows);
    px_header_free(&p->header);
    px_network_free(&p->network);
}
