package io.berth.impl.reconcile;

import io.berth.impl.cache.Cache;
import io.berth.impl.find.Declared;
import io.berth.impl.find.PrefixScan;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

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

    private void addBundle(Registry.Registered bundle, Cache cache, Surroundings surroundings) {
        try {
            Optional<List<Path>> homes = bundle.source().carried().prefixes(cache, surroundings);
            for (Declared declared : bundle.declarations()) {
                add(declared.withHomes(homes.orElse(List.of())));
                if (homes.isEmpty()) {
                    // Unpacking wakes the reconciler when it is done.
                    unready.putIfAbsent(declared.name(), Deadline.in(Duration.ofDays(1)));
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
