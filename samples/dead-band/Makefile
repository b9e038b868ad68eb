SHOWN = out/cells.svg out/price.svg out/worst.csv
include ../common.mk

TRAINING = --hidden 32 --epochs 40 --batch 128 --rate 0.01 --decay 0.001

# The set's customary split: 4435 rows to train on, and 2000 to test on.
out/train.csv: satellite.csv
	sed 4436q $< $(SAVE)

out/test.csv: satellite.csv
	sed 2,4436d $< $(SAVE)

out/bands.csv: bands.awk out/train.csv
	awk -f $^ $(SAVE)

out/ordinary.model: out/train.csv
	mlp-train $(TRAINING) -o $@ $<

out/minimax.model: out/train.csv out/bands.csv
	mlp-train $(TRAINING) -y class --scenario class --perturb out/bands.csv -o $@ $<

out/ordinary out/minimax: %: %.model out/bands.csv out/test.csv
	model-apply --perturb out/bands.csv -o $@ $< out/test.csv

# Each file of predictions is named after its training.
out/cells.csv: out/ordinary out/minimax
	cd out && model-score -q --source training --by training,scenario,class -o $(@F) $(^F)

out/price.csv: out/ordinary out/minimax
	cd out && model-score -q --source training --by training,scenario -o $(@F) $(^F)

out/worst.csv: out/cells.csv
	mcou-minimax --by training --over scenario,class --max accuracy --witness -o $@ $<

out/cells.svg: out/cells.csv
	mcou-plot -x scenario -y accuracy --color class --facet training --kind line --size 1100x440 \
	    --title 'A dead band: minimax training abandons no class' \
	    --x-label 'dead band' --y-label 'share of the class that is recognised' -o $@ $<

out/price.svg: out/price.csv
	mcou-plot -x scenario -y accuracy --color training --kind line \
	    --title 'The price of minimax training: less accuracy while all bands work' \
	    --x-label 'dead band' --y-label 'accuracy on all test rows' -o $@ $<
