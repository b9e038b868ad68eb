lib_libcore_a_SOURCES +=
nobase_dist_doc_DATA += \
	samples/cancer/wdbc.csv samples/hyperspectral/pixels.csv samples/iris/iris.csv
EXTRA_DIST += tests/data/README tests/data/diabetes.csv
