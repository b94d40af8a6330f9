package io.berth.impl.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Blas;
import io.berth.fixtures.Installed;
import io.berth.fixtures.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a library comes from, which decides what its next release brings along. */
enum Origin {
    DEBIAN {
        @Override
        Path install(String file, Path scratch) throws IOException {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(Blas.systemDirectory(), file)) {
                for (Path library : found) {
                    return library;
                }
            }
            throw new AssertionError(file + " is missing: ./check --long installs it");
        }
    },
    CONDA {
        @Override
        Path install(String file, Path scratch) {
            return Installed.CONDA_LIBRARIES.prefix().resolve("lib").resolve(file);
        }

        /** Dependencies and modules are found from {@code $ORIGIN}. Hard links would touch the installed files. */
        @Override
        Path copy(Path library, Path prefix) {
            Shell.run(
                    prefix,
                    List.of("cp", "-a", "--reflink=auto", library.getParent().toString(), "."));
            return prefix.resolve("lib").resolve(library.getFileName());
        }
    },
    GO {
        @Override
        Path install(String file, Path scratch) throws IOException {
            return build("workers.go", file, scratch, """
                    CGO_ENABLED=1 CC=cc GOTOOLCHAIN=local GOPROXY=off GOCACHE="$PWD/go-cache" \\
                      "$1/go" build -buildmode=c-shared -o "$2" workers.go""");
        }
    },
    RUST {
        @Override
        Path install(String file, Path scratch) throws IOException {
            return build("words.rs", file, scratch, """
                    "$1/rustc" --edition=2021 --crate-type=cdylib -D warnings -C linker=cc -O -o "$2" words.rs""");
        }
    };

    /** Returns the first release of the library, which no test may change. */
    abstract Path install(String file, Path scratch) throws IOException;

    /** Copies the library into an empty prefix, and returns the copy. */
    Path copy(Path library, Path prefix) throws IOException {
        Path directory = Files.createDirectories(
                prefix.resolve("lib").resolve(Blas.systemDirectory().getFileName()));
        return Files.copy(library, directory.resolve(library.getFileName()));
    }

    /** Writes one of this package's resources into a directory. */
    static void extract(String resource, Path directory) throws IOException {
        try (InputStream in = Origin.class.getResourceAsStream(resource)) {
            assertThat(in != null).as("%s exists", resource).isTrue();
            Files.copy(in, directory.resolve(resource));
        }
    }

    /** Runs a script that is given the compilers' directory and the file to make. */
    private static Path build(String source, String file, Path scratch, String script) throws IOException {
        extract(source, scratch);
        Path library = Files.createDirectories(scratch.resolve("built/lib")).resolve(file);
        Path compilers = Installed.COMPILERS.prefix().resolve("bin");
        Shell.run(scratch, List.of("sh", "-ec", script, "sh", compilers.toString(), library.toString()));
        return library;
    }
}
