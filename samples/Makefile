# Runs every sample.

SAMPLES = beam cancer damper dead-band deck hyperspectral iris policies quadratic screening \
	stand-in

all clean: $(SAMPLES)

$(SAMPLES):
	$(MAKE) -C $@ $(filter clean,$(MAKECMDGOALS))

.PHONY: all clean $(SAMPLES)
