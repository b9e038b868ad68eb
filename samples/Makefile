# Runs every sample.

SAMPLES = atlas beam cancer clusters components damper dead-band deck diabetes \
	hyperspectral iris policies quadratic salt screening signs slurm spark stand-in strangers \
	swarms tuning

all clean: $(SAMPLES)

$(SAMPLES):
	$(MAKE) -C $@ $(filter clean,$(MAKECMDGOALS))

.PHONY: all clean $(SAMPLES)
