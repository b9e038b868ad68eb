SHOWN = out/costs.svg out/costs.csv
NEEDS = bpso-fcnf
include ../common.mk

# What it costs to leave a tonne of salt undelivered.
SHORTAGE = 60
LIMIT = --time 10

out/network.csv: lanes.csv supplies.csv
	fcnf-generate --lanes lanes.csv --supplies supplies.csv -o $@

out/forecast.csv: out/network.csv
	bpso-fcnf $(LIMIT) -o $@ $<

out/robust.csv: out/network.csv winters.csv
	bpso-fcnf $(LIMIT) -z winters.csv --shortage $(SHORTAGE) -o $@ $<

out/costs.csv: weather.sh out/network.csv winters.csv out/forecast.csv out/robust.csv
	bash weather.sh $(SHORTAGE) $(filter-out $<,$^) $(SAVE)

out/costs.svg: out/costs.csv
	mcou-plot -x winter -y cost --color plan --title 'Road salt: two plans in three winters' \
	    --y-label 'bookings, haulage and shortage' -o $@ $<
