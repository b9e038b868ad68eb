SHOWN = out/shares.svg out/tumours.svg
include ../common.mk

out/tumours.model: ../cancer/wdbc.csv
	pca-train -y class --scale standard -k 0.95 -o $@ $<

out/shares.csv: out/tumours.model
	(echo component,share; sed -n 's/^variance_ratio,pc//p' $<) $(SAVE)

out/shares.svg: out/shares.csv
	mcou-plot -x component -y share --title 'Ten components hold 95% of the variance' \
	    --y-label 'share of the variance' -o $@ $<

out/tumours.svg: out/tumours.model ../cancer/wdbc.csv
	model-apply $^ | mcou-plot -x pc1 -y pc2 --color class \
	    --title 'Thirty measurements of tumours, in two components' -o $@
