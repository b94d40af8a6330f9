package io.berth.bench;

import io.berth.bench.rig.Site;
import io.berth.bench.soak.Soak;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** The program behind {@code ./bench}. It exits with 1 if something could not be measured, but not for a missed target. */
public final class Bench {
    private static final int USAGE = 2;

    private Bench() {}

    public static void main(String[] arguments) throws Exception {
        List<String> words = new ArrayList<>(List.of(arguments));
        FileUtils.deleteDirectory(Site.WORK.toFile());
        Files.createDirectories(Site.WORK);
        int status;
        try {
            status = words.remove("soak") ? soak(words) : measure(words);
        } finally {
            FileUtils.deleteDirectory(Site.WORK.toFile());
        }
        System.exit(status);
    }

    private static int soak(List<String> words) throws IOException, InterruptedException {
        if (!String.join(" ", words).matches("(\\d{1,5}( (17|25))?)?")) {
            System.err.println("usage: ./bench soak [MINUTES [17|25]]");
            return USAGE;
        }
        int jdk = words.size() > 1 ? Integer.parseInt(words.get(1)) : 25;
        // A heap that is resident from the start leaves growth of the process to mean native memory.
        List<String> command = new Runs(false)
                .command(
                        jdk,
                        "-Xms256m",
                        "-Xmx256m",
                        "-XX:+AlwaysPreTouch",
                        Soak.class.getName(),
                        words.isEmpty() ? "30" : words.get(0));
        return new ProcessBuilder(command).inheritIO().start().waitFor();
    }

    private static int measure(List<String> words) throws IOException {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        List<Row> rows = new ArrayList<>();
        Map<String, Targets.Group> groups = new Targets(new Runs(words.remove("--quick")), rows::add).groups();
        if (!groups.keySet().containsAll(words)) {
            System.err.println("usage: ./bench [--quick] [" + String.join("|", groups.keySet()) + "]...");
            System.err.println("       ./bench soak [MINUTES [17|25]]");
            return USAGE;
        }
        if (!words.isEmpty()) {
            groups.keySet().retainAll(words);
        }
        int status = 0;
        for (Map.Entry<String, Targets.Group> group : groups.entrySet()) {
            try {
                group.getValue().measure();
            } catch (Exception e) {
                System.err.println(
                        "bench: " + group.getKey() + " failed: " + e.getMessage() + "; the logs are in " + Site.BUILT);
                rows.add(Row.alone(group.getKey(), "failed").against("", false));
                status = 1;
            }
        }
        out.println(machine() + "\n\n" + Row.HEADER);
        rows.forEach(row -> out.println(row.markdown()));
        return status;
    }

    private static String machine() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return processor + ", " + Runtime.getRuntime().availableProcessors() + " processors, Linux.";
    }
}
