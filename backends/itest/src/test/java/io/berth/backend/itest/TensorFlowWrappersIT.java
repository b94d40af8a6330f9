package io.berth.backend.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.op.Catalogue;
import io.berth.api.op.OpSpec;
import io.berth.api.op.Ops;
import io.berth.api.op.Tensor;
import io.berth.catalogue.CatalogueJson;
import io.berth.embedded.Berth;
import io.berth.fixtures.CustomOp;
import io.berth.fixtures.Installed;
import io.berth.fixtures.Shell;
import io.berth.generator.Generator;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wrappers for every op of the live TensorFlow 2.18, generated and compiled once. */
@Tag("long")
class TensorFlowWrappersIT {
    private static final Path ROOT = Path.of(System.getProperty("berth.root"));
    private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");
    private static final String HARD_OPS = """
            HashTable MutableDenseHashTable MutableHashTable MutableHashTableOfTensors QueueDequeue QueueDequeueMany
            QueueDequeueUpTo Stack TensorArray Assert BarrierTakeMany Print QueueEnqueue QueueEnqueueMany
            ConditionalAccumulator SparseConditionalAccumulator DecodeCSV ParseExample ParseSingleSequenceExample Save
            SaveSlices SymbolicGradient _ArrayToList _ListToArray Skipgram""";

    private static Site site;
    private static Berth berth;
    private static BackendProvider tensorflow;
    private static Path classes;
    private static String classPath;
    private static URLClassLoader generated;

    @BeforeAll
    static void generateAndCompile(@TempDir Path directory) throws Exception {
        site = new Site(directory);
        berth = site.berth("tensorflow")
                .prefix(Installed.TENSORFLOW_2_18.prefix())
                .start();
        tensorflow = berth.backend("tensorflow");
        classes = Files.createDirectories(directory.resolve("classes"));
        classPath = classes + File.pathSeparator + System.getProperty("java.class.path");

        compileWithTheApiAlone(generate(tensorflow.catalogue(), "tf"));
        Path calls = ROOT.resolve("backends/itest/src/test/resources/wrappers/TensorFlowCalls.java");
        javac("-encoding", "UTF-8", "-cp", classPath, calls.toString());
        generated = new URLClassLoader(new URL[] {classes.toUri().toURL()});
    }

    @AfterAll
    static void stop() throws IOException {
        berth.close();
        generated.close();
    }

    @Test
    void everyOpHasAMethod() throws Exception {
        Class<?> wrappers = generated.loadClass("tf.TensorflowOps");
        List<String> methods = Stream.of(wrappers.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .map(Method::getName)
                .filter(name -> !Set.of("tensors", "unavailableOps").contains(name))
                .distinct()
                .toList();

        assertThat(methods).hasSize(1788);
        assertThat(methods.stream().map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("_$", "")))
                .contains(HARD_OPS.toLowerCase(Locale.ROOT).split("\\s+"));
        Object made = wrappers.getConstructor(Ops.class).newInstance(tensorflow);
        assertThat(wrappers.getMethod("unavailableOps").invoke(made)).isEqualTo(List.of());
    }

    @Test
    void opsGiveTheValuesThatTheirDefinitionsDo(@TempDir Path work) throws Exception {
        Set<?> ran = (Set<?>) generated
                .loadClass("TensorFlowCalls")
                .getMethod("run", BackendProvider.class, Path.class)
                .invoke(null, tensorflow, work);

        assertThat(ran.stream().map(String::valueOf))
                .hasSizeGreaterThanOrEqualTo(60)
                .contains("DecodeCSV", "ParseExample", "Save", "Restore", "HashTableV2", "FIFOQueueV2");
    }

    @Test
    void sameWrappersWorkOnTheNextVersionWhichLacksSomeOps(@TempDir Path work) {
        List<String> command = new ArrayList<>(Site.java());
        command.addAll(List.of(
                "-cp",
                classPath,
                "TensorFlowCalls",
                jar("backends/tensorflow", "berth-backend-tensorflow"),
                Installed.TENSORFLOW_2_19.prefix().toString(),
                work.toString()));

        String output = Shell.run(work, command);

        assertThat(output.lines().filter(line -> line.startsWith("unavailable ")))
                .hasSize(10);
    }

    @Test
    void savedCatalogueGivesTheSameSourcesAsTheLiveLibrary() throws IOException {
        Path saved =
                Files.writeString(site.directory().resolve("tf.json"), CatalogueJson.write(tensorflow.catalogue()));

        assertThat(generate(CatalogueJson.read(saved), "tf").summary()).endsWith("up to date");
    }

    @Test
    void customOpThatIsDroppedInRunsThroughItsOwnWrapper() throws Exception {
        CustomOp.scaling("Triple", 3, site.dropIn("triple"));
        BackendProvider library = berth.runtime().await("triple", Site.PATIENCE);
        assertThat(library.catalogue().ops()).extracting(OpSpec::name).containsExactly("Triple");

        compileWithTheApiAlone(generate(library.catalogue(), "custom"));

        Object wrappers = generated
                .loadClass("custom.TripleOps")
                .getConstructor(Ops.class)
                .newInstance(library);
        Object options =
                generated.loadClass("custom.TripleOptions").getConstructor().newInstance();
        options.getClass().getMethod("offset", double.class).invoke(options, 0.5);
        Method triple = wrappers.getClass().getMethod("triple", Tensor.class, options.getClass());
        try (Tensor x = library.tensors().of(new float[] {1, -2});
                Tensor y = (Tensor) triple.invoke(wrappers, x, options)) {
            assertThat(y.toFloats()).containsExactly(3.5f, -5.5f);
        }
    }

    private static Generator.Result generate(Catalogue catalogue, String packageName) {
        Generator.Options options = new Generator.Options(packageName, null, List.of(), List.of());
        return Generator.generate(catalogue, options, site.directory().resolve("src"));
    }

    private static void compileWithTheApiAlone(Generator.Result result) throws IOException {
        Path list = Files.write(
                site.directory().resolve("sources"),
                result.files().stream().map(file -> "'" + file + "'").toList());
        javac("-Xlint:all", "-Xdoclint:all/package", "-Werror", "-cp", jar("api", "berth-api"), "@" + list);
    }

    private static void javac(String... arguments) {
        List<String> command = new ArrayList<>(List.of(JDK.resolve("javac").toString(), "-d", classes.toString()));
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none"));
        command.addAll(List.of(arguments));
        Shell.run(site.directory(), command);
    }

    private static String jar(String module, String artifact) {
        return ROOT.resolve(module + "/target/" + artifact + "-" + System.getProperty("berth.version") + ".jar")
                .toString();
    }
}
