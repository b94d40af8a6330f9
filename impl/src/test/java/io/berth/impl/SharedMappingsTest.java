package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Lease;
import io.berth.api.bind.Retained;
import io.berth.api.bind.Symbol;
import io.berth.fixtures.Fixture;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that outlives a generation keeps its state, and the callbacks that it was given. */
class SharedMappingsTest {
    static final String LIFE = """
            static int starts, up;
            void setup(void) { starts++; up = 1; }
            void teardown(void) { up = 0; }
            int state(void) { return 10 * starts + up; }
            """;
    private static final String KEYS = """
            #include <pthread.h>
            static pthread_key_t key;
            static int calls;
            long labs(long function) {
                return calls++ == 0 && pthread_key_create(&key, (void (*)(void *))function) != 0 ? 0 : function;
            }
            """;
    private static final String LOOKUP = """
            #include <dlfcn.h>
            void *find(const char *name) { return dlsym(0, name); }
            long labs(long function) { return function; }
            """;

    interface Life {
        int state();
    }

    interface Addresses {
        @Symbol("labs")
        long of(@Retained IntUnaryOperator callback);
    }

    interface Caller {
        int call(long function);
    }

    @AutoClose
    private final Rig rig = new Rig("grace", "0");

    @Test
    void initAndFiniInACommonLibraryRunForItsFirstAndLastUser() throws InterruptedException {
        Fixture.compile("life.c", LIFE, rig.prefix.resolve("lib/libcommonlife.so"), "-Wl,-soname,libcommonlife.so");
        String[] linked = {"-Wl,--no-as-needed", "-L" + rig.prefix.resolve("lib"), "-lcommonlife"};
        rig.declare("x", Map.of("init", "setup", "fini", "teardown", "shared", "commonlife"));
        Life life = rig.installAnswer("x", 1, linked).bind(Life.class);

        rig.installAnswer("x", 2, linked);
        rig.retired("x", 1);
        assertThat(life.state()).as("started once, and up").isEqualTo(11);

        rig.declare("other", Map.of("shared", "commonlife"));
        Life other = rig.installAnswer("other", 3, linked).bind(Life.class);
        rig.sh("rm prefix/lib/berth/libx.so");
        rig.retired("x", 2);
        assertThat(other.state()).as("still up for a user without a fini").isEqualTo(11);

        rig.sh("rm prefix/lib/berth/libother.so");
        rig.retired("other", 1);
        assertThat(rig.installAnswer("other", 4, linked).bind(Life.class).state())
                .as("started once, and down")
                .isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"is the C library", "makes it a key's destructor", "may look up any function"})
    void retainedCallbackStaysCallableAfterItsGenerationWasUnmapped(String backend) throws InterruptedException {
        if (backend.startsWith("is")) {
            rig.declare("x", Map.of("library", "libc.so.6"));
        } else {
            Fixture.compile("x.c", backend.startsWith("makes") ? KEYS : LOOKUP, rig.dropIn("x"));
        }
        long kept;
        try (Lease lease = rig.provider("x").acquire()) {
            kept = lease.bind(Addresses.class).of(value -> 7);
        }
        rig.runtime.renew("x");
        assertThat(rig.retired("x", 1).mapped).isFalse();

        // A function pointer that has been freed is handed out again.
        Addresses later = rig.provider("x").acquire().bind(Addresses.class);
        for (int round = 0; round < 5; round++) {
            System.gc();
            for (int i = 0; i < 50; i++) {
                int result = i + 1;
                assertThat(later.of(value -> result)).isNotEqualTo(kept);
            }
        }
        Fixture.compile("call.c", "int call(int (*function)(int)) { return function(1); }", rig.dropIn("caller"));
        assertThat(rig.provider("caller").bind(Caller.class).call(kept)).isZero();
    }
}
