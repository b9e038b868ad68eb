SHOWN = out/elbow.svg out/clusters.svg
include ../common.mk

MODELS = $(foreach k,1 2 3 4 5 6 7 8,out/$k.model)

$(MODELS): out/%.model: ../iris/iris.csv
	kmeans-train -y class -k $* -o $@ $<

out/elbow.csv: $(MODELS)
	awk -F, 'BEGIN { print "clusters,inertia" } \
	    $$2 == "clusters" { k = $$3 } $$2 == "inertia" { print k "," $$3 }' $^ $(SAVE)

out/elbow.svg: out/elbow.csv
	mcou-plot -x clusters -y inertia --title 'Beyond three clusters, little is gained' -o $@ $<

out/clusters.svg: out/3.model ../iris/iris.csv
	model-apply $^ | mcou-plot -x petal_length -y petal_width --color cluster \
	    --title 'Iris: three clusters, found without the species' \
	    --x-label 'petal length (cm)' --y-label 'petal width (cm)' -o $@
