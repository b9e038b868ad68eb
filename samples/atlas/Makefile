include ../common.mk

TABLE = ../cancer/wdbc.csv

all: out/fitted.svg out/new.svg

out/fitted.csv out/new.csv &: $(TABLE) | out
	model-split --stratify class --test-share 0.4 --train out/fitted.csv --test out/new.csv $<

out/map.model: out/fitted.csv
	umap-train --scale standard -o $@ $<

out/%.svg: out/map.model out/%.csv
	model-apply $^ | mcou-plot -x umap1 -y umap2 --color class \
	    --title 'Breast cancer: the $* biopsies on a map of 30 measurements' -o $@
