include ../common.mk

# Depots x periods.
SIZES = 5x6 10x21 20x30
METHODS = hybrid bpso exact $(if $(shell command -v glpsol),glpsol)
SECONDS = 3
LIMIT = --time $(SECONDS)

RUNS = $(foreach size,$(SIZES),$(METHODS:%=out/$(size).%))

# A race against the clock needs the machine to itself.
.NOTPARALLEL:
.SECONDARY:
.SECONDEXPANSION:

all: out/costs.svg out/results.csv

out/%.network.csv: | out
	fcnf-generate --nodes $(firstword $(subst x, ,$*)) --periods $(lastword $(subst x, ,$*)) -o $@

# The stem is SIZE.METHOD.
out/%.flows.csv out/%.summary.csv out/%.trace.csv: out/$$(basename $$*).network.csv
	bpso-fcnf --method $(subst .,,$(suffix $*)) $(LIMIT) -o out/$*.flows.csv \
	    --summary out/$*.summary.csv --trace out/$*.trace.csv $<

out/%.glpsol.summary.csv out/%.glpsol.trace.csv: out/%.network.csv glpsol.sh
	bpso-fcnf --export out/$*.lp $<
	sh glpsol.sh out/$*.lp $(SECONDS) out/$*.glpsol.trace.csv > out/$*.glpsol.summary.csv

out/results.csv: gather.awk $(RUNS:=.summary.csv)
	awk -f $^ > $@

out/traces.csv: gather.awk $(RUNS:=.trace.csv)
	awk -f $^ > $@

out/costs.csv: excess.awk out/results.csv out/traces.csv
	awk -f $^ > $@

out/costs.svg: out/costs.csv
	mcou-plot --kind step --log x -x seconds -y excess --color method --facet size \
	    --title 'Network design: cost over time, by depots x periods' \
	    --y-label '% above the cheapest design found' -o $@ $<
