/* Tables of arcs, of supplies and of scenarios; then the cost of shortage; then earlier flows. */
#include "flow/core/codec.h"
#include "flow/network/earlier.h"
#include "flow/network/write.h"
#include "fuzz.h"
#include "plan.h"
#include "table/number.h"

static px_upload_file take_file(px_span *input, const char *name)
{
    const px_span bytes = take_part(input);
    return (px_upload_file){bytes.length > 0 ? name : NULL, bytes};
}

static bool take_plan(px_span *input, plan *p)
{
    px_upload upload = {.network = take_file(input, "arcs.csv")};
    upload.supplies = take_file(input, "supplies.csv");
    upload.scenarios = take_file(input, "scenarios.csv");
    px_span shortage = take_part(input);
    double cost;
    if (px_parse_number(px_span_take_line(&shortage), &cost) == PX_NUMBER && cost >= 0 &&
        cost <= PX_DEAREST) {
        p->network.allows_shortage = true;
        p->network.shortage_cost = cost;
    }
    return plan_make(p, &upload);
}

/* Since there is a routing, any flows can be repaired. */
static bool start_from(plan *p, px_span flows)
{
    const px_reader_options options = {.overrides.header = true};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text("flows.csv", flows, &options, &failure);
    if (!reader ||
        !px_read_routing(reader, &p->network, &p->reduced, &proofreader, &p->design.best, &failure))
        return false;
    plan_check(p);
    return true;
}

/* The answer must pass its audit, and its table must serve as a start. */
static void check_answer(plan *p)
{
    PX_AUTO(px_answer) answer = {0};
    PX_AUTO(px_text) flows = {0};
    px_output output = {.text = &flows};
    PX_AUTO(px_writer) writer = {.output = &output};
    MUST(px_ease_scenarios(&p->reduced.digraph, &proofreader, &p->design.best, &failure) &&
         px_answer_of(&answer, &p->network, &p->reduced, &p->design.best, &failure));
    px_answer_remark(&answer, &p->network, &proofreader);
    if (accepted(
            px_write_flows(&writer, &p->header, &p->arc_rows, &p->network, &answer, &failure) &&
            px_writer_finish(&writer, &failure)))
        EXPECT(start_from(p, px_text_span(&flows)), "%s, in\n%.*s", failure.message,
               (int)flows.length, flows.bytes);
}

/* A worker must accept any problem that a control node can have. */
static void check_packet(const plan *p)
{
    const px_routing *best = &p->design.best;
    PX_AUTO(px_text) message = {0};
    PX_AUTO(px_digraph) digraph = {0};
    px_swarm_terms terms = {0};
    px_packet packet;
    px_routing start;
    px_encode_problem(&message, 1, terms, &p->reduced.digraph, best);
    MUST(px_decode_packet(px_text_span(&message), &packet, &failure) &&
         px_decode_problem(&packet, &terms, &digraph, &start, &failure));
    EXPECT(start.cost == best->cost, "a cost of %a arrives as %a", best->cost, start.cost);
}

void fuzz_network(px_span input)
{
    PX_AUTO(plan) p = {0};
    if (!accepted(take_plan(&input, &p)))
        return;
    plan_check(&p);
    check_packet(&p);
    check_answer(&p);
    if (input.length > 0)
        accepted(start_from(&p, input));
}
