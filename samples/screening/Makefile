SHOWN = out/front.svg out/held-out.csv
include ../common.mk

out/train.csv out/test.csv &: ../cancer/wdbc.csv
	model-split --stratify class --test-share 0.4 --train out/train.csv --test out/test.csv $<

# With all 30 measurements there would be few errors to trade.
out/model out/training.csv &: out/train.csv
	mlp-train -x mean_radius,mean_texture --hidden 8 \
	    --criteria miss:malignant,false_alarm:malignant --front out/training.csv -o out/model $<

out/held-out.csv: retest.sh out/model out/training.csv out/test.csv
	bash $^ $(SAVE)

out/front.svg: out/training.csv out/held-out.csv
	mcou-pareto --source rows --by rows --rank $^ | sed -E 's|out/([a-z-]+)\.csv|\1|' | \
	    mcou-plot --color rows -x false_alarm_malignant -y miss_malignant \
	    --title 'Screening: each network is one trade of misses against false alarms' \
	    --x-label 'share of benign lumps that raise an alarm' \
	    --y-label 'share of cancers that are missed' -o $@
