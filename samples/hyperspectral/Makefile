SHOWN = out/seconds.svg out/accuracy.svg out/solvers.csv
include ../common.mk

# Training rows of each class.
SIZES = 5 10 20 30 40 50

out/solvers.csv: compare.sh pixels.csv
	(cd out && bash ../compare.sh ../pixels.csv $(SIZES)) $(SAVE)

out/seconds.svg: out/solvers.csv
	mcou-plot -x per_class -y compute_seconds --color solver --kind line --log y \
	    --title 'SMO against gradient descent: time' \
	    --x-label 'training rows of each class' --y-label 'seconds of computing' -o $@ $<

out/accuracy.svg: out/solvers.csv
	mcou-plot -x per_class -y accuracy --facet solver --kind line \
	    --title 'SMO against gradient descent: accuracy' \
	    --x-label 'training rows of each class' --y-label 'accuracy on the other rows' -o $@ $<
