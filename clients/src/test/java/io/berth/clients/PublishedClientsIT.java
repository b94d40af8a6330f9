package io.berth.clients;

import static io.berth.fixtures.PublishedClient.SQLITE;
import static io.berth.fixtures.PublishedClient.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.ClientDTO;
import io.berth.fixtures.PublishedClient;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.osgi.framework.Bundle;

/** The jars of zstd-jni, sqlite-jdbc and JNA's platform bindings, as Maven Central has them. */
class PublishedClientsIT {
    private Site site;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        site = new Site(directory);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @ParameterizedTest
    @EnumSource
    void runsOnAPrefixAndIsUpgradedAndRolledBack(PublishedClient client) throws Exception {
        put(client, 1);
        // libudev imports setvbuf, for which a retired copy would stay mapped.
        site.declare(client.backend, "clients = " + client.symbolicName, "unload = always");
        Bundle bundle = site.start(client.jars());
        String first = client.use(Site.loaderOf(bundle));
        assertThat(status(client).library)
                .startsWith(site.root.resolve("prefix").toString());
        assertThat(status(client).clients.get(0).state).isEqualTo(ClientDTO.State.CURRENT);

        put(client, 2);
        assertThat(client.use(Site.loaderOf(bundle))).isEqualTo(first);
        assertThat(status(client).notice).contains("stays on generation 1; run berth:reload " + client.backend);

        site.reload(client.backend);
        assertThat(client.use(Site.loaderOf(bundle))).isNotEqualTo(first);
        assertThat(status(client).notice).isNull();

        site.runtime.rollback(client.backend);
        assertThat(client.use(Site.loaderOf(bundle))).isEqualTo(first);
        if (client != SQLITE) {
            // DriverManager keeps every class loader of sqlite-jdbc.
            site.awaitOnlyTheActive(client.backend, client.fileName);
        }
    }

    @Test
    void ownBundleNativeCodeIsTheFallbackForALibraryInAPrefix() throws Exception {
        site.declare(ZSTD.backend, "clients = " + ZSTD.symbolicName);
        Bundle bundle = site.start(ZSTD.jars());
        String own = ZSTD.use(Site.loaderOf(bundle));
        assertThat(status(ZSTD).library).endsWith("/libzstd-jni-1.5.6-3.so");
        assertThat(status(ZSTD).clients.get(0).state).isEqualTo(ClientDTO.State.CURRENT);

        put(ZSTD, 2);
        site.reload(ZSTD.backend);
        assertThat(ZSTD.use(Site.loaderOf(bundle))).isNotEqualTo(own);

        Files.delete(site.root.resolve("prefix/lib").resolve(ZSTD.fileName));
        await().until(() -> status(ZSTD).library.endsWith("/libzstd-jni-1.5.6-3.so"));
        site.reload(ZSTD.backend);
        assertThat(ZSTD.use(Site.loaderOf(bundle))).isEqualTo(own);
    }

    @Test
    void statelessZstdIsSwappedUnderLoadWithNoFailedCall() throws Exception {
        byte[][] builds = {ZSTD.library(1), ZSTD.library(2)};
        site.put(ZSTD.backend, ZSTD.fileName, builds[0]);
        site.declare(ZSTD.backend, "clients = " + ZSTD.symbolicName, "stateless = true");
        Bundle bundle = site.start(ZSTD.jars());
        ClassLoader loader = Site.loaderOf(bundle);
        ThreadLocal<LongSupplier> roundTrip = ThreadLocal.withInitial(() -> roundTrip(bundle));
        long[] sizes = {roundTrip.get().getAsLong(), 0};

        int swaps = Rounds.of(8, 100);
        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(roundTrip.get().getAsLong()).isPositive())) {
            for (int i = 1; i <= swaps; i++) {
                site.put(ZSTD.backend, ZSTD.fileName, builds[i % 2]);
                long size = roundTrip.get().getAsLong();
                sizes[1] = i == 1 ? size : sizes[1];
                assertThat(size).isEqualTo(sizes[i % 2]).isNotEqualTo(sizes[1 - i % 2]);
            }
            site.awaitOnlyTheActive(ZSTD.backend, ZSTD.fileName);
        }
        assertThat(status(ZSTD).swaps).isEqualTo(swaps);
        assertThat(Site.loaderOf(bundle)).isSameAs(loader);
    }

    /** These two methods keep no context from one native call to the next, as those on arrays do. */
    private static LongSupplier roundTrip(Bundle bundle) {
        byte[] text = PublishedClient.sample();
        long length = text.length;
        Memory memory = new Memory(3 * length);
        memory.write(0, text, 0, text.length);
        return () -> {
            try {
                Class<?> zstd = bundle.loadClass("com.github.luben.zstd.Zstd");
                Method compress =
                        zstd.getMethod("compressUnsafe", long.class, long.class, long.class, long.class, int.class);
                Method decompress = zstd.getMethod("decompressUnsafe", long.class, long.class, long.class, long.class);
                long plain = Pointer.nativeValue(memory);
                long size = (Long) compress.invoke(null, plain + length, length, plain, length, 3);
                memory.setMemory(2 * length, length, (byte) 0);
                assertThat(decompress.invoke(null, plain + 2 * length, length, plain + length, size))
                        .isEqualTo(length);
                assertThat(Arrays.equals(memory.getByteArray(2 * length, text.length), text))
                        .isTrue();
                return size;
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    @Test
    void connectionThatOutlivesARefreshStillLocksTheNewCopyOut() throws Exception {
        put(SQLITE, 1);
        site.declare(SQLITE.backend, "clients = " + SQLITE.symbolicName);
        Bundle bundle = site.start(SQLITE.jars());
        try (Connection old = connect(bundle);
                Statement writer = old.createStatement()) {
            writer.execute("create table t (x)");
            writer.execute("begin exclusive");
            put(SQLITE, 2);
            site.reload(SQLITE.backend);

            try (Connection next = connect(bundle);
                    Statement other = next.createStatement()) {
                assertThatThrownBy(() -> other.execute("insert into t values (1)"))
                        .isInstanceOf(SQLException.class)
                        .hasMessageContaining("SQLITE_BUSY");
                writer.execute("commit");
                assertThat(other.executeUpdate("insert into t values (1)")).isOne();
            }
        }
    }

    private Connection connect(Bundle bundle) throws Exception {
        Driver driver =
                (Driver) bundle.loadClass("org.sqlite.JDBC").getConstructor().newInstance();
        return driver.connect("jdbc:sqlite:" + site.root.resolve("db") + "?busy_timeout=0", new Properties());
    }

    private void put(PublishedClient client, int build) throws Exception {
        site.put(client.backend, client.fileName, client.library(build));
    }

    private BackendDTO status(PublishedClient client) {
        return site.runtime.status(client.backend);
    }
}
