include ../native/src/main/c/common.mk

BASELINE := $(OUT)/libberth_cpu.so
AVX2 := $(OUT)/glibc-hwcaps/x86-64-v3/libberth_cpu.so

all: $(BASELINE) $(if $(filter amd64,$(ARCH)),$(AVX2))

$(AVX2): PROCESSOR := -mavx2 -mfma

$(BASELINE) $(AVX2): $(SOURCES)
	mkdir -p $(@D)
	$(CC) -std=c11 -O3 -ffp-contract=fast $(PROCESSOR) $(WARNINGS) $(INCLUDES) $(LIBRARY) -o $@ src/main/c/cpu.c -lm
