# What the samples' Makefiles share. Results go to out/.

# The tools on the PATH, or else those that quickstart has built.
export PATH := $(PATH):$(abspath ../../build/cmd)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

out:
	mkdir -p $@

clean:
	rm -rf out
