package io.berth.impl.differential;

import java.util.List;
import java.util.function.Supplier;

/** The real libraries, and where Berth is to run each when no key tells it. */
@SuppressWarnings("ImmutableEnumChecker")
enum Library {
    SQLITE(Origin.DEBIAN, "libsqlite3.so.0", Sqlite::new, "none"),
    ZSTD(Origin.DEBIAN, "libzstd.so.1", Zstd::new, "none"),
    EXPAT(Origin.DEBIAN, "libexpat.so.1", Expat::new, "none"),
    OPENBLAS(Origin.DEBIAN, "libopenblas.so.0", OpenBlas::new, "none"),
    FFTW(Origin.DEBIAN, "libfftw3_omp.so.3", Fftw::new, "none"),
    PCRE2(Origin.DEBIAN, "libpcre2-8.so.0", Pcre2::new, "none"),
    GMP(Origin.DEBIAN, "libgmp.so.10", Gmp::new, "none"),
    OPENSSL(Origin.DEBIAN, "libcrypto.so.3", OpenSsl::new, "process"),
    LIBXML2(Origin.DEBIAN, "libxml2.so.2", Libxml2::new, "none"),
    KRB5(Origin.DEBIAN, "libkrb5.so.3", Krb5::new, "process"),
    SASL(Origin.DEBIAN, "libsasl2.so.2", Sasl::new, "process"),
    GSTREAMER(Origin.DEBIAN, "libgstreamer-1.0.so.0", GStreamer::new, "process", "gstreamer-1.0", "gstreamer1.0"),
    PERL(Origin.DEBIAN, "libperl.so.5.??", Perl::new, "process"),
    LUA(Origin.DEBIAN, "liblua5.4.so.0", Lua::new, "process"),
    TCL(Origin.DEBIAN, "libtcl8.6.so", Tcl::new, "none"),
    OPENBLAS_OPENMP(Origin.CONDA, "libopenblas.so.0", OpenBlas::new, "process"),
    MKL(Origin.CONDA, "libmkl_rt.so.3", Mkl::new, "process"),
    CURL(Origin.CONDA, "libcurl.so.4", Curl::new, "process"),
    PYTHON(Origin.CONDA, "libpython3.12.so.1.0", Python::new, "process"),
    ICU(Origin.CONDA, "libicui18n.so.78", Icu::new, "process"),
    TBB(Origin.CONDA, "libtbb.so.12", Tbb::new, "process"),
    JEMALLOC(Origin.CONDA, "libjemalloc.so.2", Jemalloc::new, "process"),
    DUCKDB(Origin.CONDA, "libduckdb.so", DuckDb::new, "process"),
    HDF5(Origin.CONDA, "libhdf5_hl.so.320", Hdf5::new, "process"),
    GO(Origin.GO, "libworkers.so", Go::new, "process"),
    RUST(Origin.RUST, "libwords.so", Rust::new, "none");

    final Origin origin;
    final String file;
    final Supplier<Questions> questions;

    /** The value of {@link io.berth.api.dto.BackendDTO#isolation}. */
    final String isolation;

    /** The directories that the library finds from its own path, which each release must therefore bring. */
    final List<String> beside;

    Library(Origin origin, String file, Supplier<Questions> questions, String isolation, String... beside) {
        this.origin = origin;
        this.file = file;
        this.questions = questions;
        this.isolation = isolation;
        this.beside = List.of(beside);
    }
}
