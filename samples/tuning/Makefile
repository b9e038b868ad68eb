SHOWN = out/learners.svg out/front.csv
include ../common.mk

DATA = ../dead-band/satellite.csv

# Each learner's grid, and its trainer. All meet the same five folds.
glm = --grid lambda=0.001,0.01,0.03,0.1 -- glm-train --alpha 1
svm = --grid cost=0.3,3,30 --grid gamma=0.01,0.1 -- svm-smo
forest = --grid trees=1,4,16,64 -- forest-train
knn = --grid neighbors=1,5 -- knn-train
mlp = --grid hidden=4,16,64 -- mlp-train --epochs 30
LEARNERS = glm svm forest knn mlp

all: out/best.model

$(LEARNERS:%=out/folds/%): out/folds/%: $(DATA)
	mkdir -p $(@D)
	model-cv -o $@ $< $($*)

# The grids have different columns, which become the one column "setting".
out/scores.csv: $(LEARNERS:%=out/folds/%) gather.awk
	awk -f gather.awk $(LEARNERS:%=out/folds/%) $(SAVE)

out/worst.csv: out/scores.csv
	mcou-minimax --over fold -o $@ $<

out/front.csv: out/worst.csv
	mcou-pareto -o $@ $<

out/learners.svg: out/worst.csv
	mcou-plot -x size -y accuracy --color learner --log x \
	    --title 'Satellite pixels: what a larger model buys' \
	    --x-label 'numbers in the model' --y-label 'accuracy in the worst fold' -o $@ $<

out/best.model: $(DATA)
	model-cv --refit $@ --measure worst -o /dev/null $< $(svm)
