include ../common.mk

# A Python that has PySpark.
SPARK_PYTHON ?= python3

.PHONY: spark

all: out/expected.csv

out/model: ../cancer/wdbc.csv | out
	glm-train -o $@ $<

out/expected.csv: out/model ../cancer/wdbc.csv
	model-apply -o $@ $^

spark: out/predicted.csv

out/predicted.csv: predict.py out/model ../cancer/wdbc.csv
	$(SPARK_PYTHON) $^ > $@
