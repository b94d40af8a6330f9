/* Asks what Sqlite.java asks. */
#include <sqlite3.h>
#include <stdio.h>

static void twice(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    sqlite3_result_int(context, 2 * sqlite3_value_int(arguments[0]));
}

static int row(void *unused, int columns, char **values, char **names) {
    (void)unused, (void)columns, (void)names;
    return puts(values[0]) < 0;
}

int main(void) {
    printf("%s\n%s\n", sqlite3_libversion(), sqlite3_sourceid());
    sqlite3 *db;
    printf("%d\n", sqlite3_open(":memory:", &db));
    printf("%d\n", sqlite3_create_function(db, "twice", 1, SQLITE_UTF8, NULL, twice, NULL, NULL));
    printf("%d\n", sqlite3_exec(db, "select twice(value) || 'ü' from json_each('[21, -1]')", row, NULL, NULL));
    printf("%d\n", sqlite3_close(db));
    sqlite3_vfs *vfs = sqlite3_vfs_find("unix");
    char path[64];
    printf("%d\n", vfs->xFullPathname(vfs, "/no/such/../file", sizeof path, path));
    puts(path);
}
