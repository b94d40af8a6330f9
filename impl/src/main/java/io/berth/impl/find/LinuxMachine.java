package io.berth.impl.find;

import io.berth.impl.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads glibc's configuration and the processor's features. */
final class LinuxMachine {
    /** What each x86-64 level from v2 on adds, as Linux names the features. */
    private static final List<Set<String>> LEVEL_FLAGS = List.of(
            Set.of("cx16", "lahf_lm", "popcnt", "pni", "sse4_1", "sse4_2", "ssse3"),
            Set.of("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"),
            Set.of("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"));

    private LinuxMachine() {}

    static Machine read(String architecture) {
        Set<String> flags = processorFlags(lines(Path.of("/proc/cpuinfo")));
        return new Machine(
                Platform.LINUX,
                architecture,
                new LoaderConfiguration(Path.of("/etc"), architecture),
                levelsOf(flags),
                flags);
    }

    private static List<String> levelsOf(Set<String> flags) {
        List<String> levels = new ArrayList<>();
        while (levels.size() < LEVEL_FLAGS.size() && flags.containsAll(LEVEL_FLAGS.get(levels.size()))) {
            levels.add(0, "x86-64-v" + (levels.size() + 2));
        }
        return List.copyOf(levels);
    }

    private static Set<String> processorFlags(List<String> cpuinfo) {
        return cpuinfo.stream()
                .filter(line -> line.startsWith("flags") || line.startsWith("Features"))
                .findFirst()
                .map(line -> new TreeSet<>(
                        List.of(line.substring(line.indexOf(':') + 1).strip().split(" +"))))
                .orElseGet(TreeSet::new);
    }

    /** Minimal images lack some of these files. */
    static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException e) {
            return List.of();
        }
    }
}
