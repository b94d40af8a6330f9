package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        assertThat(rig.settled(backend).isolation).isEqualTo("none");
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
    @ValueSource(strings = {"DELETE", "WAL"})
    void twoGenerationsExcludeEachOther(String journal) {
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
        Connection holder = connect("first");
        builds.swap();
        Connection passing = connect("first");
        assertThat(holder.run("BEGIN EXCLUSIVE")).isZero();

        assertThat(passing.sqlite.sqlite3_close(passing.database)).isZero();

        Builds.link(rig, "second", installed);
        assertThat(connect("second").run("BEGIN EXCLUSIVE")).isEqualTo(BUSY);
    }
}
