package io.berth.bench.whole;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.bench.rig.Pair;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Inserts rows into a SQLite table in memory and reads them back, through Berth and through sqlite-jdbc in turns. */
public final class Rows implements Scenario {
    private static final int ROWS = Timing.QUICK ? 100_000 : 1_000_000;
    private static final String CREATE = "create table item (id integer, price real, name text)";
    private static final String INSERT = "insert into item values (?, ?, ?)";
    private static final String SELECT = "select id, price, name from item";
    private static final String[] NAMES =
            IntStream.range(0, 1024).mapToObj(i -> "the item number " + i).toArray(String[]::new);

    private static final int OK = 0;
    private static final int ROW = 100;
    private static final int DONE = 101;
    private static final long TRANSIENT = -1;

    interface Sqlite {
        int sqlite3_open(String file, Pointer[] db);

        int sqlite3_close(Pointer db);

        int sqlite3_prepare_v2(
                Pointer db, String sql, int bytes, Pointer[] statement, @NullAllowed @Nullable Pointer tail);

        int sqlite3_bind_int64(Pointer statement, int index, long value);

        int sqlite3_bind_double(Pointer statement, int index, double value);

        int sqlite3_bind_text(Pointer statement, int index, String value, int bytes, long destructor);

        int sqlite3_step(Pointer statement);

        int sqlite3_reset(Pointer statement);

        int sqlite3_finalize(Pointer statement);

        long sqlite3_column_int64(Pointer statement, int index);

        double sqlite3_column_double(Pointer statement, int index);

        String sqlite3_column_text(Pointer statement, int index);
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Driver jdbc = DebianPeer.load("sqlite-jdbc.jar", "org.sqlite.JDBC")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
        double sum = IntStream.range(0, ROWS)
                .mapToDouble(i -> i + i / 2.0 + nameOf(i).length())
                .sum();
        try (Berth berth = Site.empty()
                        .builder()
                        .declare("sqlite", Map.of("library", "libsqlite3.so.0"))
                        .start();
                Lease lease = berth.backend("sqlite").acquire()) {
            Sqlite sqlite = lease.bind(Sqlite.class);
            Pair times = Pair.inTurns(
                    Timing.QUICK ? 5 : 11,
                    () -> Timing.of(() -> require(throughBerth(sqlite) == sum)),
                    () -> Timing.of(() -> require(throughJdbc(jdbc) == sum)));
            figures.put("berth", times.ours());
            figures.put("peer", times.theirs());
        }
    }

    private static double throughBerth(Sqlite sqlite) {
        Pointer[] db = new Pointer[1];
        require(sqlite.sqlite3_open(":memory:", db) == OK);
        execute(sqlite, db[0], CREATE);
        execute(sqlite, db[0], "begin");
        Pointer insert = prepare(sqlite, db[0], INSERT);
        for (int i = 0; i < ROWS; i++) {
            sqlite.sqlite3_bind_int64(insert, 1, i);
            sqlite.sqlite3_bind_double(insert, 2, i / 2.0);
            sqlite.sqlite3_bind_text(insert, 3, nameOf(i), -1, TRANSIENT);
            require(sqlite.sqlite3_step(insert) == DONE);
            sqlite.sqlite3_reset(insert);
        }
        sqlite.sqlite3_finalize(insert);
        execute(sqlite, db[0], "commit");
        Pointer select = prepare(sqlite, db[0], SELECT);
        double sum = 0;
        while (sqlite.sqlite3_step(select) == ROW) {
            sum += (double) sqlite.sqlite3_column_int64(select, 0)
                    + sqlite.sqlite3_column_double(select, 1)
                    + sqlite.sqlite3_column_text(select, 2).length();
        }
        sqlite.sqlite3_finalize(select);
        require(sqlite.sqlite3_close(db[0]) == OK);
        return sum;
    }

    private static Pointer prepare(Sqlite sqlite, Pointer db, String sql) {
        Pointer[] statement = new Pointer[1];
        require(sqlite.sqlite3_prepare_v2(db, sql, -1, statement, null) == OK);
        return statement[0];
    }

    private static void execute(Sqlite sqlite, Pointer db, String sql) {
        Pointer statement = prepare(sqlite, db, sql);
        require(sqlite.sqlite3_step(statement) == DONE);
        sqlite.sqlite3_finalize(statement);
    }

    private static double throughJdbc(Driver jdbc) {
        try (Connection db = jdbc.connect("jdbc:sqlite::memory:", new Properties());
                Statement statement = db.createStatement()) {
            statement.execute(CREATE);
            db.setAutoCommit(false);
            try (PreparedStatement insert = db.prepareStatement(INSERT)) {
                for (int i = 0; i < ROWS; i++) {
                    insert.setLong(1, i);
                    insert.setDouble(2, i / 2.0);
                    insert.setString(3, nameOf(i));
                    insert.addBatch();
                    if (i % 1000 == 0) {
                        insert.executeBatch();
                    }
                }
                insert.executeBatch();
            }
            db.commit();
            double sum = 0;
            try (ResultSet rows = statement.executeQuery(SELECT)) {
                while (rows.next()) {
                    sum += (double) rows.getLong(1)
                            + rows.getDouble(2)
                            + rows.getString(3).length();
                }
            }
            return sum;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String nameOf(int row) {
        return NAMES[row % NAMES.length];
    }

    private static void require(boolean right) {
        if (!right) {
            throw new IllegalStateException("SQLite gave a wrong result");
        }
    }
}
