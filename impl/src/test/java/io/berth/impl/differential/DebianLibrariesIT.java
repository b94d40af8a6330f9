package io.berth.impl.differential;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Debian's libraries answer through Berth as they do in a C program, before and after upgrades under load. */
class DebianLibrariesIT {
    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "ZSTD", "EXPAT", "OPENBLAS", "FFTW", "OPENSSL"})
    void commonLibraryAnswersAsInC(Library library) throws Exception {
        Comparison.run(library);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"PCRE2", "GMP", "LIBXML2", "KRB5", "SASL", "GSTREAMER", "PERL", "LUA", "TCL"})
    void otherLibraryAnswersAsInC(Library library) throws Exception {
        Comparison.run(library);
    }
}
