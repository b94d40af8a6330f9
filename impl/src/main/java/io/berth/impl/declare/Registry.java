package io.berth.impl.declare;

import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The declarations that configuration and bundles have handed in. The last valid one of each stays in force. */
public final class Registry {
    /** A declaration as it was given. */
    public record Given(String name, Map<String, ?> properties) {}

    /**
     * Who declares.
     *
     * @param origin as in {@link Declared}
     * @param configured whether it goes before the prefixes' declarations, and not after them
     * @param ranking higher goes first, and then the lower {@code id}
     */
    public record Source(String origin, boolean configured, int ranking, long id, CarriedFiles carried) {}

    /** @param expires set while the source is expected back */
    private record Registered(
            Source source,
            List<Declared> declarations,
            @Nullable Deadline expires) {}

    private final Supplier<Duration> grace;
    private final Executor background;
    private final Runnable changed;

    /** Guarded by this. */
    private final Map<Object, Registered> registered = new HashMap<>();

    /** Guarded by this. */
    private final List<CarriedFiles> unused = new ArrayList<>();

    public Registry(Supplier<Duration> grace, Executor background, Runnable changed) {
        this.background = background;
        this.grace = grace;
        this.changed = changed;
    }

    /** Replaces what was declared under a key, and whatever of that origin was waiting to come back. */
    public void put(Object key, Source source, List<Given> given) {
        synchronized (this) {
            Registered before = registered.get(key);
            List<Declared> declarations =
                    given.stream().map(each -> parse(each, source, before)).toList();
            List<String> names = given.stream().map(Given::name).toList();
            drop(key);
            dropAll(each -> each.expires() != null
                    && each.source().origin().equals(source.origin())
                    && each.declarations().stream().allMatch(declared -> names.contains(declared.name())));
            registered.put(key, new Registered(source, declarations, null));
        }
        changed.run();
    }

    private static Declared parse(Given given, Source source, @Nullable Registered before) {
        String origin = source.origin();
        try {
            Declaration declaration = Declaration.parse(origin, given.name(), Entry.of(origin, given.properties()));
            return new Declared(given.name(), origin, declaration, null, List.of(), null);
        } catch (InvalidInput e) {
            Declaration lastValid = before == null
                    ? null
                    : before.declarations().stream()
                            .filter(each -> each.name().equals(given.name()))
                            .findFirst()
                            .map(Declared::declaration)
                            .orElse(null);
            return new Declared(given.name(), origin, lastValid, e, List.of(), null);
        }
    }

    public void remove(Object key) {
        synchronized (this) {
            drop(key);
        }
        changed.run();
    }

    /** Removes all that a bundle has declared, even what was expected back. */
    public void removeBundle(long id) {
        synchronized (this) {
            dropAll(each -> !each.source().configured() && each.source().id() == id);
        }
        changed.run();
    }

    /** Keeps declarations for the grace period, as for a bundle that is being updated. */
    public synchronized void removeUnlessBackSoon(Object key) {
        Registered leaving = registered.get(key);
        if (leaving != null) {
            leaving.source().carried().stopReading();
            registered.put(key, new Registered(leaving.source(), leaving.declarations(), Deadline.in(grace.get())));
        }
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
        List<Registered> current = current();
        current.stream()
                .filter(each -> each.source().configured())
                .forEach(each -> each.declarations().forEach(all::add));
        ofPrefixes.accept(all);
        current.stream().filter(each -> !each.source().configured()).forEach(each -> addBundle(each, cache, all));
        return all;
    }

    private void addBundle(Registered bundle, Cache cache, Declarations all) {
        try {
            Optional<List<Path>> homes = bundle.source().carried().prefixes(cache, background, changed);
            for (Declared declared : bundle.declarations()) {
                all.add(declared.carrying(homes.orElse(List.of())));
                if (homes.isEmpty()) {
                    all.unready().putIfAbsent(declared.key(), Deadline.untilWoken());
                }
            }
        } catch (Refusal refusal) {
            InvalidInput problem = new InvalidInput(
                    bundle.source().origin(),
                    "what it carries " + refusal.getMessage() + "; "
                            + refusal.failure().advice());
            bundle.declarations().forEach(declared -> all.add(declared.with(List.of(), problem)));
        }
    }

    private List<Registered> current() {
        List<CarriedFiles> discarded;
        List<Registered> current;
        synchronized (this) {
            dropAll(each -> each.expires() != null && each.expires().hasPassed());
            discarded = List.copyOf(unused);
            unused.clear();
            current = new ArrayList<>(registered.values());
        }
        discarded.forEach(CarriedFiles::discard);
        current.sort(Comparator.comparing(
                Registered::source,
                Comparator.comparingInt(Source::ranking)
                        .reversed()
                        .thenComparingLong(Source::id)
                        .thenComparing(Source::origin)));
        return current;
    }
}
