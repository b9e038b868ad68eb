# Runs every sample.

SAMPLES = beam quadratic

all clean: $(SAMPLES)

$(SAMPLES):
	$(MAKE) -C $@ $(filter clean,$(MAKECMDGOALS))

.PHONY: all clean $(SAMPLES)
