# Runs every sample, and gathers their tables and plots in out/index.html. `make NAME` runs one.

DESIGN = beam quadratic damper policies deck stand-in
NETWORKS = salt swarms volunteers
LEARNING = iris cancer hyperspectral diabetes signs strangers screening dead-band tuning
STRUCTURE = clusters components atlas
ELSEWHERE = slurm spark

SAMPLES = $(DESIGN) $(NETWORKS) $(LEARNING) $(STRUCTURE) $(ELSEWHERE)

sections = $(1:=/out/section.html)

.PHONY: all clean FORCE $(SAMPLES)
.SUFFIXES:

notices = $(shell sed -n 's|^<p class="notice">\(.*\)</p>|\1|p' out/index.html 2>/dev/null)

all: out/index.html
	$(if $(notices),$(info $(notices)))

out/index.html: Makefile page/text.awk page/index.awk page/style.css $(call sections,$(SAMPLES))
	@mkdir -p out
	@awk -v style=page/style.css -f page/text.awk -f page/index.awk \
	    topic='Design under uncertainty' $(call sections,$(DESIGN)) \
	    topic='Networks' $(call sections,$(NETWORKS)) \
	    topic='Learning' $(call sections,$(LEARNING)) \
	    topic='Learning without labels' $(call sections,$(STRUCTURE)) \
	    topic='On a cluster' $(call sections,$(ELSEWHERE)) > $@.partial
	@mv $@.partial $@
	@echo 'The results are in $(abspath $@)'

# Only a sample's own Makefile knows whether it is up to date. Asking first keeps that case quiet.
$(call sections,$(SAMPLES)): %/out/section.html: FORCE
	@$(MAKE) -s -q -C $* all out/section.html || $(MAKE) -C $* all out/section.html

# Those that time their runs need the machine to themselves.
$(call sections,hyperspectral): | $(call sections,$(filter-out hyperspectral swarms,$(SAMPLES)))
$(call sections,swarms): | $(call sections,hyperspectral)

$(SAMPLES):
	$(MAKE) -C $@

clean:
	rm -rf out $(SAMPLES:=/out)
