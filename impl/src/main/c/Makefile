# Builds the host program and the guard library for one processor. Maven runs this in impl/.
# Every path is relative, so that the checkout's own path gets into no binary.

# ARCH is Java's os.arch.
ARCH ?= $(subst x86_64,amd64,$(shell uname -m))
OUT := target/classes/io/berth/impl/stage/linux-$(ARCH)
WORK := target/c/$(ARCH)
SRC := src/main/c

FLAGS := -std=gnu11 -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -U_FORTIFY_SOURCE -fvisibility=hidden -I$(SRC) \
	-include glibc.h -s -Wl,-z,relro,-z,now,-z,noexecstack,--no-as-needed
# Before glibc 2.34, these two hold what is now in libc. Its loader must search them first.
GLIBC := -l:libdl.so.2 -l:libpthread.so.0
COMMON := $(wildcard $(SRC)/*.[ch]) $(SRC)/Makefile

.DELETE_ON_ERROR:
.PHONY: all both
ifneq ($(wildcard $(SRC)/host/$(ARCH).S),)
all: $(OUT)/host $(OUT)/guard
else
all:
	@echo 'berth: there is no host program for $(ARCH), so no backend can have a process of its own'
endif

# This needs Debian's cross compiler for the other processor, or another that has the same name.
both:
	$(MAKE) -f $(SRC)/Makefile ARCH=amd64 $(if $(filter amd64,$(ARCH)),,CC=x86_64-linux-gnu-gcc)
	$(MAKE) -f $(SRC)/Makefile ARCH=aarch64 $(if $(filter aarch64,$(ARCH)),,CC=aarch64-linux-gnu-gcc)

# The host needs a stub that lies beside it, and then the library, whose path Berth writes over this placeholder.
$(OUT)/host: $(wildcard $(SRC)/host/*) $(COMMON)
	mkdir -p $(OUT) $(WORK)
	$(CC) -shared -nostdlib -x c /dev/null -o $(WORK)/stub.so '-Wl,-soname,$$ORIGIN/stub.so'
	$(CC) -shared -nostdlib -x c /dev/null -o $(WORK)/library.so -Wl,-soname,$$(printf 'LIBRARY%04088d' 0)
	$(CC) $(FLAGS) -fPIE -pie -o $@ $(SRC)/host/*.c $(SRC)/host/$(ARCH).S $(SRC)/modules.c \
		-Wl,--wrap=__libc_start_main,--dynamic-list=$(SRC)/host/exports $(WORK)/stub.so $(WORK)/library.so $(GLIBC)

$(OUT)/guard: $(wildcard $(SRC)/guard/*) $(COMMON)
	mkdir -p $(OUT)
	$(CC) $(FLAGS) -fPIC -shared -Wl,-z,defs -o $@ $(SRC)/guard/*.c $(SRC)/modules.c $(GLIBC)
