package io.berth.itest.rig;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What the process holds at one moment. It is compared by name, so that something new shows even when something that an
 * earlier framework left has gone meanwhile.
 */
public record Footprint(List<String> threads, List<String> descriptors) {
    public static Footprint now() throws IOException {
        List<String> threads = Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                // The JDK's pool for waiting on child processes, which empties itself.
                .filter(name -> !name.startsWith("process reaper"))
                .map(Footprint::withoutNumbers)
                .toList();
        List<String> descriptors = new ArrayList<>();
        try (DirectoryStream<Path> open = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : open) {
                try {
                    descriptors.add(
                            withoutNumbers(Files.readSymbolicLink(descriptor).toString()));
                } catch (NoSuchFileException e) {
                    // Closed since it was listed.
                }
            }
        }
        return new Footprint(threads, descriptors);
    }

    /** Returns the threads and descriptors of which there are more here. */
    public List<String> beyond(Footprint earlier) {
        List<String> more = new ArrayList<>(threads);
        more.addAll(descriptors);
        earlier.threads.forEach(more::remove);
        earlier.descriptors.forEach(more::remove);
        return more;
    }

    /** A replacement has another serial number, inode or random name. */
    private static String withoutNumbers(String name) {
        return name.replaceAll("\\b\\p{XDigit}+\\b|\\d+", "N");
    }
}
