SHOWN = out/front.svg out/runs.svg out/front.csv
include ../common.mk

POPULATION = 30
GENERATIONS = 12

out/corners.csv: sink.mcou
	mcou-sample -p $< --uncertain --method corners -o $@

# The log knows of a change to the deck, but not of one to the program.
out/finsim.stamp: .EXTRA_PREREQS =
out/finsim.stamp: finsim | out/settings
	rm -f out/runs.csv
	touch $@

out/front.csv: sink.mcou FIN.INP out/corners.csv out/finsim.stamp
	mcou-evolve -p $< -z out/corners.csv -n $(POPULATION) -g $(GENERATIONS) -o $@ \
	    --exec-each 'sh "$$PESSIMAX_START"/finsim' --exec-template FIN.INP \
	    --exec-timeout 60 --exec-log out/runs.csv

out/front.svg: out/front.csv
	mcou-plot --title 'Heat sink: mass against the worst temperature' \
	    --x-label 'mass (g)' --y-label 'base temperature (°C)' -o $@ $<

out/runs.svg: out/front.csv
	mcou-plot -x fins -y thickness --color status --title 'Where the simulator crashes' \
	    --y-label 'thickness (mm)' -o $@ out/runs.csv
