SHOWN = out/regions.svg out/confusion.csv out/score.csv
include ../common.mk

# Enough to fill the plot.
POINTS = 90000

out/train.csv out/test.csv &: iris.csv
	model-split --stratify class --train out/train.csv --test out/test.csv $<

out/iris.model: out/train.csv
	svm-smo -x petal_length,petal_width -c 10 -o $@ $<

out/predicted.csv: out/iris.model out/test.csv
	model-apply -o $@ $^

out/score.csv: out/predicted.csv
	model-score -o $@ $<

out/confusion.csv: out/predicted.csv
	model-score --confusion -o $@ $<

out/regions.svg: out/iris.model
	mcou-sample --method grid -n $(POINTS) petal_length=1:7 petal_width=0:2.5 | model-apply $< | \
	    mcou-plot -x petal_length -y petal_width --color predicted_class \
	    --title 'Iris: the species that the model gives to each size of petal' \
	    --x-label 'petal length (cm)' --y-label 'petal width (cm)' -o $@
