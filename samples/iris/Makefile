include ../common.mk

all: out/score.csv out/confusion.csv out/regions.svg

out/train.csv out/test.csv &: iris.csv | out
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
	mcou-sample --method grid -n 1600 petal_length=1:7 petal_width=0:2.5 | model-apply $< | \
	    mcou-plot -x petal_length -y petal_width --color predicted_class \
	    --title 'Iris: the species that the model gives to each size of petal' \
	    --x-label 'petal length (cm)' --y-label 'petal width (cm)' -o $@
