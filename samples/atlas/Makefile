SHOWN = out/fitted.svg out/new.svg
include ../common.mk

TABLE = ../cancer/wdbc.csv

out/fitted.csv out/new.csv &: $(TABLE)
	model-split --stratify class --test-share 0.4 --train out/fitted.csv --test out/new.csv $<

out/map.model: out/fitted.csv
	umap-train --scale standard -o $@ $<

$(SHOWN): out/%.svg: out/map.model out/%.csv
	model-apply $^ | mcou-plot -x umap1 -y umap2 --color class \
	    --title 'Breast cancer: the $* biopsies on a map of 30 measurements' -o $@
