lib_libcore_a_SOURCES += \
	%D%/board.c %D%/board.h %D%/design.c %D%/design.h %D%/swarm.c %D%/swarm.h
if GLPK
UNIT_TESTS += tests/unit/design.c
endif
nobase_dist_doc_DATA += \
	samples/salt/Makefile samples/salt/README samples/salt/lanes.csv samples/salt/supplies.csv \
	samples/salt/weather.sh samples/salt/winters.csv samples/swarms/Makefile \
	samples/swarms/README samples/swarms/excess.awk samples/swarms/gather.awk \
	samples/swarms/glpsol.sh
EXTRA_DIST += tests/bench/network_peers.py tests/bench/networks.py
