/* Asks what DuckDb.java asks. */
#include <stdio.h>
#include <stdint.h>

typedef struct {
    uint64_t counts[3];
    void *columns, *error, *internal;
} Result;

const char *duckdb_library_version(void);
int duckdb_open(const char *file, void **database);
int duckdb_connect(void *database, void **connection);
int duckdb_query(void *connection, const char *sql, Result *result);
int64_t duckdb_value_int64(Result *result, uint64_t column, uint64_t row);
const char *duckdb_result_error(Result *result);

int main(void) {
    void *database, *connection;
    if (duckdb_open(":memory:", &database) || duckdb_connect(database, &connection)) return 1;
    puts(duckdb_library_version());
    Result result;
    if (duckdb_query(connection, "select sum(hash(i) % 1000)::bigint from range(300000) t(i)", &result)) return 1;
    printf("%ld\n", duckdb_value_int64(&result, 0, 0));
    duckdb_query(connection, "select error('refused')", &result);
    puts(duckdb_result_error(&result));
}
