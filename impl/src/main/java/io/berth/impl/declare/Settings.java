package io.berth.impl.declare;

import io.berth.impl.os.Platform;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The configuration of the runtime, with the environment folded in.
 *
 * @param prefixes in search order
 * @param firstPrefixes those of them that come before the prefixes of sources
 * @param libraryPath the directories of the loader's variable, such as {@code LD_LIBRARY_PATH}
 * @param programPath the directories of {@code PATH}
 * @param problems what was left out of the environment and the defaults, which nobody can mend while the JVM runs
 */
public record Settings(
        List<Path> prefixes,
        List<Path> firstPrefixes,
        List<Path> libraryPath,
        List<Path> programPath,
        Environment environment,
        List<DropInPattern> patterns,
        Path cache,
        Duration settle,
        Duration grace,
        Duration probeTimeout,
        Duration leaseWarning,
        boolean trustAnyone,
        Duration devicesPoll,
        List<String> only,
        List<String> sources,
        List<String> problems) {

    public static final String PID = "io.berth";
    public static final String DEFAULT_PREFIXES = "~/.local, /usr/local";
    public static final String DEFAULT_SETTLE = "200ms";
    public static final String DEFAULT_GRACE = "5s";
    public static final String DEFAULT_PROBE_TIMEOUT = "20s";
    public static final String DEFAULT_LEASE_WARNING = "30s";
    public static final String DEFAULT_DEVICES_POLL = "5m";

    private static final String PLACE = "configuration " + PID;
    private static final Pattern PATHS = Pattern.compile("[,;\\r\\n" + File.pathSeparator + "]");
    private static final Map<String, String> DEFAULTS = new TreeMap<>(Map.ofEntries(
            Map.entry("prefixes", DEFAULT_PREFIXES),
            Map.entry("prefixes.first", ""),
            Map.entry("patterns", ""),
            Map.entry("only", ""),
            Map.entry("sources", ""),
            Map.entry("cache", ""),
            Map.entry("settle", DEFAULT_SETTLE),
            Map.entry("grace", DEFAULT_GRACE),
            Map.entry("probe.timeout", DEFAULT_PROBE_TIMEOUT),
            Map.entry("lease.warning", DEFAULT_LEASE_WARNING),
            Map.entry("devices.poll", DEFAULT_DEVICES_POLL),
            Map.entry("trust", "private")));

    /** Reads settings. The default cache is used when neither the properties nor the environment name one. */
    public static Settings parse(Map<String, ?> properties, Map<String, String> environment, Path defaultCache)
            throws InvalidInput {
        return parse(properties, new Environment(Platform.current(), environment), defaultCache);
    }

    public static Settings parse(Map<String, ?> properties, Environment environment, Path defaultCache)
            throws InvalidInput {
        Platform platform = environment.platform();
        Entries entries = new Entries(PLACE, Entry.of(PLACE, properties), DEFAULTS);
        List<Path> first = paths(entries.get("prefixes.first"));
        List<Path> prefixes = new ArrayList<>(first);
        List<String> problems = new ArrayList<>();
        Entry configured = entries.get("prefixes");
        prefixes.addAll(
                configured.value().equals(DEFAULT_PREFIXES)
                        ? usable(configured, defaultPrefixes(configured, platform), problems)
                        : paths(configured));
        prefixes.addAll(environment.directories("BERTH_PATH", problems::add));

        List<DropInPattern> patterns = new ArrayList<>(DropInPattern.standard(platform));
        Entry layouts = entries.get("patterns");
        for (String layout : layouts.items(Entry.COMMAS)) {
            patterns.add(DropInPattern.parse(layouts, layout, platform));
        }

        Entry cache = entries.get("cache");
        String cachePath = cache.text().isEmpty() ? environment.text("BERTH_CACHE") : cache.text();
        Entry timeout = entries.get("probe.timeout");
        if (timeout.duration().isZero()) {
            throw timeout.invalid("is zero, which no library could meet");
        }
        return new Settings(
                prefixes.stream().distinct().toList(),
                List.copyOf(first),
                environment.directories(platform.loaderVariable(), problems::add),
                environment.directories(List.of("PATH")),
                environment,
                List.copyOf(patterns),
                absolute(cachePath.isEmpty() ? defaultCache : cache.path(cachePath)),
                entries.get("settle").duration(),
                entries.get("grace").duration(),
                timeout.duration(),
                entries.get("lease.warning").duration(),
                entries.get("trust").oneOf("private", "any").equals("any"),
                entries.get("devices.poll").duration(),
                entries.get("only").items(Entry.COMMAS),
                Stream.concat(
                                entries.get("sources").items(Entry.COMMAS).stream(),
                                Stream.of(Entry.COMMAS.split(environment.text("BERTH_SOURCE"), -1)))
                        .map(String::strip)
                        .filter(source -> !source.isEmpty())
                        .toList(),
                List.copyOf(problems));
    }

    /** Returns these settings with the prefixes that their sources have yielded. */
    public Settings withSourcePrefixes(List<Path> made) {
        List<Path> all = Stream.of(firstPrefixes, made, prefixes)
                .flatMap(List::stream)
                .distinct()
                .toList();
        return new Settings(
                all,
                firstPrefixes,
                libraryPath,
                programPath,
                environment,
                patterns,
                cache,
                settle,
                grace,
                probeTimeout,
                leaseWarning,
                trustAnyone,
                devicesPoll,
                only,
                sources,
                problems);
    }

    private static List<Path> paths(Entry entry) throws InvalidInput {
        List<Path> paths = new ArrayList<>();
        for (String item : entry.items(PATHS)) {
            paths.add(absolute(entry.path(item)));
        }
        return paths;
    }

    /** On Windows any user may create a directory at the top of a drive. */
    private static List<String> defaultPrefixes(Entry entry, Platform platform) throws InvalidInput {
        return entry.items(PATHS).stream()
                .filter(item -> platform != Platform.WINDOWS || item.startsWith("~"))
                .toList();
    }

    private static List<Path> usable(Entry entry, List<String> items, List<String> problems) {
        List<Path> paths = new ArrayList<>();
        for (String item : items) {
            try {
                paths.add(absolute(entry.path(item)));
            } catch (InvalidInput e) {
                problems.add(Environment.leftOut(e));
            }
        }
        return paths;
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
