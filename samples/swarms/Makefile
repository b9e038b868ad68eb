SHOWN = out/costs.svg out/results.csv
NEEDS = bpso-fcnf
WANTS = glpsol
include ../common.mk

# Depots x periods.
SIZES = 5x6 10x21 20x30
METHODS = hybrid bpso exact $(filter-out $(FORGOES),glpsol)
SECONDS = 3
LIMIT = --time $(SECONDS)

RUNS = $(foreach size,$(SIZES),$(METHODS:%=out/$(size).%))

# A race against the clock needs the machine to itself.
.NOTPARALLEL:
.SECONDEXPANSION:

$(SIZES:%=out/%.network.csv): out/%.network.csv:
	fcnf-generate --nodes $(firstword $(subst x, ,$*)) --periods $(lastword $(subst x, ,$*)) -o $@

# The stem is SIZE.METHOD.
out/%.flows.csv out/%.summary.csv out/%.trace.csv: out/$$(basename $$*).network.csv
	bpso-fcnf --method $(subst .,,$(suffix $*)) $(LIMIT) -o out/$*.flows.csv \
	    --summary out/$*.summary.csv --trace out/$*.trace.csv $<

$(SIZES:%=out/%.lp): out/%.lp: out/%.network.csv
	bpso-fcnf --export $@ $<

$(SIZES:%=out/%.glpsol.log): out/%.glpsol.log: glpsol.sh out/%.lp
	bash $^ $(SECONDS) $(SAVE)

$(SIZES:%=out/%.glpsol.summary.csv): %.summary.csv: glpsol.awk %.log
	awk -v report=summary -f $^ $(SAVE)

$(SIZES:%=out/%.glpsol.trace.csv): %.trace.csv: glpsol.awk %.log
	awk -v report=trace -f $^ $(SAVE)

out/results.csv: gather.awk $(RUNS:=.summary.csv)
	awk -f $^ $(SAVE)

out/traces.csv: gather.awk $(RUNS:=.trace.csv)
	awk -f $^ $(SAVE)

out/costs.csv: excess.awk out/results.csv out/traces.csv
	awk -f $^ $(SAVE)

out/costs.svg: out/costs.csv
	mcou-plot --kind step --log x -x seconds -y excess --color method --facet size \
	    --title 'Network design: cost over time, by depots x periods' \
	    --y-label '% above the cheapest design found' -o $@ $<
