lib_libcore_a_SOURCES += %D%/absent.c
nobase_dist_doc_DATA += samples/dead-band/satellite.csv
