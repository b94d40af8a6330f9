package io.berth.sources;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.sources.support.Checksums;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Makes archives and source trees with the machine's own tools. */
final class Samples {
    static final Duration LIMIT = Duration.ofSeconds(90);
    static final String DROP_IN = "lib/berth/libberth_demo.so";

    private Samples() {}

    static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(LIMIT);
    }

    /** Returns {@code demo-N.tar.gz}, whose backend {@code demo} answers N. */
    static Path release(Path directory, int answer) {
        Fixture.answering(answer, directory.resolve("demo-" + answer).resolve(DROP_IN));
        return packed(directory, "demo-" + answer);
    }

    /** Returns an archive of one top directory, whose files a script writes. */
    static Path archive(Path directory, String name, String script) {
        Shell.sh(directory, "mkdir -p " + name + "/lib; cd " + name + "; " + script);
        return packed(directory, name);
    }

    static Path packed(Path directory, String name) {
        Shell.sh(directory, "tar czf '%1$s.tar.gz' '%1$s'".formatted(name));
        return directory.resolve(name + ".tar.gz");
    }

    static String download(String address, Path content) {
        try {
            return "url://" + address + "#sha256=" + Checksums.of(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a CMake tree for the backend {@code demo}, whose {@code answer.c} returns a C expression. */
    static Path project(Path tree, Object answer) throws IOException {
        Files.writeString(Files.createDirectories(tree).resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                set(CMAKE_C_COMPILER_WORKS ON)
                project(demo C)
                add_library(berth_demo answer.c)
                target_compile_definitions(berth_demo PRIVATE ${DEFINED})
                install(TARGETS berth_demo DESTINATION lib/berth)
                """);
        edit(tree, answer);
        return tree;
    }

    static Path edit(Path tree, Object answer) throws IOException {
        return Files.writeString(tree.resolve("answer.c"), "int answer(void) { return " + answer + "; }\n");
    }

    /** Returns the text of each file of a prefix, without Berth's records. */
    static Map<String, String> contents(Path prefix) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (Path path : Trees.leaves(prefix)) {
            if (!path.startsWith(".berth")) {
                contents.put(
                        path.toString(), Files.readString(prefix.resolve(path)).strip());
            }
        }
        return contents;
    }
}
