package io.berth.impl.declare;

import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * The declarations that configuration and bundles have handed in. The last valid one of each stays in force.
 *
 * <p>What a bundle has declared stays for a while after the bundle has left, since its next release may be on the way. Once
 * that is there, the old declaration goes last.
 */
public final class Registry {
    /** A declaration as it was given. */
    public record Given(String name, Map<String, ?> properties) {}

    /**
     * Who declares.
     *
     * @param origin as in {@link Declared}
     * @param ranking higher goes first; then the higher version does, and then the lower bundle id
     * @param bundle null for a configuration, which goes before the prefixes' declarations and not after them
     */
    public record Source(
            String origin, int ranking, @Nullable Declarer bundle, CarriedFiles carried) {
        public static Source configuration(String origin) {
            return new Source(origin, 0, null, new CarriedFiles(Map.of()));
        }

        private long id() {
            return bundle == null ? 0 : bundle.id();
        }
    }

    /**
     * @param isOver set while the source is not there, to whether to stop waiting for it
     * @param replaced whether another bundle of its name has come since it left
     */
    private record Registered(
            Source source,
            List<Declared> declarations,
            @Nullable BooleanSupplier isOver,
            boolean replaced) {
        boolean isReplacedBy(Source next, List<String> names) {
            return isOver != null
                    && source.origin().equals(next.origin())
                    && declarations.stream().allMatch(declared -> names.contains(declared.name()));
        }
    }

    private record InLine(Registered from, Declared declared) {
        static final Comparator<InLine> ORDER = Comparator.<InLine, Boolean>comparing(each -> each.from.replaced())
                .thenComparing(each -> each.from.source().ranking(), Comparator.reverseOrder())
                .thenComparing(each -> each.declared.version().orElse(Version.emptyVersion), Comparator.reverseOrder())
                .thenComparingLong(each -> each.from.source().id())
                .thenComparing(each -> each.from.source().origin());
    }

    private final Executor background;
    private final Runnable changed;
    private final Consumer<String> upgradeComing;
    private final Clients clients;

    /** Guarded by this. */
    private final Map<Object, Registered> registered = new HashMap<>();

    /** Guarded by this. */
    private final List<CarriedFiles> unused = new ArrayList<>();

    /** Takes whom to tell of each name that a bundle declares anew. */
    public Registry(Executor background, Runnable changed, Consumer<String> upgradeComing, Clients clients) {
        this.clients = clients;
        this.background = background;
        this.changed = changed;
        this.upgradeComing = upgradeComing;
    }

    /** Replaces what was declared under a key, and whatever of that origin was waiting to come back. */
    public void put(Object key, Source source, List<Given> given) {
        put(key, source, given, null);
    }

    /** As {@link #put(Object, Source, List)}, for a bundle that has yet to start. It lasts until a condition is true. */
    public void put(Object key, Source source, List<Given> given, @Nullable BooleanSupplier isOver) {
        List<String> names = given.stream().map(Given::name).toList();
        synchronized (this) {
            Registered before = registered.get(key);
            List<Declared> declarations =
                    given.stream().map(each -> parse(each, source, before)).toList();
            drop(key);
            dropAll(each -> each.isReplacedBy(source, names) && each.source().id() == source.id());
            registered.replaceAll((other, each) -> each.isReplacedBy(source, names)
                    ? new Registered(each.source(), each.declarations(), each.isOver(), true)
                    : each);
            registered.put(key, new Registered(source, declarations, isOver, false));
        }
        if (source.bundle() != null) {
            names.forEach(upgradeComing);
        }
        changed.run();
    }

    private static Declared parse(Given given, Source source, @Nullable Registered before) {
        String origin = source.origin();
        try {
            Declaration declaration = Declaration.parse(origin, given.name(), Entry.of(origin, given.properties()));
            return new Declared(given.name(), origin, declaration, null, List.of(), null, List.of(), source.bundle());
        } catch (InvalidInput e) {
            Declaration lastValid = before == null
                    ? null
                    : before.declarations().stream()
                            .filter(each -> each.name().equals(given.name()))
                            .findFirst()
                            .map(Declared::declaration)
                            .orElse(null);
            return new Declared(given.name(), origin, lastValid, e, List.of(), null, List.of(), source.bundle());
        }
    }

