package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.StalePointerException;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.Pointer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Pointers that go to callbacks and to other backends, as they can within one process. */
class SharedPointersTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final BackendProvider provider = rig.install("handles", "handles.c", "-DVERSION=1");
    private final Lease lease = provider.acquire();
    private final Handles handles = lease.bind(Handles.class);

    @Test
    void pointerMayGoToAnotherLeaseOrBackendUntilItsOwnLeaseCloses() {
        Pointer counter = handles.open(0);
        Handles sameGeneration = provider.acquire().bind(Handles.class);
        Handles otherBackend =
                rig.install("other", "handles.c", "-DVERSION=9").acquire().bind(Handles.class);
        assertThat(sameGeneration.counter_next(counter)).isEqualTo(1);
        assertThat(otherBackend.counter_next(counter)).isEqualTo(2);

        lease.close();
        assertThatThrownBy(() -> sameGeneration.counter_next(counter))
                .isInstanceOf(StalePointerException.class)
                .hasMessageContaining("has closed");
        assertThatThrownBy(() -> otherBackend.counter_next(counter)).isInstanceOf(StalePointerException.class);
        assertThatThrownBy(() -> counter.withLength(4).get(0, int.class)).isInstanceOf(StalePointerException.class);
    }

    @Test
    void pointerReachesOnlyItsOwnGenerationUnderAnyOfItsNames() {
        rig.declare("alias", Map.of("backends", "handles"));
        rig.declare("outer", Map.of("backends", "alias"));
        List<String> names = List.of("handles", "alias", "outer");
        List<Handles> first = names.stream().map(this::onALease).toList();
        rig.install("handles", "handles.c", "-DVERSION=2");
        List<Handles> second = names.stream().map(this::onALease).toList();

        for (Handles maker : first) {
            Pointer counter = maker.open(0);
            assertThat(first.stream().map(same -> same.counter_next(counter))).containsExactly(1, 2, 3);
            assertThat(second)
                    .allSatisfy(newer -> assertThatThrownBy(() -> newer.counter_next(counter))
                            .isInstanceOf(StalePointerException.class));
        }
    }

    private Handles onALease(String name) {
        return rig.provider(name).acquire().bind(Handles.class);
    }

    @Test
    void pointerThatComesBackFromACallKeepsItsGuards() {
        Handles other =
                rig.install("other", "handles.c", "-DVERSION=9").acquire().bind(Handles.class);
        MemoryScope scope = lease.openScope();
        Pointer[] inOut = {handles.open(0), scope.allocate(8)};
        Pointer inside = other.advance(inOut[1], inOut);
        assertThat(inOut[1].length()).isEqualTo(8);
        assertThat(inside.length()).isEqualTo(7);

        scope.close();
        assertThatThrownBy(() -> inOut[1].get(0, byte.class)).isInstanceOf(StalePointerException.class);
        assertThatThrownBy(() -> inside.get(0, byte.class)).isInstanceOf(StalePointerException.class);
        Handles newer =
                rig.install("handles", "handles.c", "-DVERSION=2").acquire().bind(Handles.class);
        assertThatThrownBy(() -> newer.counter_next(inOut[0])).isInstanceOf(StalePointerException.class);
    }

    @Test
    void callbackReadsThroughItsPointers() {
        int[] values = {3, 1, 2};
        handles.sort(
                values,
                3,
                (left, right) -> left.withLength(4).get(0, int.class)
                        - right.withLength(4).get(0, int.class));
        assertThat(values).containsExactly(1, 2, 3);
    }
}
