package io.berth.impl.stage;

import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Deadline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One copy's share in the spares of its crowded {@linkplain LinkFarm link farms}. A run keeps at most one spare for a
 * directory, and only while it has a copy that mirrors that directory. Any thread may use this.
 */
final class SpareFarms {
    private record Key(Path run, Path original) {}

    /** What a run has for one directory. Guarded by {@link #STOCKS}. */
    private static final class Stock {
        int copies;
        boolean beingMade;

        @Nullable
        LinkFarm spare;

        Optional<LinkFarm> take() {
            Optional<LinkFarm> taken = Optional.ofNullable(spare);
            spare = null;
            return taken;
        }
    }

    private record Share(LinkFarm farm, Stock stock) {}

    private interface Making {
        LinkFarm at(Path spare) throws IOException;
    }

    private static final Duration WAIT_LIMIT = Duration.ofSeconds(10);
    private static final Map<Key, Stock> STOCKS = new HashMap<>();
    private static final AtomicLong SERIAL = new AtomicLong();

    private final Path run;
    private final List<Share> shares = new ArrayList<>(0);

    /** Takes the crowded farms of a copy, the innermost first. */
    SpareFarms(Path run, List<LinkFarm> farms) {
        this.run = run;
        for (LinkFarm farm : farms) {
            synchronized (STOCKS) {
                Stock stock = STOCKS.computeIfAbsent(new Key(run, farm.original()), unused -> new Stock());
                shares.add(new Share(farm, stock));
                stock.copies++;
            }
        }
    }

    /** Hands a spare over to the caller. One that is being made is waited for, since that is quicker than making links. */
    static Optional<LinkFarm> take(Path run, Path original) {
        Deadline limit = Deadline.in(WAIT_LIMIT);
        synchronized (STOCKS) {
            Stock stock = STOCKS.isEmpty() ? null : STOCKS.get(new Key(run, original));
            if (stock == null) {
                return Optional.empty();
            }
            try {
                while (stock.beingMade && !limit.hasPassed()) {
                    TimeUnit.NANOSECONDS.timedWait(STOCKS, limit.remaining().toNanos());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return stock.take();
        }
    }

    /** Makes the spares that are missing, so that even the first swap finds them. */
    void replenish(Executor background) {
        for (Share share : shares) {
            if (share.farm().isUntouched()) {
                background.execute(() -> supply(share.stock(), share.farm()::replicateAt));
            }
        }
    }

    /** Passes the farms on where they are wanted. The copy is about to be deleted. */
    void leave() {
        // Taking one out of another changes that one, so all are judged first.
        List<Boolean> untouched =
                shares.stream().map(share -> share.farm().isUntouched()).toList();
        for (int i = 0; i < shares.size(); i++) {
            Share share = shares.get(i);
            withdraw(share).ifPresent(unwanted -> {
                unwanted.deleteLinks();
                FileTrees.delete(unwanted.place());
            });
            if (untouched.get(i)) {
                supply(share.stock(), share.farm()::moveTo);
                share.farm().deleteLinks();
            }
        }
    }

    /** Returns the spare if no copy is left to need it. */
    private Optional<LinkFarm> withdraw(Share share) {
        synchronized (STOCKS) {
            if (--share.stock().copies > 0) {
                return Optional.empty();
            }
            STOCKS.remove(new Key(run, share.farm().original()));
            return share.stock().take();
        }
    }

    private void supply(Stock stock, Making making) {
        // No backend's name starts with a dot, so no copy has this directory.
        Path place = run.resolve(".spare-" + SERIAL.incrementAndGet());
        synchronized (STOCKS) {
            if (stock.copies == 0 || stock.spare != null || stock.beingMade) {
                return;
            }
            stock.beingMade = true;
        }
        LinkFarm made = null;
        try {
            made = making.at(place);
        } catch (IOException e) {
            // The next copy makes its own links, and reports what is wrong with the cache.
        } finally {
            if (!offer(stock, made)) {
                FileTrees.delete(place);
            }
        }
    }

    /** Ends the making of a spare, and tells whether that is kept. */
    private static boolean offer(Stock stock, @Nullable LinkFarm made) {
        synchronized (STOCKS) {
            stock.beingMade = false;
            stock.spare = stock.copies > 0 ? made : null;
            STOCKS.notifyAll();
            return stock.spare != null;
        }
    }
}
