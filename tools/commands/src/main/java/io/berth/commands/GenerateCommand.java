package io.berth.commands;

import io.berth.api.op.Catalogue;
import io.berth.catalogue.CatalogueJson;
import io.berth.generator.Generator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes wrappers from the catalogue of a backend, or from a saved one. */
@Command(name = "generate", description = "Write typed Java wrappers for a backend's ops.")
final class GenerateCommand extends BerthCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = BACKEND, description = "The backend.")
    @Nullable
    String name;

    @Option(
            names = "--catalogue",
            paramLabel = "FILE",
            description = "What describe --json printed, in place of a backend.")
    @Nullable
    Path file;

    @Option(names = "--package", required = true, paramLabel = "P", description = "Their Java package.")
    String javaPackage = "";

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The source directory.")
    Path directory = Path.of("");

    @Option(names = "--class", paramLabel = "C", description = "Their class's name.")
    @Nullable
    String javaClass;

    @Option(names = "--include", paramLabel = "GLOB", description = "Only ops that match. Repeatable.")
    List<String> includes = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "GLOB", description = "No ops that match. Repeatable.")
    List<String> excludes = new ArrayList<>();

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        Generator.Options options = new Generator.Options(javaPackage, javaClass, includes, excludes);
        String summary =
                Generator.generate(catalogue(invocation), options, directory).summary();
        invocation.streams().out().println(Printable.text(summary));
        return ExitCode.OK;
    }

    private Catalogue catalogue(Invocation invocation) throws IOException, InterruptedException {
        if (name != null && file == null) {
            return invocation.runtimeToUse(name).provider(name).catalogue();
        }
        if (name == null && file != null) {
            return CatalogueJson.read(file);
        }
        throw new IllegalArgumentException("generate takes either a backend's NAME or --catalogue FILE");
    }
}
