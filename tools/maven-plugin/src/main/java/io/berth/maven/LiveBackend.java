package io.berth.maven;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.berth.api.BackendException;
import io.berth.api.op.Catalogue;
import io.berth.catalogue.CatalogueJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Reads a catalogue through Berth's command line. Maven's own process loads no library: some can be loaded only once,
 * and any may crash.
 *
 * @param options for the runtime
 * @param directory where the child runs
 * @param work where what it prints is kept
 */
record LiveBackend(Path jar, List<String> options, Path directory, Path work, Duration limit) {
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            // Felix uses Unsafe, which Java 24 and later warn of unless told. Older ones do not know the option.
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--sun-misc-unsafe-memory-access=allow",
            "-Duser.home=" + System.getProperty("user.home"));

    /** Has the JSON written to a file of its own, where nothing that the JVM or a library prints can reach it. */
    private static final String RESULT_FILE = "-Dio.berth.cli.result=";

    /** Returns nothing if the backend is optional and absent. */
    Optional<Catalogue> read(String name, boolean optional) throws IOException, InterruptedException {
        int status = run("describe", List.of("--", name));
        if (status == 0) {
            String json = text(out("describe"));
            return Optional.of(CatalogueJson.read(json, out("describe").toString()));
        }
        if (optional && isAbsent(name)) {
            return Optional.empty();
        }
        throw new BackendException("cannot read the backend " + name + " (exit status " + status + "):\n"
                + text(log("describe")).strip()
                + (optional ? "" : "\nName its prefix in <prefixes>, use a saved <catalogue>, or make it <optional>."));
    }

    private boolean isAbsent(String name) throws IOException, InterruptedException {
        return run("list", List.of()) == 0
                && JsonParser.parseString(text(out("list"))).getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .filter(backend -> backend.get("name").getAsString().equals(name))
                        .allMatch(backend -> backend.get("state").getAsString().equals("unavailable"));
    }

    private int run(String command, List<String> arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(JVM_OPTIONS);
        line.add(RESULT_FILE + out(command).toAbsolutePath());
        line.addAll(List.of("-jar", jar.toString(), command, "--json"));
        line.addAll(options);
        line.addAll(arguments);
        Files.deleteIfExists(out(command));
        Process child = new ProcessBuilder(line)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(command).toFile())
                .start();
        try {
            child.getOutputStream().close();
            if (!child.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
                throw new BackendException("'berth " + command + "' has not ended after " + limit.toSeconds()
                        + " s; see " + log(command) + ", or raise <timeout>");
            }
            return child.exitValue();
        } finally {
            if (child.isAlive()) {
                child.descendants().forEach(ProcessHandle::destroyForcibly);
                child.destroyForcibly();
            }
        }
    }

    private Path out(String command) {
        return work.resolve(command + ".json");
    }

    private Path log(String command) {
        return work.resolve(command + ".log");
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
