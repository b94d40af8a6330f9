package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.dto.GenerationDTO;
import io.berth.fixtures.Blas;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The pool of the consumers' guide, on the real SQLite. */
class SqlitePoolIT {
    private static final int UTF8 = 1;
    private static final int LAST_GENERATION = 1 + Rounds.of(4, 20);

    interface Sqlite {
        interface Row {
            int accept(Pointer unused, int columns, Pointer values, Pointer names);
        }

        interface Function {
            void call(Pointer context, int count, Pointer arguments);
        }

        int sqlite3_open(String file, Pointer[] db);

        int sqlite3_close(Pointer db);

        int sqlite3_exec(Pointer db, String sql, Row row, @NullAllowed Pointer unused, @NullAllowed Pointer error);

        int sqlite3_create_function(
                Pointer db,
                String name,
                int count,
                int encoding,
                @NullAllowed Pointer unused,
                @Retained Function function,
                @NullAllowed Pointer step,
                @NullAllowed Pointer end);

        int sqlite3_value_int(Pointer value);

        void sqlite3_result_int(Pointer context, int result);
    }

    private record Connection(Lease lease, Sqlite sqlite, Pointer db) {}

    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
    private final Set<Long> queried = ConcurrentHashMap.newKeySet();
    private final AtomicInteger open = new AtomicInteger();

    @Test
    void poolMovesToEachNewLibraryWithoutAFailedQuery() throws InterruptedException {
        try (Rig rig = new Rig("settle", "0")) {
            Builds builds = new Builds(rig, "sqlite", Blas.systemDirectory().resolve("libsqlite3.so.0"));
            BackendProvider provider = rig.provider("sqlite");
            try (Traffic traffic = Traffic.start(
                    4,
                    () -> assertThat(query(provider, "select twice(21), 'ü' union all select twice(-1), 'x'"))
                            .containsExactly("42", "ü", "-2", "x"))) {
                for (long generation = 2; generation <= LAST_GENERATION; generation++) {
                    builds.swap();
                    long newest = generation;
                    await("a query on generation " + newest).until(() -> queried.contains(newest));
                }
            }
            rig.awaitAllRetired("sqlite");
            assertThat(rig.settled("sqlite").generations)
                    .filteredOn(each -> each.number < LAST_GENERATION)
                    .isNotEmpty()
                    .allMatch(each -> each.state == GenerationDTO.State.RETIRED);
            assertThat(rig.settled("sqlite").retiredStillMapped).isZero();
            assertThat(rig.warnings).isEmpty();
        }
        assertThat(open)
                .as("connections left open after the service was released")
                .hasValue(0);
    }

    private List<String> query(BackendProvider provider, String sql) {
        Connection connection = Objects.requireNonNullElseGet(idle.poll(), () -> connect(provider));
        try {
            List<String> cells = new ArrayList<>();
            Sqlite.Row row = (unused, columns, values, names) -> {
                Pointer texts = values.withLength((long) columns * Pointer.BYTES);
                for (int i = 0; i < columns; i++) {
                    cells.add(texts.getPointer((long) i * Pointer.BYTES)
                            .withLength(1000)
                            .getString(0));
                }
                return 0;
            };
            assertThat(connection.sqlite().sqlite3_exec(connection.db(), sql, row, null, null))
                    .isZero();
            queried.add(connection.lease().generation());
            return cells;
        } finally {
            idle.add(connection);
            if (!connection.lease().isCurrent()) {
                retire(connection);
            }
        }
    }

    private Connection connect(BackendProvider provider) {
        Lease lease = provider.acquire();
        Sqlite sqlite = lease.bind(Sqlite.class);
        Pointer[] db = new Pointer[1];
        assertThat(sqlite.sqlite3_open(":memory:", db)).isZero();
        open.incrementAndGet();
        lease.onClose(() -> {
            assertThat(sqlite.sqlite3_close(db[0])).isZero();
            open.decrementAndGet();
        });
        Sqlite.Function twice = (context, count, arguments) -> sqlite.sqlite3_result_int(
                context,
                2 * sqlite.sqlite3_value_int(arguments.withLength(Pointer.BYTES).getPointer(0)));
        assertThat(sqlite.sqlite3_create_function(db[0], "twice", 1, UTF8, null, twice, null, null))
                .isZero();
        Connection connection = new Connection(lease, sqlite, db[0]);
        lease.onSuperseded(() -> retire(connection));
        return connection;
    }

    private void retire(Connection connection) {
        if (idle.remove(connection)) {
            connection.lease().close();
        }
    }
}
