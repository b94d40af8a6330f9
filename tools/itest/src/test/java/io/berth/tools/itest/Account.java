package io.berth.tools.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A user with a home, a cache and a temporary directory of their own, who runs programs in the C locale. */
final class Account {
    static final Path CHECKOUT = Path.of(System.getProperty("berth.root")).normalize();
    static final Path JAR = CHECKOUT.resolve("bnd/target/berth.jar");
    static final Path CONSUMER = CHECKOUT.resolve("examples/consumer/target/consumer.jar");

    final Path home;
    final Path tmp;
    final Map<String, String> environment = new HashMap<>();

    Account(Path home) throws IOException {
        this.home = home;
        tmp = Files.createDirectories(home.resolve("tmp"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put(
                "JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.home=" + home + " -Djava.io.tmpdir=" + tmp);
        environment.put("TMPDIR", tmp.toString());
        environment.put("LANG", "C");
    }

    /** Runs the jar that this build made, to its end. */
    Program.Ending berth(Object... arguments) {
        return startBerth(arguments).finish();
    }

    Program startBerth(Object... arguments) {
        ProcessBuilder builder = builder(CHECKOUT.resolve("bnd/bin/berth"), arguments);
        builder.environment().put("BERTH_JAR", JAR.toString());
        return new Program(builder, home);
    }

    Program.Ending run(Object program, Object... arguments) {
        return start(program, arguments).finish();
    }

    Program start(Object program, Object... arguments) {
        return new Program(builder(program, arguments), home);
    }

    private ProcessBuilder builder(Object program, Object[] arguments) {
        List<String> command = Stream.concat(Stream.of(program), Stream.of(arguments))
                .map(String::valueOf)
                .toList();
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("BERTH_") || name.startsWith("LC_") || name.equals("XDG_CACHE_HOME"));
        builder.environment().putAll(environment);
        return builder;
    }
}
