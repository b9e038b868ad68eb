# Runs every sample.

SAMPLES = beam damper deck policies quadratic

all clean: $(SAMPLES)

$(SAMPLES):
	$(MAKE) -C $@ $(filter clean,$(MAKECMDGOALS))

.PHONY: all clean $(SAMPLES)
