SHOWN = out/confusion.csv
include ../common.mk

# A Python that has PySpark.
SPARK_PYTHON ?= python3

.PHONY: spark

out/model: ../cancer/wdbc.csv
	glm-train -o $@ $<

out/expected.csv: out/model ../cancer/wdbc.csv
	model-apply -o $@ $^

out/confusion.csv: out/expected.csv
	model-score --confusion -o $@ $<

spark: out/predicted.csv

out/predicted.csv: predict.py out/model ../cancer/wdbc.csv
	$(SPARK_PYTHON) $^ $(SAVE)
