include ../common.mk

.PHONY: submit here

all: out/train.csv out/test.csv

out/train.csv out/test.csv &: ../dead-band/satellite.csv
	model-split --stratify class --train out/train.csv --test out/test.csv $<

submit: all
	sbatch job.sh out/train.csv out/test.csv out

here: all
	sh job.sh out/train.csv out/test.csv out
