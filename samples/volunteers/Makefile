SHOWN = out/trace.svg out/summary.csv
NEEDS = bpso-serve
include ../common.mk

NETWORK = --nodes 10 --periods 21
WORKERS = alpha beta
LIMIT = --time 2

out/network.csv:
	fcnf-generate $(NETWORK) -o $@

out/flows.csv out/summary.csv out/trace.csv &: serve.sh out/network.csv
	bash serve.sh '$(WORKERS)' $(LIMIT) -o out/flows.csv --summary out/summary.csv \
	    --trace out/trace.csv out/network.csv

# The first row is the server's starting design, which would flatten the rest.
out/trace.svg: out/trace.csv
	sed 2d $< | mcou-plot -x seconds -y cost --color worker --log x \
	    --title 'Each better design, and the worker that found it' -o $@