    /** Keeps for good what was put before its bundle had started. Tells whether that was still there. */
    public boolean confirm(Object key) {
        synchronized (this) {
            if (registered.computeIfPresent(
                            key, (same, each) -> new Registered(each.source(), each.declarations(), null, false))
                    == null) {
                return false;
            }
        }
        changed.run();
        return true;
    }

    public void remove(Object key) {
        synchronized (this) {
            drop(key);
        }
        changed.run();
    }

    /** Keeps declarations until a condition is true, and reads no more of their bundle. */
    public void leave(Object key, BooleanSupplier isOver) {
        synchronized (this) {
            Registered leaving = registered.get(key);
            if (leaving != null) {
                leaving.source().carried().stopReading();
                registered.put(
                        key, new Registered(leaving.source(), leaving.declarations(), isOver, leaving.replaced()));
            }
        }
        changed.run();
    }

    /** Gives what a bundle has left behind another condition to end on. */
    public synchronized void prolong(long bundle, BooleanSupplier isOver) {
        registered.replaceAll(
                (key, each) -> each.isOver() != null && each.source().id() == bundle
                        ? new Registered(each.source(), each.declarations(), isOver, each.replaced())
                        : each);
    }

    /** Tells whether something of an origin has left, and has not been given up yet. */
    public synchronized boolean awaits(String origin) {
        return registered.values().stream()
                .anyMatch(
                        each -> each.isOver() != null && each.source().origin().equals(origin));
    }

    private synchronized void dropAll(Predicate<Registered> gone) {
        registered
                .values()
                .removeIf(each -> gone.test(each) && unused.add(each.source().carried()));
    }

    private synchronized void drop(Object key) {
        Registered gone = registered.remove(key);
        if (gone != null) {
            unused.add(gone.source().carried());
        }
    }

    /** Returns what is in force: that of configuration, then what the prefixes add, then that of bundles. One thread calls this. */
    public Declarations around(Consumer<Declarations> ofPrefixes, Cache cache) {
        Declarations all = new Declarations();
        List<InLine> current = current();
        current.stream()
                .map(InLine::declared)
                .filter(each -> each.bundle() == null)
                .forEach(all::add);
        ofPrefixes.accept(all);
        current.stream()
                .filter(each -> each.declared().bundle() != null)
                .forEach(each -> addOfBundle(each, cache, all));
        clients.addTo(all);
        return all;
    }

    private void addOfBundle(InLine entry, Cache cache, Declarations all) {
        Declared declared = entry.declared();
        try {
            Optional<List<Path>> homes = entry.from().source().carried().prefixes(cache, background, changed);
            if (homes.isPresent()) {
                all.add(declared.carrying(homes.get()));
            } else if (!entry.from().replaced()) {
                all.add(declared);
                all.unready().putIfAbsent(declared.name(), Deadline.untilWoken());
            }
        } catch (Refusal refusal) {
            String cause = "what it carries " + refusal.getMessage() + "; "
                    + refusal.failure().advice();
            all.add(declared.with(List.of(), new InvalidInput(declared.origin(), cause)));
        }
    }

    private List<InLine> current() {
        List<Registered> known;
        synchronized (this) {
            known = List.copyOf(registered.values());
        }
        // The conditions ask the framework, so no lock is held.
        List<Registered> over = known.stream()
                .filter(each -> each.isOver() != null && each.isOver().getAsBoolean())
                .toList();
        List<CarriedFiles> discarded;
        synchronized (this) {
            dropAll(over::contains);
            discarded = List.copyOf(unused);
            unused.clear();
            known = List.copyOf(registered.values());
        }
        discarded.forEach(CarriedFiles::discard);
        return known.stream()
                .flatMap(each -> each.declarations().stream().map(declared -> new InLine(each, declared)))
                .sorted(InLine.ORDER)
                .toList();
    }
}
