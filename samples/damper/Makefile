SHOWN = out/fronts.svg out/certified.csv
include ../common.mk

POPULATION = 40
GENERATIONS = 250

out/certified.csv: damper.mcou
	mcou-evolve -p $< -n $(POPULATION) -g $(GENERATIONS) --certify --witness -o $@

out/grid.csv: damper.mcou
	mcou-sample -p $< --uncertain --method grid -n 64 -o $@

out/promised.csv: damper.mcou out/grid.csv
	mcou-evolve -p $< -n $(POPULATION) -g $(GENERATIONS) -z out/grid.csv -o $@

out/delivered.csv: damper.mcou out/promised.csv
	mcou-minimax -p $< --certify -o $@ out/promised.csv

out/fronts.svg: out/certified.csv out/promised.csv out/delivered.csv
	{ echo design,weight,sway; \
	  sed 1d out/certified.csv | cut -d, -f4,5 | sed 's/^/certified,/'; \
	  sed 1d out/promised.csv | cut -d, -f4,5 | sed 's/^/promised by a grid,/'; \
	  sed 1d out/delivered.csv | cut -d, -f4,5 | sed 's/^/what those deliver,/'; } | \
	    mcou-plot -x weight -y sway --color design --log y \
	    --title 'Tuned mass damper: resonances hide between scenarios' \
	    --x-label "damper's share of the mass" --y-label 'worst sway' -o $@
