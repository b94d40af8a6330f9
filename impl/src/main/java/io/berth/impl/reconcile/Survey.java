package io.berth.impl.reconcile;

import io.berth.impl.declare.Declared;
import io.berth.impl.declare.Sources;
import io.berth.impl.find.PrefixScan;
import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every declaration at one moment.
 *
 * @param byName each in order of precedence: configuration, prefixes, bundles
 * @param unready the names with a declaration that cannot be used yet, and when to look again
 */
record Survey(Map<String, List<Declared>> byName, Map<String, Deadline> unready, List<String> problems) {
    static Survey of(
            List<Registry.Registered> registered, PrefixScan.Result scanned, Cache cache, Surroundings surroundings) {
        Survey survey =
                new Survey(new TreeMap<>(), new HashMap<>(scanned.settling()), new ArrayList<>(scanned.problems()));
        registered.stream()
                .filter(each -> each.source().configured())
                .forEach(each -> each.declarations().forEach(survey::add));
        scanned.declarations().forEach(survey::add);
        registered.stream()
                .filter(each -> !each.source().configured())
                .forEach(each -> survey.addBundle(each, cache, surroundings));
        return survey;
    }

    /**
     * Gives each declaration the prefixes of its own sources. One that came with another's source has none: a download that
     * declared a download could keep itself alive, or go on without end.
     */
    void addSources(Sources sources, List<Path> prefixes, PrefixScan.Result scanned, Cache cache) {
        Set<String> fetched = scanned.declarations().stream()
                .filter(each -> !prefixes.containsAll(each.homes()))
                .map(Declared::origin)
                .collect(Collectors.toSet());
        byName.values()
                .forEach(all -> all.replaceAll(
                        each -> fetched.contains(each.origin()) ? each : withSources(each, sources, cache)));
    }

    private Declared withSources(Declared declared, Sources sources, Cache cache) {
        if (declared.declaration() == null) {
            return declared;
        }
        Sources.Own own = sources.of(declared.declaration(), declared.origin(), cache);
        if (!own.ready()) {
            unready.putIfAbsent(declared.name(), Pulse.untilWoken());
        }
        return new Declared(
                declared.name(),
                declared.origin(),
                declared.declaration(),
                declared.problem() == null ? own.failure() : declared.problem(),
                Stream.concat(own.prefixes().stream(), declared.homes().stream())
                        .toList(),
                declared.dropIn());
    }

    private void addBundle(Registry.Registered bundle, Cache cache, Surroundings surroundings) {
        try {
            Optional<List<Path>> homes = bundle.source().carried().prefixes(cache, surroundings);
            for (Declared declared : bundle.declarations()) {
                add(declared.withHomes(homes.orElse(List.of())));
                if (homes.isEmpty()) {
                    unready.putIfAbsent(declared.name(), Pulse.untilWoken());
                }
            }
        } catch (Refusal refusal) {
            String problem = bundle.source().origin() + ": what it carries " + refusal.getMessage() + "; "
                    + refusal.failure().advice();
            for (Declared declared : bundle.declarations()) {
                add(new Declared(declared.name(), declared.origin(), declared.declaration(), problem, List.of(), null));
            }
        }
    }

    private void add(Declared declared) {
        byName.computeIfAbsent(declared.name(), unused -> new ArrayList<>()).add(declared);
        if (declared.problem() != null) {
            problems.add(declared.problem());
        }
    }
}
