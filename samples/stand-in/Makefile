SHOWN = out/fronts.svg out/checked.csv
include ../common.mk

BEAM = ../beam/beam.mcou
RUNS = 1024
GENERATIONS = 150

out/runs.csv: simulator.mcou
	mcou-sample -p $< -n $(RUNS) | mcou-minimax -p $< | sed '1s/min://g' $(SAVE)

out/beam.model: out/runs.csv
	mlp-train -y 'log_*' --hidden 32x32 --activation tanh --epochs 300 --batch 32 --rate 0.01 \
	    --decay 0 -o $@ $<

out/corners.csv: $(BEAM)
	mcou-sample -p $< --uncertain --method corners -o $@

out/promised.csv: stand-in.mcou out/corners.csv out/beam.model
	mcou-evolve -p $< -z out/corners.csv -n 40 -g $(GENERATIONS) -o $@ \
	    --exec 'model-apply --only out/beam.model' --exec-batch 10000

out/checked.csv: $(BEAM) out/corners.csv out/promised.csv
	mcou-minimax -p $< -z out/corners.csv -o $@ out/promised.csv

out/direct.csv: $(BEAM) out/corners.csv
	mcou-evolve -p $< -z out/corners.csv -g 500 -o $@

# Dearer beams are wider than any that the network has seen.
out/fronts.svg: out/direct.csv out/checked.csv
	mcou-pareto --source search --by search --where 'cost < 15' $^ | \
	    sed 's|out/direct.csv|on the formulas|; s|out/checked.csv|on the network|' | \
	    mcou-plot --color search --log xy --title 'Welded beam: designing on a stand-in' \
	    --x-label 'cost' --y-label 'true deflection (inches)' -o $@
