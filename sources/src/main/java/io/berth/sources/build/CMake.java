package io.berth.sources.build;

import io.berth.sources.support.Limits;
import io.berth.sources.support.Problem;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Configures, builds and installs one tree with the {@code cmake} on the path. */
public final class CMake {
    private static final String PROJECT_FILE = "CMakeLists.txt";
    private static final int TAIL_BYTES = 1 << 20;
    private static final int SHOWN_LINES = 40;

    /** This only chooses which lines to show. The exit status decides whether the build failed. */
    private static final Pattern ERROR =
            Pattern.compile("\\berror( [A-Z]+\\d+)?:|^CMake Error|undefined reference|: cannot find ");

    private final Path tree;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final Path prefix;
    private final Path work;
    private final Limits limits;

    /**
     * @param prefix where the result will lie, which nothing here writes to
     * @param work an empty directory for the result and the log
     */
    public CMake(Path tree, Map<String, String> given, Path prefix, Path work, Limits limits) {
        this.tree = tree;
        this.prefix = prefix;
        this.work = work;
        this.limits = limits;
        variables.put("CMAKE_BUILD_TYPE", "Release");
        variables.put("BUILD_SHARED_LIBS", "ON");
        variables.put("CMAKE_INSTALL_LIBDIR:PATH", "lib");
        variables.put("CMAKE_INSTALL_RPATH", "$ORIGIN;$ORIGIN/..");
        variables.put("CMAKE_INSTALL_RPATH_USE_LINK_PATH", "ON");
        variables.putAll(given);
    }

    public static boolean isProject(Path directory) {
        return Files.isRegularFile(directory.resolve(PROJECT_FILE));
    }

    /** Returns the directory that holds what belongs in the prefix. */
    public Path build(BuildDirectory directory) throws IOException, InterruptedException {
        String build = directory.path().toString();
        List<String> configure = new ArrayList<>(List.of("-S", tree.toString(), "-B", build, "--no-warn-unused-cli"));
        variables.forEach((name, value) -> configure.add("-D" + name + "=" + value));
        configure.add("-DCMAKE_INSTALL_PREFIX=" + prefix);
        // A failure here leaves no record, so the next build does not reuse what CMake cached before the fault was
        // fixed.
        require(exec(configure, false), "configure");
        String type = variables.getOrDefault("CMAKE_BUILD_TYPE", "");
        GeneratedFiles generated = new GeneratedFiles(directory.path());
        List<String> compile = new ArrayList<>(List.of("--build", build, "--config", type));
        if (generated.areForNinja()) {
            // Ninja would delete the compilers' lists of headers.
            compile.addAll(List.of("--", "-d", "keepdepfile"));
        }
        // An external project installs during the build. The build has to find those files where it put them, unless
        // they are meant for the prefix, which only the atomic change may write to.
        int status = exec(compile, generated.haveProjectThatInstallsInto(prefix));
        if (status < 128) {
            directory.ended(status == 0, prefix);
        }
        require(status, "build");
        require(exec(List.of("--install", build, "--config", type), true), "install");
        return installed();
    }

    private Path installed() throws IOException {
        Path staged = prefix.getNameCount() == 0
                ? destination()
                : destination().resolve(prefix.subpath(0, prefix.getNameCount()));
        List<Path> files = Trees.leaves(destination());
        if (files.isEmpty()) {
            throw new Problem(
                    "builds, but installs nothing",
                    "add install(TARGETS name DESTINATION lib/berth) to its " + PROJECT_FILE);
        }
        for (Path file : files) {
            if (!destination().resolve(file).startsWith(staged)) {
                throw new Problem(
                        "installs /" + file + ", outside its prefix", "give install() a relative DESTINATION");
            }
        }
        return staged;
    }

    private Path destination() {
        return work.resolve("installed");
    }

    private Path log() {
        return work.resolve("cmake.log");
    }

    /** @param staged whether what is installed goes below {@link #destination} */
    private int exec(List<String> arguments, boolean staged) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("cmake"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log().toFile());
        Map<String, String> environment = builder.environment();
        // It may hold another source's password.
        environment.remove("BERTH_SOURCE");
        environment.remove("DESTDIR");
        if (staged) {
            environment.put("DESTDIR", destination().toString());
        }
        environment.putIfAbsent(
                "CMAKE_BUILD_PARALLEL_LEVEL",
                String.valueOf(Runtime.getRuntime().availableProcessors()));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new Problem(
                    "is a source tree, and cmake could not be started: " + Problem.causeOf(e),
                    "put CMake 3.15 or later and a compiler on the PATH");
        }
        try {
            process.getOutputStream().close();
            if (!process.waitFor(limits.step().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Problem(
                        "is not built after " + limits.step().toMinutes() + " minutes",
                        "build it yourself, and name its prefix with install_prefix://");
            }
            return process.exitValue();
        } finally {
            List<ProcessHandle> compilers = process.descendants().toList();
            process.destroyForcibly();
            compilers.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void require(int status, String step) throws IOException {
        if (status == 0) {
            return;
        }
        List<String> lines;
        try (InputStream in = Files.newInputStream(log())) {
            in.skipNBytes(Math.max(0, Files.size(log()) - TAIL_BYTES));
            lines = new String(in.readNBytes(TAIL_BYTES), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
        }
        OptionalInt error = IntStream.range(0, lines.size())
                .filter(index -> ERROR.matcher(lines.get(index)).find())
                .findFirst();
        int from = Math.max(0, error.isPresent() ? error.getAsInt() - 1 : lines.size() - SHOWN_LINES);
        throw new Problem(
                "does not " + step + ": "
                        + (error.isPresent() ? summary(lines, error.getAsInt()) : "cmake exited with " + status),
                "fix the source tree",
                lines.stream().skip(from).limit(SHOWN_LINES).collect(Collectors.joining("\n")));
    }

    /** CMake names the place on one line, and the cause on the next. */
    private static String summary(List<String> lines, int error) {
        String first = lines.get(error).strip();
        return first.endsWith(":") && error + 1 < lines.size()
                ? first + " " + lines.get(error + 1).strip()
                : first;
    }
}
