# For GNU make.
DSLGEN = dslgen
PLATFORM = native
CFLAGS = -O2
kernels = build/rugged build/highest

flags := $(shell $(DSLGEN) list link-flags $(PLATFORM))

build/survey: build/main.o $(kernels:=.o)
	$(CC) $(CFLAGS) $^ $(flags) -o $@

build/main.o: main.c $(kernels:=.h)
	$(CC) $(CFLAGS) -Ibuild -c $< -o $@

$(kernels:=.o): %.o: %.c
	$(CC) $(CFLAGS) $(filter-out -l%,$(flags)) -c $< -o $@

# dslgen leaves an unchanged file alone, so a stamp records when it last ran.
$(kernels:=.stamp): build/%.stamp: %.ins
	@mkdir -p $(@D)
	$(DSLGEN) $< $(PLATFORM) -o build/$*.c -MD -MP -MT $@
	@touch $@

# The empty recipes make make look at the files' times again.
$(kernels:=.c): %.c: %.stamp ;
$(kernels:=.h): %.h: %.stamp ;

# A stamp does not count if one of its files has been removed.
generated = $(kernels:=.c) $(kernels:=.h)
missing = $(filter-out $(wildcard $(generated)),$(generated))
.PHONY: clean $(addsuffix .stamp,$(basename $(missing)))

clean:
	rm -rf build

-include $(kernels:=.c.d)
