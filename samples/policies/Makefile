SHOWN = out/policies.svg out/shortlist.csv
include ../common.mk

# A future is bearable if no more homes than this are flooded.
BEARABLE = 100

out/judged.csv: outcomes.csv policies.mcou
	mcou-minimax -p policies.mcou -D bearable=$(BEARABLE) --over sea,growth --weight chance \
	    --witness -o $@ $<

out/shortlist.csv: out/judged.csv
	mcou-pareto -o $@ $<

out/policies.svg: out/judged.csv
	mcou-plot --color policy --title 'Flood policies: regret against safety' \
	    --x-label 'greatest regret (millions)' --y-label 'chance of a bearable future' -o $@ $<
