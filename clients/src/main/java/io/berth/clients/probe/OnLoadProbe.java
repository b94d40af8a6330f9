package io.berth.clients.probe;

import io.berth.api.client.PrivateCopy;
import io.berth.clients.jni.Stub;
import io.berth.clients.weave.LoadCalls;
import io.berth.clients.weave.NativeMethod;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Tries a copy's {@code JNI_OnLoad} in a child JVM.
 *
 * <p>The child has the client's own classes, but not what it imports. So a failure counts only if every class that the library
 * missed there is one that the client cannot see either.
 *
 * @param classFiles the resources that are the client's own classes
 * @param directory an empty one, which the caller deletes
 */
public record OnLoadProbe(ClassLoader client, List<String> classFiles, Path directory) {
    private static final int LIMIT_SECONDS = 60;
    private static final int WARNS_OF_JNI = 24;
    private static final int KILLED = 128 + 9;
    private static final int SIGNALLED = 128;
    private static final List<String> PROGRAM = List.of(
            "/io/berth/clients/probe/ProbeMain.class",
            "/io/berth/clients/jni/Stub.class",
            "/io/berth/clients/jni/Stub$Listener.class",
            "/io/berth/clients/jni/Anchor.class");

    public Verdict run(PrivateCopy copy) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command(copy))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // These would load the container's agents, or open its debug port, in the child.
        List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS").forEach(builder.environment()::remove);
        Process child = builder.start();
        try {
            boolean ended = child.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
            Path file = directory.resolve(ProbeMain.REPORT);
            List<String> report = Files.exists(file) ? Files.readAllLines(file, StandardCharsets.UTF_8) : List.of();
            return judge(report, ended ? Optional.of(child.exitValue()) : Optional.empty());
        } finally {
            child.descendants().forEach(ProcessHandle::destroyForcibly);
            child.destroyForcibly().waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
        }
    }

    private Verdict judge(List<String> report, Optional<Integer> status) {
        Optional<Integer> result =
                details(report, ProbeMain.RETURNED).stream().findFirst().map(Integer::valueOf);
        List<String> missed = details(report, ProbeMain.MISSES);
        if (details(report, ProbeMain.CALLING).isEmpty() || missed.stream().anyMatch(this::isVisible)) {
            return new Verdict.Unknown();
        }
        if (result.filter(Stub::isVersion).isPresent()) {
            return new Verdict.Passed(details(report, ProbeMain.REGISTERS).stream()
                    .map(line -> line.split(" ", 3))
                    .map(parts -> new NativeMethod(parts[0], parts[1], parts[2]))
                    .collect(Collectors.toUnmodifiableSet()));
        }
        Optional<String> thrown = details(report, ProbeMain.THREW).stream().findFirst();
        if (thrown.isPresent()) {
            // Anything else may come of Java code that misses its framework.
            return !missed.isEmpty() || thrown.get().matches("java\\.lang\\.NoSuch(Method|Field)Error.*")
                    ? new Verdict.Failed("threw " + thrown.get() + " in JNI_OnLoad")
                    : new Verdict.Unknown();
        } else if (result.isPresent()) {
            return new Verdict.Failed("returned " + result.get() + " from JNI_OnLoad, which means failure");
        } else if (status.isEmpty()) {
            return new Verdict.Failed("hung in JNI_OnLoad: no answer within " + LIMIT_SECONDS + " s");
        } else if (status.get() == KILLED) {
            return new Verdict.Unknown();
        }
        // The JVM turns a fault into status 1 and a report, where the library's own exit leaves none.
        boolean crashed = status.get() > SIGNALLED || Files.exists(crashLog());
        return new Verdict.Failed((crashed ? "crashed" : "called exit(" + status.get() + ")") + " in JNI_OnLoad");
    }

    private boolean isVisible(String className) {
        return client.getResource(className.replaceFirst("^\\[+L(.*);$", "$1") + ".class") != null;
    }

    private static List<String> details(List<String> report, String step) {
        return report.stream()
                .filter(line -> line.startsWith(step + " "))
                .map(line -> line.substring(step.length() + 1))
                .toList();
    }

    private Path crashLog() {
        return directory.resolve("crash.log");
    }

    private List<String> command(PrivateCopy copy) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + crashLog().toString().replace("%", "%%"),
                "-Xss8m"));
        if (Runtime.version().feature() >= WARNS_OF_JNI) {
            command.add("--enable-native-access=ALL-UNNAMED");
        }
        command.addAll(List.of(
                "-cp",
                writeClassPath().toString(),
                ProbeMain.class.getName(),
                directory.toString(),
                copy.path().toString()));
        copy.init().ifPresent(command::add);
        return command;
    }

    /** {@code FindClass} initialises a class, and one with native methods usually loads the library then. */
    private Path writeClassPath() throws IOException {
        Path jar = directory.resolve("classes.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            List<String> own = new ArrayList<>(PROGRAM);
            own.add(Stub.resource());
            for (String resource : own) {
                out.putNextEntry(new ZipEntry(resource.substring(1)));
                out.write(read(OnLoadProbe.class.getResourceAsStream(resource), resource));
            }
            for (String resource : classFiles) {
                byte[] bytes = read(client.getResourceAsStream(resource), resource);
                out.putNextEntry(new ZipEntry(resource));
                out.write(LoadCalls.occurIn(bytes) ? LoadCalls.removed(bytes) : bytes);
            }
        }
        return jar;
    }

    private static byte[] read(@Nullable InputStream stream, String name) throws IOException {
        if (stream == null) {
            throw new IOException(name + " has gone");
        }
        try (stream) {
            return stream.readAllBytes();
        }
    }
}
