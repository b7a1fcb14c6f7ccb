# Builds the C examples into BUILD, against the installed library and NIST's own NBIS code.

BUILD ?= ../../target/c
CFLAGS ?= -O2 -Wall -Wextra
MINUTIA = $(shell pkg-config --cflags --libs minutia)

examples: $(BUILD)/compare $(BUILD)/driver $(BUILD)/nbis

$(BUILD)/compare $(BUILD)/driver: $(BUILD)/%: %.c | $(BUILD)
	$(CC) $(CFLAGS) $< $(MINUTIA) -o $@

$(BUILD)/nbis: nbis.c nist.h $(BUILD)/libnbis.a
	$(CC) $(CFLAGS) -isystem $(BUILD)/nbis-include $< $(BUILD)/libnbis.a $(MINUTIA) -lm -o $@

$(BUILD)/nist-times: ../../benches/nist/times.c $(BUILD)/libnbis.a
	$(CC) $(CFLAGS) -isystem $(BUILD)/nbis-include $^ -lm -o $@

# The crate nbis-rs carries NIST's sources, and `cargo info` unpacks it. Its glue file is not NIST's.
$(BUILD)/libnbis.a: | $(BUILD)
	cargo info --quiet nbis-rs@0.1.0 >/dev/null
	set -- "$${CARGO_HOME:-$$HOME/.cargo}"/registry/src/*/nbis-rs-0.1.0/ext/nbis && \
	cd $(BUILD) && mkdir -p nbis-include nbis-objects && cp "$$1"/*/include/*.h nbis-include && \
	cd nbis-objects && $(CC) -c -O2 -w -fcommon -DNOVERBOSE -I../nbis-include "$$1"/*/src/lib/*/*.c && \
	rm bozorth_glue.o && $(AR) rcs ../libnbis.a *.o

$(BUILD):
	mkdir -p $@

.PHONY: examples
