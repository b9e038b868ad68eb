SHOWN = out/path.svg out/worst.csv
include ../common.mk

LAMBDAS = 0.01,0.03,0.1,0.2,0.5,1,2,3,5,10,15,20,30,50

all: out/best.model

out/folds.csv out/best.model &: diabetes.csv
	model-cv --grid lambda=$(LAMBDAS) --refit out/best.model -o out/folds.csv $< -- glm-train --alpha 1

out/worst.csv: out/folds.csv
	mcou-minimax --over fold -o $@ $<

out/path.csv: diabetes.csv effects.awk
	for lambda in $$(echo $(LAMBDAS) | tr , ' '); do \
	    glm-train -q --alpha 1 --lambda $$lambda $<; \
	done | awk -F, -f effects.awk $(SAVE)

out/path.svg: out/path.csv
	mcou-plot -x lambda -y effect --color feature --kind line --log x \
	    --title 'Diabetes: the lasso drops one measurement after another' \
	    --x-label 'penalty' --y-label 'progression for one standard deviation' -o $@ $<
