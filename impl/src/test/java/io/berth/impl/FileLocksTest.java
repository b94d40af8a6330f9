package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.fixtures.Fixture;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A record lock belongs to a process, so two copies of a library in the container would not exclude each other by themselves. */
class FileLocksTest {
    private interface Sqlite {
        int sqlite3_open(String path, Pointer[] database);

        int sqlite3_exec(Pointer database, String sql, long callback, long argument, long error);

        int sqlite3_close(Pointer database);
    }

    private static final int BUSY = 5;

    @AutoClose
    private final Rig rig = new Rig();

    private final Path installed =
            Path.of(rig.sh("cc -print-file-name=libsqlite3.so.0").strip());
    private final Builds builds = new Builds(rig, "first", installed);

    private record Connection(Sqlite sqlite, Pointer database) {
        int run(String sql) {
            return sqlite.sqlite3_exec(database, sql, 0, 0, 0);
        }
    }

    private Connection connect(String backend) {
        Sqlite sqlite = rig.provider(backend).acquire().bind(Sqlite.class);
        Pointer[] database = new Pointer[1];
        assertThat(sqlite.sqlite3_open(rig.root.resolve("data.db").toString(), database))
                .isZero();

        return new Connection(sqlite, database[0]);
    }

    private static void assertExclusion(Connection one, Connection other) {
        assertThat(one.run("CREATE TABLE t(a); BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)"))
                .isZero();
        assertThat(other.run("INSERT INTO t VALUES (2)")).isEqualTo(BUSY);
        assertThat(one.run("COMMIT")).isZero();
        assertThat(other.run("BEGIN EXCLUSIVE")).isZero();
        assertThat(one.run("INSERT INTO t VALUES (3)")).isEqualTo(BUSY);
    }

    @ParameterizedTest
    @CsvSource({"DELETE, none", "WAL, none", "DELETE, auto", "WAL, auto"})
    void twoGenerationsExcludeEachOther(String journal, String isolation) {
        rig.declare("first", Map.of("isolation", isolation));
        Connection old = connect("first");
        assertThat(old.run("PRAGMA journal_mode = " + journal)).isZero();
        builds.swap();

        assertExclusion(old, connect("first"));
    }

    @Test
    void twoBackendsExcludeEachOther() {
        Builds.link(rig, "second", installed);

        assertExclusion(connect("first"), connect("second"));
    }

    @Test
    void copyThatClosesTheFileLeavesAnothersLockInPlace() {
        rig.declare("first", Map.of("isolation", "none"));
        Connection holder = connect("first");
        builds.swap();
        Connection passing = connect("first");
        assertThat(holder.run("BEGIN EXCLUSIVE")).isZero();

        assertThat(passing.sqlite.sqlite3_close(passing.database)).isZero();

        Builds.link(rig, "second", installed);
        assertThat(connect("second").run("BEGIN EXCLUSIVE")).isEqualTo(BUSY);
    }

    @Test
    void upgradeOfSqliteEndsInThisProcessAgain() {
        try (Lease old = rig.provider("first").acquire()) {
            Sqlite sqlite = old.bind(Sqlite.class);
            Pointer[] database = new Pointer[1];
            sqlite.sqlite3_open(rig.root.resolve("data.db").toString(), database);
            old.onClose(() -> sqlite.sqlite3_close(database[0]));
            assertThat(new Connection(sqlite, database[0]).run("CREATE TABLE t(a)"))
                    .isZero();
            builds.swap();
            assertThat(rig.settled("first").isolationReason).contains("locks files");
        }

        Rig.await("the move back").until(() -> "none".equals(rig.settled("first").isolation));
        assertThat(connect("first").run("INSERT INTO t VALUES (1)")).isZero();
    }

    /** LMDB and Berkeley DB mark their users in this way. */
    @Test
    void libraryThatKeepsALockAtItsProcessIdIsUpgradedAndItsOldLockEnds() {
        String source = """
     #include <fcntl.h>
     #include <unistd.h>
     static int file;
     static int lock(long at) {
         file = file ? file : open(FILE, O_RDWR | O_CREAT, 0600);
         return fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_start = at, .l_len = 1});
     }
     int answer(void) { return lock(getpid()) ? -1 : ANSWER; }
     int take_first_byte(void) { return lock(0); }
     """;
        interface Marker extends Rig.Answer {
            int take_first_byte();
        }
        for (int version = 1; version <= 3; version++) {
            Fixture.compile(
                    "marker.c",
                    source,
                    rig.dropIn("marker"),
                    "-Wl,-z,nodelete",
                    "-DANSWER=" + version,
                    "-DFILE=\"" + rig.root.resolve("users") + "\"");
            Marker marker = rig.provider("marker").bind(Marker.class);
            assertThat(marker.answer()).isEqualTo(version);
            rig.awaitAllRetired("marker");
            rig.settled("marker");
            assertThat(marker.answer()).isEqualTo(version);
            assertThat(marker.take_first_byte()).isZero();
        }
    }
}
