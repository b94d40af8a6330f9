package io.berth.impl.differential;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The libraries of conda-forge, and those that its compilers build, answer through Berth as they do in a C program. */
@Tag("long")
class CondaLibrariesIT {
    @ParameterizedTest
    @EnumSource(names = {"CURL", "PYTHON", "ICU", "TBB", "JEMALLOC", "DUCKDB", "HDF5", "GO", "RUST"})
    void libraryAnswersAsInC(Library library) throws Exception {
        Comparison.run(library);
    }

    @Test
    void twoLibrariesOnOpenMpAnswerSideBySide() throws Exception {
        Comparison.run(Library.OPENBLAS_OPENMP, Library.MKL);
    }
}
