package io.berth.bench.whole;

import io.berth.api.op.Catalogue;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.embedded.Berth;
import io.berth.generator.Generator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;

/** Generates wrappers for all of TensorFlow's ops, and compiles them with every warning an error. */
public final class Wrappers implements Scenario {
    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = Site.empty();
        unpackTensorFlow(site.prefix().resolve("lib"));
        Catalogue catalogue;
        try (Berth berth = site.builder().start()) {
            catalogue = berth.backend("tensorflow").catalogue();
        }

        long start = System.nanoTime();
        Generator.Result result = Generator.generate(
                catalogue,
                new Generator.Options("bench.tf", null, List.of(), List.of()),
                site.root().resolve("sources"));
        long generated = System.nanoTime();
        List<String> javac = new ArrayList<>(
                List.of("-Xlint:all,-classfile,-path", "-Xdoclint:all/protected", "-Werror", "-proc:none"));
        javac.addAll(List.of("-d", site.root().resolve("classes").toString()));
        result.files().forEach(file -> javac.add(file.toString()));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)) != 0) {
            throw new IllegalStateException("the wrappers do not compile");
        }
        figures.put("ops", (double) result.ops());
        figures.put("generate", (double) (generated - start));
        figures.put("compile", (double) (System.nanoTime() - generated));
    }

    private static void unpackTensorFlow(Path into) throws IOException {
        try (ZipFile jar =
                new ZipFile(Site.jar("tensorflow-core-native-linux-x86_64").toFile())) {
            for (ZipEntry entry : jar.stream()
                    .filter(each -> each.getName().contains("/libtensorflow"))
                    .toList()) {
                Files.copy(
                        jar.getInputStream(entry),
                        into.resolve(Path.of(entry.getName()).getFileName()));
            }
        }
    }
}
