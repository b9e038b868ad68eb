SHOWN = out/distances.svg out/flagged.csv out/score.csv
include ../common.mk

# A pixel whose fifth neighbour is further than this is a stranger.
FAR = 55

out/all.csv out/test.csv &: ../dead-band/satellite.csv
	model-split --stratify class --train out/all.csv --test out/test.csv $<

out/model: out/all.csv
	knn-train -k 5 --weighted --class-weight cotton_crop=0 -o $@ $<

out/predicted.csv: out/model out/test.csv
	model-apply --neighbors -o $@ $^

out/score.csv: out/predicted.csv
	grep -v ,cotton_crop, $< | model-score -o $@

out/flagged.csv: out/predicted.csv flag.awk
	awk -F, -v far=$(FAR) -f flag.awk $< $(SAVE)

out/distances.svg: out/predicted.csv
	mcou-plot -x x.18 -y distance5 --color class --log y \
	    --title 'Cotton, which the model has never seen, is far from all that it has' \
	    --x-label 'brightness of the pixel in red' --y-label 'distance to the fifth neighbour' \
	    -o $@ $<
