package io.berth.impl.os;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The files that this process maps, as the kernel tells them: by address. */
public record Mappings(List<Region> regions) {
    public static final Mappings NONE = new Mappings(List.of());

    private static final String DELETED = " (deleted)";
    private static final AtomicReference<AtomicReference<@Nullable Mappings>> SINCE_UNLOAD =
            new AtomicReference<>(new AtomicReference<>());

    /**
     * A range of addresses, and the offset in the file at which it starts.
     *
     * @param deleted whether the file has been removed or replaced since it was mapped
     */
    public record Region(
            long start, long end, long offset, long inode, boolean executable, String file, boolean deleted) {
        public Region(long start, long end, long offset, long inode, boolean executable, String file) {
            this(start, end, offset, inode, executable, file, false);
        }

        public boolean isUnder(Path directory) {
            return file.startsWith(directory + File.separator);
        }

        public String fileName() {
            return file.substring(file.lastIndexOf(File.separatorChar) + 1);
        }
    }

    public static Mappings read() {
        return switch (Platform.current()) {
            case LINUX -> readProc("self");
            case WINDOWS -> WindowsLoader.mappings();
            case MACOS -> NONE;
        };
    }

    /** As {@link #read}, but reads at most once between two unloads, which are all that can end a kept mapping. */
    public static Mappings sinceLastUnload() {
        return Objects.requireNonNull(
                Objects.requireNonNull(SINCE_UNLOAD.get()).updateAndGet(known -> known != null ? known : read()));
    }

    public static void noteUnload() {
        SINCE_UNLOAD.set(new AtomicReference<>());
    }

    /** Reads those of a child on Linux. */
    public static Mappings ofProcess(long id) {
        return readProc(Long.toString(id));
    }

    private static Mappings readProc(String process) {
        String table;
        try {
            table = new String(Files.readAllBytes(Path.of("/proc", process, "maps")), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Berth needs /proc", e);
        }
        List<Region> regions = new ArrayList<>();
        for (String line : table.split("\n", -1)) {
            int path = line.indexOf('/');
            if (path >= 0) {
                String[] fields = line.split(" ", 6);
                int dash = fields[0].indexOf('-');
                regions.add(new Region(
                        Long.parseUnsignedLong(fields[0].substring(0, dash), 16),
                        Long.parseUnsignedLong(fields[0].substring(dash + 1), 16),
                        Long.parseUnsignedLong(fields[2], 16),
                        Long.parseUnsignedLong(fields[4]),
                        fields[1].contains("x"),
                        line.substring(path, line.length() - (line.endsWith(DELETED) ? DELETED.length() : 0)),
                        line.endsWith(DELETED)));
            }
        }
        return new Mappings(regions);
    }

    public Mappings where(Predicate<Region> wanted) {
        return new Mappings(regions.stream().filter(wanted).toList());
    }

    public Mappings under(Path directory) {
        return where(region -> region.isUnder(directory));
    }

    /** Tells whether something that was mapped earlier still is, whatever its file is called now. */
    public boolean hasAnyOf(Mappings earlier) {
        return earlier.regions.stream()
                .anyMatch(old -> at(old.start())
                        .filter(now -> now.inode() == old.inode() || now.file().equals(old.file()))
                        .isPresent());
    }

    public Optional<Region> at(long address) {
        int found = Collections.binarySearch(
                regions, new Region(address, address, 0, 0, false, ""), Comparator.comparingLong(Region::start));
        int before = found >= 0 ? found : -found - 2;
        return before >= 0 && address < regions.get(before).end() ? Optional.of(regions.get(before)) : Optional.empty();
    }
}
