SHOWN = out/recalls.svg out/confusion.csv out/score.csv
include ../common.mk

# How many false alarms a missed cancer is worth.
WEIGHTS = 0.1 0.3 1 3 10 30

out/train.csv out/test.csv &: wdbc.csv
	model-split --stratify class --test-share 0.4 --train out/train.csv --test out/test.csv $<

out/predicted.csv: out/train.csv out/test.csv
	svm-smo --probability $< | model-apply --probability -o $@ - out/test.csv

out/score.csv: out/predicted.csv
	model-score -o $@ $<

out/confusion.csv: out/predicted.csv
	model-score --confusion -o $@ $<

$(WEIGHTS:%=out/weighted/%): out/weighted/%: out/train.csv out/test.csv
	mkdir -p $(@D)
	svm-smo -q -c 0.3 --class-weight malignant=$* $< | model-apply -o $@ - out/test.csv

# Each file is named after its weight. The accuracy within a class is that class's recall.
out/recalls.csv: $(WEIGHTS:%=out/weighted/%)
	cd out/weighted && model-score --source weight --by weight,class -o ../$(@F) $(WEIGHTS)

out/recalls.svg: out/recalls.csv
	mcou-plot -x weight -y accuracy --color class --kind line --log x \
	    --title 'Breast cancer: fewer misses cost more false alarms' \
	    --x-label 'weight of a malignant row' --y-label 'share diagnosed rightly' -o $@ $<
