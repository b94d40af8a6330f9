package io.berth.impl.find;

import io.berth.impl.declare.BackendKey;
import io.berth.impl.declare.Configuration;
import io.berth.impl.declare.Declarations;
import io.berth.impl.declare.Need;
import io.berth.impl.declare.Needs;
import io.berth.impl.declare.Registry;
import io.berth.impl.declare.Settings;
import io.berth.impl.declare.Sources;
import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads all declarations and directories afresh, and makes a plan for each backend.
 *
 * <p>Events only make a scan come sooner, so a lost one loses nothing. One thread scans, and any file system may stall it.
 */
public final class Discovery {
    /**
     * What should run, at one moment.
     *
     * @param imminent how long a first load should wait, so that a lesser candidate does not get ahead of a cached source
     */
    public record Scan(Settings settings, Cache cache, Map<BackendKey, Plan> plans, Optional<Deadline> imminent) {}

    private record CacheKey(Path root, boolean trustAnyone) {}

    private final Machine machine;
    private final Configuration configuration;
    private final Registry registry;
    private final Needs needs;
    private final Sources sources;
    private final Log log;
    private final Directories directories = new Directories();
    private final PrefixScan prefixScan;

    /** One that is no longer configured is kept for the generations that were copied into it. */
    private final Map<CacheKey, Cache> caches = new ConcurrentHashMap<>();

    private volatile @Nullable ChangeHints hints;
    private volatile Set<String> problems = Set.of();

    public Discovery(
            Machine machine, Configuration configuration, Registry registry, Needs needs, Sources sources, Log log) {
        this.machine = machine;
        this.configuration = configuration;
        this.registry = registry;
        this.needs = needs;
        this.sources = sources;
        this.log = log;
        prefixScan = new PrefixScan(machine, directories);
    }

    /** Has file events ask for a scan. */
    public void listen(Runnable wake) {
        try {
            hints = new ChangeHints(wake);
        } catch (IOException e) {
            log.warn("file events are not available (" + Text.of(e) + "), so changes are seen every "
                    + Text.of(PollInterval.SHORTEST));
        }
    }

    /** Takes when the scan was asked for, on the monotonic clock. {@link #finish} must follow. */
    public Scan scan(long askedNanos) {
        Settings given = configuration.settings();
        Cache cache = caches.computeIfAbsent(
                new CacheKey(given.cache(), given.trustAnyone()), key -> new Cache(key.root(), key.trustAnyone()));
        if (given.suspension().isPresent()) {
            report(new Declarations());
            return new Scan(given, cache, Map.of(), Optional.empty());
        }
        machine.system().refresh();
        sources.beginScan(given.sources(), cache);
        Settings settings = given.withSourcePrefixes(sources.prefixesOfSettings());
        directories.beginScan(settings.get(Settings.GRACE), askedNanos);
        // A declaration's sources are scanned too, but are not searched for other declarations' libraries.
        Settings scanned = given.withSourcePrefixes(
                Stream.concat(sources.prefixesOfSettings().stream(), sources.prefixesOfDeclarations().stream())
                        .toList());
        Declarations declarations = registry.around(all -> prefixScan.scan(scanned, all), cache);
        declarations.addSources(sources, settings.prefixes(), cache);

        Finder finder = new Finder(machine, settings, directories);
        Map<BackendKey, Plan> plans = new HashMap<>();
        declarations
                .byName()
                .forEach((name, declared) -> plans.put(
                        BackendKey.of(name),
                        finder.plan(declared, declarations.unready().get(name), null)));
        for (Need need : needs.current()) {
            String name = need.key().name();
            plans.put(
                    need.key(),
                    finder.plan(
                            declarations.byName().getOrDefault(name, List.of()),
                            declarations.unready().get(name),
                            need));
        }
        declarations.problems().addAll(StrayFiles.in(settings, plans, directories));
        report(declarations);
        return new Scan(settings, cache, plans, sources.imminent());
    }

    private void report(Declarations declarations) {
        Set<String> current = new LinkedHashSet<>(configuration.problems());
        Stream.of(directories.problems(), declarations.problems(), sources.problems())
                .forEach(current::addAll);
        current.stream().filter(problem -> !problems.contains(problem)).forEach(log::warn);
        problems = current;
    }

    /**
     * Ends a scan that has been acted on, and returns the names that a source may yet change.
     *
     * @param inUse the directories of files that backends rest on, which are watched too
     * @param needed whether a backend has to stay with a prefix for now
     */
    public Set<String> finish(Stream<Path> inUse, Predicate<Path> needed) {
        Set<Path> watched = directories.listed();
        inUse.forEach(watched::add);
        Optional.ofNullable(hints).ifPresent(events -> events.watch(watched));
        return sources.endScan(needed, log);
    }

    /** Returns what the latest scan found wrong. Any thread may ask. */
    public Set<String> problems() {
        return problems;
    }

    /** Ends downloads, builds and file events. */
    public void stop() throws InterruptedException {
        sources.close();
        ChangeHints events = hints;
        if (events != null) {
            events.close();
        }
    }

    /** Deletes this runtime's private copies. */
    public void closeCaches() {
        for (Cache cache : caches.values()) {
            try {
                cache.close();
            } catch (IOException e) {
                log.warn("Berth did not stop cleanly: " + e, e);
            }
        }
    }
}
