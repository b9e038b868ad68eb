SHOWN = out/generations.svg out/loop.svg
include ../common.mk

POPULATION = 1000
GENERATIONS = 10

out/z.csv: quadratic.mcou
	mcou-sample -p $< --uncertain -n 1000 -o $@

out/front.csv out/history.csv &: quadratic.mcou out/z.csv
	mcou-evolve -p $< -z out/z.csv -n $(POPULATION) -g $(GENERATIONS) \
	    --history out/history.csv -o out/front.csv

out/generations.svg: out/history.csv
	mcou-plot --where 'generation == 1 or generation == 5 or generation == 10' \
	    --facet generation --title 'The worst cases of a population, and its elite' -o $@ $<

out/loop.csv: loop.sh quadratic.mcou out/z.csv
	bash $^ $(POPULATION) $(GENERATIONS) $(SAVE)

out/loop.svg: out/loop.csv
	mcou-plot --title 'The front from a shell loop of filters' -o $@ $<
