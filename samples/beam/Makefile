SHOWN = out/fronts.svg out/robust.csv out/nominal-at-worst.csv
include ../common.mk

GENERATIONS = 500

out/corners.csv: beam.mcou
	mcou-sample -p $< --uncertain --method corners -o $@

out/nominal.csv: beam.mcou
	mcou-evolve -p $< --nominal -g $(GENERATIONS) -o $@

out/robust.csv: beam.mcou out/corners.csv
	mcou-evolve -p $< -z out/corners.csv -g $(GENERATIONS) -o $@

out/nominal-at-worst.csv: beam.mcou out/corners.csv out/nominal.csv
	mcou-minimax -p $< -z out/corners.csv --witness -o $@ out/nominal.csv

out/fronts.svg: out/nominal.csv out/robust.csv
	mcou-pareto --source front --by front $^ | sed -E 's|out/([a-z]+)\.csv$$|\1|' | \
	    mcou-plot --color front --log xy --title 'Welded beam: the price of always holding' \
	    --x-label 'cost' --y-label 'deflection (inches)' -o $@
