package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Length;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import java.util.ArrayList;
import java.util.List;

/** A large C++ engine with a pool of threads, exceptions inside, and a struct that it fills. */
final class DuckDb implements Questions {
    interface C {
        String duckdb_library_version();

        int duckdb_open(String file, Pointer[] database);

        int duckdb_connect(Pointer database, Pointer[] connection);

        int duckdb_query(Pointer connection, String sql, Result[] result);

        long duckdb_value_int64(Result[] result, long column, long row);

        String duckdb_result_error(Result[] result);

        void duckdb_destroy_result(Result[] result);

        void duckdb_disconnect(Pointer[] connection);

        void duckdb_close(Pointer[] database);
    }

    @SuppressWarnings("ArrayRecordComponent") // That is how a struct has an array.
    record Result(
            @Length(3) long[] counts,
            @NullAllowed Pointer columns,
            @NullAllowed Pointer error,
            @NullAllowed Pointer internal) {}

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Pointer[] database = new Pointer[1];
        Pointer[] connection = new Pointer[1];
        c.duckdb_open(":memory:", database);
        c.duckdb_connect(database[0], connection);
        List<Object> answers = new ArrayList<>(List.of(c.duckdb_library_version()));
        for (String sql :
                List.of("select sum(hash(i) % 1000)::bigint from range(300000) t(i)", "select error('refused')")) {
            Result[] result = new Result[1];
            answers.add(
                    c.duckdb_query(connection[0], sql, result) == 0
                            ? c.duckdb_value_int64(result, 0, 0)
                            : c.duckdb_result_error(result));
            c.duckdb_destroy_result(result);
        }
        c.duckdb_disconnect(connection);
        c.duckdb_close(database);
        return answers;
    }
}
