package io.berth.impl.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lincheck finds no bad interleaving of the gate, and with the same effort finds one in each copy that lacks a step. */
class GateModelIT {
    private static final int INTERLEAVINGS = 2000;
    private static final String PACKAGE = "io/berth/impl/support/";
    private static final Path GATE = Path.of("src/main/java", PACKAGE, "Gate.java");
    private static final Path RACE = Path.of("src/test/java", PACKAGE, "GateRace.java");

    @TempDir
    Path directory;

    @Test
    void gateKeepsItsPromises() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, new GateRace());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Unchecked; lane.replace(seen, seen + 1); lane.add(1) != 0; drained with a caller inside
            Uncounted; add(Seats.COUNT);             add(0);           a gate that
            Unclosed;  closeAll(all);                add(0);           never drained
            Unseen;    || !isOpen();                 || false;         never drained
            """)
    void brokenGateIsCaught(String prefix, String step, String instead, String symptom) throws Exception {
        assertThat(GATE).content().containsOnlyOnce(step);
        load(GATE, prefix, step, instead);
        Runnable race =
                (Runnable) load(RACE, prefix, step, instead).getConstructor().newInstance();

        assertThatThrownBy(() -> Lincheck.runConcurrentTest(INTERLEAVINGS, race))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(symptom);
    }

    /**
     * Loads a changed copy of a class under another name. Lincheck finds classes in this class loader only. The copy
     * does without the padded subclass.
     */
    private Class<?> load(Path source, String prefix, String step, String instead) throws Exception {
        String name = prefix + source.getFileName().toString().replace(".java", "");
        Path copy = Files.writeString(
                directory.resolve(name + ".java"),
                Files.readString(source)
                        .replace(step, instead)
                        .replace("sealed ", "")
                        .replace("new Lane()", "new Gate()")
                        .replaceAll("\\bGate", prefix + "Gate"));
        String classPath = String.join(File.pathSeparator, directory.toString(), System.getProperty("java.class.path"));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                "-d",
                                directory.toString(),
                                copy.toString()))
                .isZero();
        return MethodHandles.lookup().defineClass(Files.readAllBytes(directory.resolve(PACKAGE + name + ".class")));
    }
}
