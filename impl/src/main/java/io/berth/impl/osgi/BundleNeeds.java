package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.BackendKey;
import io.berth.impl.declare.Need;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/** Reads from bundles' manifests and wires which ranges of backends they can take. Any thread may use it. */
final class BundleNeeds {
    /** A bundle's needs change only with its wiring. */
    private final Map<BundleWiring, Map<String, Need>> known = Collections.synchronizedMap(new WeakHashMap<>());

    /** Returns the service that a bundle gets when it asks for a name. */
    BackendKey keyFor(Bundle bundle, String name) {
        Need need = of(bundle).get(name);
        return need == null ? BackendKey.of(name) : need.key();
    }

    /** Returns its needs by name. */
    Map<String, Need> of(Bundle bundle) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        Map<String, Need> needs = wiring == null ? Map.of() : known.get(wiring);
        if (needs == null) {
            needs = read(wiring);
            known.put(wiring, needs);
        }
        return needs;
    }

    private static Map<String, Need> read(BundleWiring wiring) {
        // A wiring lacks the requirements that are effective only when the bundle is active.
        Stream<BundleRevision> fragments =
                orNone(wiring.getProvidedWires(BundleRevision.HOST_NAMESPACE)).map(BundleWire::getRequirer);
        Map<String, Set<String>> filters = new HashMap<>();
        Stream.concat(Stream.of(wiring.getRevision()), fragments)
                .flatMap(revision -> revision.getDeclaredRequirements(BackendDeclaration.NAMESPACE).stream())
                .flatMap(requirement ->
                        Stream.ofNullable(requirement.getDirectives().get(Constants.FILTER_DIRECTIVE)))
                .forEach(filter -> RangeFilter.namesIn(filter)
                        .forEach(name -> filters.computeIfAbsent(name, unused -> new TreeSet<>())
                                .add(filter)));
        Map<String, Need> needs = new HashMap<>();
        filters.forEach((name, all) -> {
            Optional<BundleWire> wire = wireFor(name, wiring);
            Map<String, Object> wired = wire.map(
                            each -> Map.copyOf(each.getCapability().getAttributes()))
                    .orElse(Map.of());
            // A wiring leads to its consumers, which are this map's weak keys.
            WeakReference<BundleWiring> provider =
                    new WeakReference<>(wire.map(BundleWire::getProviderWiring).orElse(null));
            RangeFilter.of(all.size() == 1 ? all.iterator().next() : "(&" + String.join("", all) + ")", name, wired)
                    .ifPresent(range -> needs.put(
                            name,
                            new Need(
                                    new BackendKey(name, Optional.of(range)),
                                    wired.get("version") instanceof Version version ? version : Version.emptyVersion,
                                    () -> Optional.ofNullable(provider.get())
                                            .filter(BundleWiring::isCurrent)
                                            .isPresent(),
                                    List.of(Bundles.nameOf(wiring.getBundle())))));
        });
        return needs;
    }

    private static Optional<BundleWire> wireFor(String name, BundleWiring wiring) {
        return orNone(wiring.getRequiredWires(BackendDeclaration.NAMESPACE))
                .filter(wire -> {
                    Map<String, Object> attributes = wire.getCapability().getAttributes();
                    return name.equals(attributes.getOrDefault("name", attributes.get(BackendDeclaration.NAMESPACE)));
                })
                .findFirst();
    }

    private static Stream<BundleWire> orNone(@Nullable List<BundleWire> wires) {
        return wires == null ? Stream.empty() : wires.stream();
    }
}
