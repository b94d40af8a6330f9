package io.berth.impl.load;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The generations in this process that have taken a record lock, until they retire.
 *
 * <p>The guard makes two copies exclude each other, but they still have one process id, by which a library may tell the users
 * of a file apart. So the successor of such a generation gets a process of its own while the two overlap.
 */
public final class Lockers {
    private record Locker(String backend, Guard guard) {}

    private final Set<Locker> live = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> retirements = new ConcurrentHashMap<>();

    void add(String backend, Guard guard) {
        live.add(new Locker(backend, guard));
    }

    void remove(String backend, Guard guard) {
        if (live.remove(new Locker(backend, guard))) {
            retirements.merge(backend, 1L, Long::sum);
        }
    }

    /** Returns why a new generation must not come here now. */
    public Optional<String> sign(String backend) {
        return live.stream().anyMatch(each -> each.backend().equals(backend))
                ? Optional.of("it locks files, and the generation before it is still in the JVM")
                : Optional.empty();
    }

    /** Returns a count that grows whenever that may have ended. */
    public long retirements(String backend) {
        return retirements.getOrDefault(backend, 0L);
    }
}
