# What the samples' Makefiles share. Results go to out/. Before it includes this, a sample sets:
#
#   SHOWN  the tables and plots for the page
#   NEEDS  tools that not every build has; without them the sample is left out
#   WANTS  tools that it can do without

ifeq ($(filter grouped-target,$(.FEATURES)),)
$(error the samples need GNU Make 4.3 or later)
endif

# The tools on the PATH, or else those that quickstart has built.
export PATH := $(PATH):$(abspath ../../build/cmd)

# In a locale with decimal commas, awk would read 0.75 as 0.
export LC_ALL = C

NAME := $(lastword $(subst /, ,$(CURDIR)))

missing = $(strip $(foreach tool,$1,$(if $(wildcard $(FOLDERS:=/$(tool))),,$(tool))))
space := $() $()
FOLDERS := $(subst :, ,$(subst $(space),?,$(PATH)))
LACKS := $(call missing,$(NEEDS))
FORGOES := $(call missing,$(WANTS))

# A step fails if any part of a pipe does, and then leaves no result.
SHELL = bash
.SHELLFLAGS = -e -o pipefail -c
.DELETE_ON_ERROR:

# COMMAND $(SAVE) does for any command what -o does for our tools: the file is whole or not there.
SAVE = > $@.partial && mv $@.partial $@

.DEFAULT_GOAL := all
.PHONY: all clean FORCE
.SUFFIXES:

ifeq ($(LACKS),)
all out/section.html: $(SHOWN)
NOTICE = $(if $(FORGOES),$(NAME) runs without $(FORGOES): it is not installed.)
else
NOTICE = $(NAME) is left out: $(LACKS) was not built.
endif

# A run for the page gathers the notices at its end.
all:
	$(if $(filter out/section.html,$(MAKECMDGOALS)),,$(if $(NOTICE),$(info $(NOTICE))))

out/section.html: README ../page/text.awk ../page/section.awk
	awk -v sample='$(NAME)' -v notice='$(NOTICE)' \
	    -f ../page/text.awk -f ../page/section.awk README $(if $(LACKS),,$(SHOWN)) $(SAVE)

# Every result depends on out/settings. That changes with the Makefiles, with the tools that are
# missing, and with those of the sample's variables that are set on make's command line.
is_given = $(and $(filter command,$(origin $1)),$(filter $1,$(file <Makefile)))
SETTINGS := $(strip $(addprefix no-,$(LACKS) $(FORGOES)) \
	$(foreach name,$(sort $(.VARIABLES)),$(if $(call is_given,$(name)),$(name)=$($(name)))))

.EXTRA_PREREQS = out/settings
out/settings clean FORCE: .EXTRA_PREREQS =

ifneq ($(SETTINGS),$(strip $(file <out/settings)))
out/settings: FORCE
endif
out/settings: Makefile ../common.mk
	$(if $(call missing,mcou-plot),$(error the tools of Pessimax are not on the PATH))
	@mkdir -p out && printf '%s\n' '$(subst ','\'',$(SETTINGS))' $(SAVE)

clean:
	rm -rf out
