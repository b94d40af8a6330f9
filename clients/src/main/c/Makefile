# Builds the JNI stub for one processor. Maven runs this in clients/.

# ARCH is Java's os.arch, and JDK is its java.home.
ARCH ?= $(subst x86_64,amd64,$(shell uname -m))
OUT := target/classes/io/berth/clients/jni/linux-$(ARCH)
SRC := src/main/c
GLIBC_H := ../impl/src/main/c/glibc.h

FLAGS := -std=gnu11 -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -U_FORTIFY_SOURCE -fvisibility=hidden -fPIC -shared \
	-ftls-model=initial-exec -isystem '$(JDK)/include' -isystem '$(JDK)/include/linux' -include $(GLIBC_H) \
	-s -Wl,-z,relro,-z,now,-z,noexecstack,-z,defs,--no-as-needed

.DELETE_ON_ERROR:
.PHONY: all cross
ifneq ($(wildcard $(SRC)/$(ARCH).S),)
all: $(OUT)/stub
else
all:
	@echo 'berth: there is no JNI stub for $(ARCH), so only JNA clients can be served'
endif

cross:
	$(MAKE) -f $(SRC)/Makefile ARCH=amd64 $(if $(filter amd64,$(ARCH)),,CC=x86_64-linux-gnu-gcc)
	$(MAKE) -f $(SRC)/Makefile ARCH=aarch64 $(if $(filter aarch64,$(ARCH)),,CC=aarch64-linux-gnu-gcc)

# Before glibc 2.34, libdl and libpthread hold what is now in libc.
$(OUT)/stub: $(wildcard $(SRC)/*) $(GLIBC_H)
	mkdir -p $(OUT)
	$(CC) $(FLAGS) -o $@ $(SRC)/*.c $(SRC)/$(ARCH).S -l:libdl.so.2 -l:libpthread.so.0
