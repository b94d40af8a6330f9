package io.berth.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.BackendUnavailableException;
import io.berth.api.BindException;
import io.berth.api.Lease;
import io.berth.api.StalePointerException;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class FakeBackendTest {
    private interface Text {
        @Symbol("strlen")
        long length(String text);
    }

    interface Unmappable {
        void take(Object anything);
    }

    private interface Database {
        int open(Pointer[] out);

        int read(Pointer db, Pointer into);

        void watch(Pointer db, @Retained IntConsumer listener);
    }

    private record FakeDatabase(int content) implements Database {
        @Override
        public int open(Pointer[] out) {
            out[0] = FakeBackend.handle(0x1000);
            return 0;
        }

        @Override
        public int read(Pointer db, Pointer into) {
            into.set(0, content);
            return (int) db.address();
        }

        @Override
        public void watch(Pointer db, IntConsumer listener) {
            listener.accept(content);
        }
    }

    @Test
    void neitherJnaNorAFrameworkIsThere() {
        assertThatThrownBy(() -> Class.forName("com.sun.jna.Native")).isInstanceOf(ClassNotFoundException.class);
        assertThatThrownBy(() -> Class.forName("org.osgi.framework.Bundle")).isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void bindingFollowsASwapAndEndsWithTheBackend() {
        FakeBackend backend = FakeBackend.of("text", (Text) String::length);
        Text text = backend.provider().bind(Text.class);
        assertThat(text.length("four")).isEqualTo(4);
        assertThat(backend.provider().has("strlen")).isTrue();
        backend.swap((Text) any -> -1);
        assertThat(text.length("four")).isEqualTo(-1);

        backend.close();
        assertThatThrownBy(() -> text.length("")).isInstanceOf(BackendUnavailableException.class);
        assertThatThrownBy(() -> backend.swap((Text) any -> 0)).isInstanceOf(BackendUnavailableException.class);
    }

    @Test
    void realRulesApplyToInterfacesAndArguments() {
        try (FakeBackend backend = FakeBackend.of("text", (Text) any -> 0)) {
            assertThatThrownBy(() -> backend.provider().bind(Unmappable.class))
                    .isInstanceOf(BindException.class)
                    .hasMessageContaining("no C type");
            assertThatThrownBy(() -> backend.provider().bind(Database.class)).hasMessageContaining("on a lease only");
            Text text = backend.provider().bind(Text.class);
            assertThatNullPointerException().isThrownBy(() -> text.length(null));
            assertThatIllegalArgumentException().isThrownBy(() -> text.length("a\0"));
        }
    }

    @Test
    void swapIsRefusedForAMissingFunctionOrByAStep() {
        try (FakeBackend backend = FakeBackend.of("text", (Text) String::length)) {
            Text text = backend.provider().bind(Text.class);
            backend.provider()
                    .prepare(lease ->
                            assertThat(lease.bind(Text.class).length("ab")).isEqualTo(2));
            assertThatThrownBy(() -> backend.swap(new Object()))
                    .isInstanceOf(BackendException.class)
                    .hasMessageContaining("lacks symbol strlen");
            assertThatThrownBy(() -> backend.swap((Text) any -> 0)).hasMessageContaining("refused by a step");
            assertThat(text.length("four")).isEqualTo(4);
        }
    }

    @Test
    void leasesAreCountedAndTheirPointersKnowTheirGeneration() throws Exception {
        try (FakeBackend backend = FakeBackend.of("db", new FakeDatabase(1))) {
            Lease old = backend.provider().acquire();
            Database first = old.bind(Database.class);
            Pointer[] db = new Pointer[1];
            first.open(db);
            CompletableFuture<Boolean> told = new CompletableFuture<>();
            old.onSuperseded(() -> told.complete(true));

            backend.swap(new FakeDatabase(2));
            assertThat(told.get(60, TimeUnit.SECONDS)).isTrue();
            Lease current = backend.provider().acquire();
            assertThat(backend.openLeases()).isEqualTo(2);
            Pointer cell = old.openScope().allocate(4);
            assertThat(first.read(db[0], cell)).isEqualTo(0x1000);
            assertThat(cell.get(0, int.class)).isEqualTo(1);
            List<Integer> heard = new ArrayList<>();
            first.watch(db[0], heard::add);
            assertThat(heard).containsExactly(1);
            assertThatThrownBy(() -> current.bind(Database.class).read(db[0], cell))
                    .isInstanceOf(StalePointerException.class);

            old.close();
            assertThat(backend.openLeases()).isEqualTo(1);
        }
    }
}
