SHOWN = out/trees.svg out/importances.csv
include ../common.mk

TABLE = ../cancer/wdbc.csv
SIZES = 10 20 50 100 200 500

$(SIZES:%=out/%.model): out/%.model: $(TABLE)
	forest-train --trees $* -o $@ $<

out/importances.csv: out/$(lastword $(SIZES)).model
	{ echo feature,importance; sed -n 's/^importance,//p' $< | LC_ALL=C sort -t, -k2gr; } $(SAVE)

out/trees.csv: $(SIZES:%=out/%.model)
	awk -F, 'BEGIN { print "trees,accuracy" } $$2 == "trees" { trees = $$3 } \
	    $$2 == "oob_accuracy" { print trees "," $$3 }' $^ $(SAVE)

out/trees.svg: out/trees.csv
	mcou-plot -x trees -y accuracy --kind line --log x \
	    --title 'Breast cancer: a forest scores itself as it grows' \
	    --y-label 'out-of-bag accuracy' -o $@ $<
