package io.berth.clients.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Version;

class NativeCodeHeaderTest {
    private static final Map<String, Object> MACHINE = Map.of(
            "osgi.native.osname",
            List.of("Linux"),
            "osgi.native.processor",
            List.of("x86-64", "amd64"),
            "osgi.native.osversion",
            new Version(6, 1, 0),
            "windowing",
            "gtk");

    @Test
    void takesEveryPathOfTheFirstClauseThatSuits() {
        String header = """
                win/a.dll;osname=Win32;processor=amd64,
                arm/liba.so;osname=Linux;processor=aarch64,
                old/liba.so;osname=Linux;osversion="[2.6,4)",
                qt/liba.so;osname=Linux;selection-filter="(windowing=qt)",
                lib/liba.so ; "lib/b, c.so" ; OSName = AIX; osname = linux; processor=AMD64; selection-filter="(windowing=gtk)",
                any/liba.so, *""";
        assertThat(NativeCodeHeader.paths(header, MACHINE)).containsExactly("lib/liba.so", "lib/b, c.so");
    }

    @Test
    void optionalClauseAndMissingHeaderGiveNothing() {
        assertThat(NativeCodeHeader.paths("a.dll;osname=Win32,*", MACHINE)).isEmpty();
        assertThat(NativeCodeHeader.paths("", MACHINE)).isEmpty();
    }
}
