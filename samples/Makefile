# Runs every sample.

SAMPLES = beam cancer damper deck hyperspectral iris policies quadratic salt swarms

all clean: $(SAMPLES)

$(SAMPLES):
	$(MAKE) -C $@ $(filter clean,$(MAKECMDGOALS))

.PHONY: all clean $(SAMPLES)
