package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.Slot;
import java.util.ArrayList;
import java.util.List;

/** A callback for each row, a callback that calls back in, and a table of functions. */
final class Sqlite implements Questions {
    interface C {
        interface Row {
            int accept(@NullAllowed Pointer unused, int columns, Pointer values, Pointer names);
        }

        interface Function {
            void call(Pointer context, int count, Pointer arguments);
        }

        String sqlite3_sourceid();

        String sqlite3_libversion();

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

        Pointer sqlite3_vfs_find(String name);
    }

    interface Vfs {
        @Slot(8)
        int fullPathname(Pointer vfs, String name, int capacity, byte[] path);
    }

    private static final int UTF8 = 1;

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        List<Object> answers = new ArrayList<>(List.of(c.sqlite3_libversion(), c.sqlite3_sourceid()));
        Pointer[] db = new Pointer[1];
        answers.add(c.sqlite3_open(":memory:", db));
        C.Function twice =
                (context, count, arguments) -> c.sqlite3_result_int(context, 2 * c.sqlite3_value_int(first(arguments)));
        answers.add(c.sqlite3_create_function(db[0], "twice", 1, UTF8, null, twice, null, null));
        C.Row row = (unused, columns, values, names) -> {
            answers.add(Questions.text(values, 0));
            return 0;
        };
        answers.add(c.sqlite3_exec(db[0], "select twice(value) || 'ü' from json_each('[21, -1]')", row, null, null));
        answers.add(c.sqlite3_close(db[0]));
        Pointer vfs = c.sqlite3_vfs_find("unix");
        byte[] path = new byte[64];
        answers.add(vfs.bindTable(Vfs.class).fullPathname(vfs, "/no/such/../file", path.length, path));
        answers.add(Questions.text(path));
        return answers;
    }

    private static Pointer first(Pointer array) {
        return array.withLength(Pointer.BYTES).getPointer(0);
    }
}
