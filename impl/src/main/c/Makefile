# Builds the host program, the guard library and the JNI stub for one processor. Maven runs this in impl/.
# Every path is relative, so that the checkout's own path gets into no binary.

# ARCH is Java's os.arch, and JDK a home that has jni.h.
ARCH ?= $(subst x86_64,amd64,$(shell uname -m))
OUT := target/classes/io/berth/impl/stage/linux-$(ARCH)
STUBS := target/classes/io/berth/impl/call/link
WORK := target/c/$(ARCH)
SRC := src/main/c

STRICT := -std=gnu11 -O2 -Wall -Wextra -Werror -I$(SRC) -s
FLAGS := $(STRICT) -D_GNU_SOURCE -U_FORTIFY_SOURCE -fvisibility=hidden -include glibc.h \
	-Wl,-z,relro,-z,now,-z,noexecstack,--no-as-needed
# Before glibc 2.34, these two hold what is now in libc. Its loader must search them first.
GLIBC := -l:libdl.so.2 -l:libpthread.so.0
COMMON := $(wildcard $(SRC)/*.[ch] $(SRC)/call/*) $(SRC)/Makefile
# JNI passes every native method its environment and class. Linux's jni_md.h has the right types for Windows as well.
JNI = -Wno-unused-parameter -isystem '$(JDK)/include' -isystem '$(JDK)/include/linux' $(SRC)/jni/*.c

.DELETE_ON_ERROR:
.PHONY: all cross
ifneq ($(wildcard $(SRC)/call/$(ARCH).S),)
all: $(OUT)/host $(OUT)/guard $(STUBS)/linux-$(ARCH)/jni
else
all:
	@echo 'berth: there is no host program or JNI stub for $(ARCH), so no backend can have a process of its own'
endif

# This needs Debian's cross compilers for Windows and for the other processor, or others that have the same names.
cross: $(STUBS)/windows-amd64/jni
	$(MAKE) -f $(SRC)/Makefile ARCH=amd64 $(if $(filter amd64,$(ARCH)),,CC=x86_64-linux-gnu-gcc)
	$(MAKE) -f $(SRC)/Makefile ARCH=aarch64 $(if $(filter aarch64,$(ARCH)),,CC=aarch64-linux-gnu-gcc)

# The host needs a stub that lies beside it, and then the library, whose path Berth writes over this placeholder.
$(OUT)/host: $(wildcard $(SRC)/host/*) $(COMMON)
	mkdir -p $(OUT) $(WORK)
	$(CC) -shared -nostdlib -x c /dev/null -o $(WORK)/stub.so '-Wl,-soname,$$ORIGIN/stub.so'
	$(CC) -shared -nostdlib -x c /dev/null -o $(WORK)/library.so -Wl,-soname,$$(printf 'LIBRARY%04088d' 0)
	$(CC) $(FLAGS) -fPIE -pie -o $@ $(SRC)/host/*.c $(SRC)/call/$(ARCH).S $(SRC)/modules.c \
		-Wl,--wrap=__libc_start_main,--dynamic-list=$(SRC)/host/exports $(WORK)/stub.so $(WORK)/library.so $(GLIBC)

$(OUT)/guard: $(wildcard $(SRC)/guard/*) $(COMMON)
	mkdir -p $(OUT)
	$(CC) $(FLAGS) -fPIC -shared -Wl,-z,defs -o $@ $(SRC)/guard/*.c $(SRC)/modules.c $(GLIBC)

$(STUBS)/linux-$(ARCH)/jni: $(wildcard $(SRC)/jni/*) $(COMMON)
	mkdir -p $(@D)
	$(CC) $(FLAGS) -fPIC -shared -Wl,-z,defs,-z,nodelete -o $@ $(JNI) $(SRC)/call/$(ARCH).S $(GLIBC)

$(STUBS)/windows-amd64/jni: $(wildcard $(SRC)/jni/*) $(COMMON)
	mkdir -p $(@D) $(WORK)
	x86_64-w64-mingw32-gcc $(STRICT) -shared -Wl,--no-insert-timestamp,--disable-auto-image-base \
		-o $(WORK)/berth-jni.dll $(JNI) $(SRC)/call/windows.S
	mv $(WORK)/berth-jni.dll $@
