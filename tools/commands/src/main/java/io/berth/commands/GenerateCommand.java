package io.berth.commands;

import io.berth.api.op.Catalogue;
import io.berth.catalogue.CatalogueJson;
import io.berth.generator.Generator;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code generate} command. */
public final class GenerateCommand {
    private final Generator.Options options;
    private final Path directory;

    /**
     * Takes a command line.
     *
     * @throws IllegalArgumentException if the package or the class is no Java name
     */
    public GenerateCommand(
            String javaPackage,
            @Nullable String javaClass,
            List<String> includes,
            List<String> excludes,
            Path directory) {
        this.options = new Generator.Options(javaPackage, javaClass, includes, excludes);
        this.directory = directory;
    }

    /** Returns the saved catalogue that a command line names, or null if it names a backend. */
    public static @Nullable Catalogue saved(@Nullable String backend, @Nullable Path file) {
        if ((backend == null) == (file == null)) {
            throw new IllegalArgumentException("generate takes either a backend's NAME or --catalogue FILE");
        }
        return file == null ? null : CatalogueJson.read(file);
    }

    /** Writes the wrappers, and prints what came of it. */
    public void run(Catalogue catalogue, PrintStream out) {
        out.println(
                Printable.text(Generator.generate(catalogue, options, directory).summary()));
    }
}
