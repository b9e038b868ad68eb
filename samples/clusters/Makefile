include ../common.mk

all: out/elbow.svg out/clusters.svg

out/%.model: ../iris/iris.csv | out
	kmeans-train -y class -k $* -o $@ $<

out/elbow.csv: $(foreach k,1 2 3 4 5 6 7 8,out/$k.model)
	awk -F, 'BEGIN { print "clusters,inertia" } \
	    $$2 == "clusters" { k = $$3 } $$2 == "inertia" { print k "," $$3 }' $^ > $@

out/elbow.svg: out/elbow.csv
	mcou-plot -x clusters -y inertia --title 'Beyond three clusters, little is gained' -o $@ $<

out/clusters.svg: out/3.model ../iris/iris.csv
	model-apply $^ | mcou-plot -x petal_length -y petal_width --color cluster \
	    --title 'Iris: three clusters, found without the species' \
	    --x-label 'petal length (cm)' --y-label 'petal width (cm)' -o $@
