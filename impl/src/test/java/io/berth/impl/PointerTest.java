package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Lease;
import io.berth.api.MissingSymbolException;
import io.berth.api.StalePointerException;
import io.berth.api.bind.Length;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Slot;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
class PointerTest {
    private record Counter(int value, String label) {}

    @SuppressWarnings("ArrayRecordComponent") // That is how a struct has an array.
    private record Named(@Length(4) String name, @Length(2) short[] sizes) {}

    private interface Table {
        @Slot(0)
        int version();

        @Slot(value = 1, optional = true)
        void reserved();

        @Slot(2)
        int add(int a, int b);
    }

    private final Rig rig = new Rig();
    private final BackendProvider provider;
    private final Lease lease;
    private final Counters handles;

    PointerTest(String isolation) {
        rig.declare("handles", Map.of("isolation", isolation));
        provider = rig.install("handles", "handles.c", "-DVERSION=1");
        lease = provider.acquire();
        handles = lease.bind(Counters.class);
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void handleComesThroughAnOutParameterAndNullIsNull() {
        Pointer counter = handles.open(41);
        assertThat(handles.counter_next(counter)).isEqualTo(42);
        assertThat(handles.identity(counter)).isEqualTo(counter);
        assertThat(handles.identity(null)).isNull();
        assertThatNullPointerException().isThrownBy(() -> handles.counter_close(null));
    }

    @Test
    void memoryIsReadOnlyWithinAStatedLength() {
        Pointer opaque = handles.open(7);
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> opaque.get(0, int.class))
                .withMessageContaining("withLength");

        Pointer counter = opaque.withLength(16);
        assertThat(counter.get(0, Counter.class)).isEqualTo(new Counter(7, "counter"));
        counter.set(0, 99);
        assertThat(handles.counter_next(counter)).isEqualTo(100);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> counter.get(13, int.class));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> counter.get(-1, byte.class));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> counter.set(Long.MAX_VALUE, 1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> counter.read(0, new int[5]));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> counter.withLength(17));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> counter.slice(8, 8).get(8, byte.class));

        Pointer label = counter.getPointer(8);
        assertThat(label.withLength(1 << 30).getString(2)).isEqualTo("unter");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> label.withLength(7).getString(0))
                .withMessageContaining("no NUL");
    }

    @Test
    void scopeGivesZeroedMemoryUntilItCloses() {
        MemoryScope scope = lease.openScope();
        Pointer memory = scope.allocate(24);
        double[] read = {9, 9, 9};
        memory.write(8, new double[] {1.5});
        memory.read(0, read);
        assertThat(read).containsExactly(0, 1.5, 0);
        assertThat(scope.copyOf("grüß").getString(0)).isEqualTo("grüß");
        assertThat(handles.counter_next(scope.copyOf(new Counter(1, "mine")))).isEqualTo(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> memory.set(0, new Counter(1, "unowned")))
                .withMessageContaining("copyOf");
        assertThatThrownBy(() -> scope.allocate(Long.MAX_VALUE)).isInstanceOf(BackendException.class);

        scope.close();
        assertThatThrownBy(() -> memory.get(0, int.class))
                .isInstanceOf(StalePointerException.class)
                .hasMessageContaining("scope");
        assertThatThrownBy(() -> handles.counter_next(memory)).isInstanceOf(StalePointerException.class);
        assertThatThrownBy(() -> scope.allocate(1)).isInstanceOf(StalePointerException.class);
    }

    @Test
    void fixedFieldThatDoesNotFitIsRefused() {
        MemoryScope scope = lease.openScope();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scope.copyOf(new Named("four", new short[2])))
                .withMessageContaining("Named.name takes 5 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scope.copyOf(new Named("one", new short[3])))
                .withMessageContaining("Named.sizes has 3 elements");
    }

    @Test
    void pointerOfOneGenerationIsRefusedByTheNextBeforeNativeCodeRuns() {
        Pointer old = handles.open(0);
        rig.install("handles", "handles.c", "-DVERSION=2");
        try (Lease next = provider.acquire()) {
            Counters newer = next.bind(Counters.class);
            assertThat(newer.version()).isEqualTo(2);
            assertThatThrownBy(() -> newer.counter_next(old))
                    .isInstanceOf(StalePointerException.class)
                    .hasMessageContaining("from generation 1 of handles, and this call goes to generation 2");
            assertThatThrownBy(() -> newer.counter_open(0, new Pointer[] {old}))
                    .isInstanceOf(StalePointerException.class);
            assertThat(newer.live_counters()).isZero();
        }
        assertThat(handles.counter_next(old)).isEqualTo(1);
    }

    @Test
    void tableIsBoundBySlotAndEndsWithItsLease() {
        Table table = handles.table().bindTable(Table.class);
        assertThat(table.version()).isEqualTo(1);
        assertThat(table.add(2, 3)).isEqualTo(5);
        assertThatThrownBy(table::reserved)
                .isInstanceOf(MissingSymbolException.class)
                .hasMessageContaining("slot 1");
        assertThatThrownBy(() -> handles.table().withLength(16).bindTable(Table.class))
                .hasMessageContaining("lacks slot 2 (for Table.add)");
        assertThatThrownBy(() -> handles.table().bindTable(Counters.class)).hasMessageContaining("needs a @Slot");

        lease.close();
        assertThatThrownBy(table::version).isInstanceOf(BackendUnavailableException.class);
    }
}
