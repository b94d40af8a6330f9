include ../native/src/main/c/common.mk

# Empty where there is none, or if the environment says NVCC= . The bundle then carries no library.
NVCC ?= $(shell command -v nvcc)

# Code for one architecture also runs on the later ones of its major number, and the driver compiles the PTX for others.
OLDEST := 75
WANTED := sm_75 sm_80 sm_90 sm_100 sm_120
comma := ,
CODE = $(subst $() ,$(comma),$(filter $(WANTED),$(shell $(NVCC) --list-gpu-code)) compute_$(OLDEST))

DEFINES := $(INCLUDES) -DOLDEST_CAPABILITY=$(OLDEST)
# With these it needs no C++ library.
PLAIN := -fno-exceptions -fno-threadsafe-statics

all: $(if $(NVCC),$(OUT)/libberth_cuda.so)

# nvcc names its temporary files after its process, and those names would get into the library.
$(OUT)/libberth_cuda.so: $(SOURCES)
	mkdir -p $(@D) target/nvcc
	$(NVCC) -std=c++17 -O2 -Werror all-warnings -arch=compute_$(OLDEST) -code=$(CODE) --keep --keep-dir target/nvcc \
	    $(DEFINES) $(addprefix -Xcompiler=,$(WARNINGS) $(PLAIN) -Wno-unused-parameter -fPIC -fvisibility=hidden) \
	    -shared -cudart static --no-device-link -Xlinker=-s,--as-needed,--exclude-libs=ALL,-z,defs,-z,noexecstack \
	    -o $@ src/main/c/cuda.cu

# The same source for the CPU, on an imitation of the CUDA runtime. The tests run it.
target/emulated/libberth_cuda.so: $(SOURCES) $(wildcard src/test/c/*)
	mkdir -p $(@D)
	$(CXX) -std=c++17 -O1 -fsanitize=undefined -fno-sanitize-recover=all $(WARNINGS) -Wno-unused-parameter $(DEFINES) \
	    -Isrc/test/c -DMOST_GROUPS=3 $(LIBRARY) -o $@ -x c++ src/main/c/cuda.cu
