include ../common.mk

TABLE = ../cancer/wdbc.csv
SIZES = 10 20 50 100 200 500

all: out/importances.csv out/trees.svg

out/%.model: $(TABLE) | out
	forest-train --trees $* -o $@ $<

out/importances.csv: out/500.model
	{ echo feature,importance; sed -n 's/^importance,//p' $< | LC_ALL=C sort -t, -k2gr; } > $@

out/trees.csv: $(SIZES:%=out/%.model)
	awk -F, 'BEGIN { print "trees,accuracy" } $$2 == "trees" { trees = $$3 } \
	    $$2 == "oob_accuracy" { print trees "," $$3 }' $^ > $@

out/trees.svg: out/trees.csv
	mcou-plot -x trees -y accuracy --kind line --log x \
	    --title 'Breast cancer: a forest scores itself as it grows' \
	    --y-label 'out-of-bag accuracy' -o $@ $<
