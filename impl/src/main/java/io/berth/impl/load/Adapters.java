package io.berth.impl.load;

import io.berth.api.adapter.Adapter;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.Role;
import io.berth.impl.inspect.Library;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The adapters of a runtime. One that goes is kept for the grace period, since its bundle may only be updating. */
public final class Adapters {
    private record Known(
            Adapter adapter,
            String abi,
            int ranking,
            @Nullable Deadline expires) {}

    private final Supplier<Duration> grace;
    private final Runnable changed;
    private final Log log;

    /** Highest ranking first. Replaced whole, under this, whenever it would recognise differently. */
    private volatile List<Known> known = List.of();

    private volatile long version;

    public Adapters(Supplier<Duration> grace, Runnable changed, Log log) {
        this.grace = grace;
        this.changed = changed;
        this.log = log;
    }

    /** Adds an adapter, or changes its ranking. It takes the place of one of its ABI that has gone. */
    public void put(Adapter adapter, int ranking) {
        String abi = adapter.abi();
        synchronized (this) {
            known = Stream.concat(
                            known.stream()
                                    .filter(each -> each.adapter() != adapter
                                            && (each.expires() == null
                                                    || !each.abi().equals(abi))),
                            Stream.of(new Known(adapter, abi, ranking, null)))
                    .sorted(Comparator.comparingInt(Known::ranking).reversed())
                    .toList();
            version++;
        }
        changed.run();
    }

    public synchronized void remove(Adapter adapter) {
        known = known.stream()
                .map(each -> each.adapter() == adapter
                        ? new Known(adapter, each.abi(), each.ranking(), Deadline.in(grace.get()))
                        : each)
                .toList();
    }

    /** Forgets those whose grace has ended. */
    public synchronized void review() {
        List<Known> left = known.stream()
                .filter(each -> each.expires() == null || !each.expires().hasPassed())
                .toList();
        if (left.size() < known.size()) {
            known = left;
            version++;
        }
    }

    /** Returns a number that changes whenever a file might be recognised differently. */
    public long version() {
        return version;
    }

    public Optional<Recognition> recognise(Path found, Library library) {
        LibraryFile file = new InspectedFile(found, library);
        for (Known each : known) {
            try {
                Optional<Role> role = each.adapter().recognise(file);
                if (role.isPresent()) {
                    return Optional.of(new Recognition(each.adapter(), each.abi(), role.get(), file));
                }
            } catch (RuntimeException | LinkageError e) {
                log.warn("the adapter " + each.abi() + " threw " + e + " when it was asked about " + found, e);
            }
        }
        return Optional.empty();
    }
}
