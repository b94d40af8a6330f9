package io.berth.impl.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.impl.Rig;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Linkers;
import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class ServiceQueueTest {
    enum Move {
        SWAP,
        WITHDRAW,
        LET_ONE_EVENT_END,
        FILL_THE_HEAP_ONCE
    }

    private static final Linker LINKER = Linkers.best(Log.SYSTEM);

    private final Background background = new Background(Log.SYSTEM);

    @Property(seed = "20261229", tries = 60)
    void registryEndsAsWhatServesAndNeverHasTwoServices(@ForAll @Size(max = 25) List<Move> moves)
            throws InterruptedException {
        Semaphore listener = new Semaphore(0);
        AtomicBoolean fullHeap = new AtomicBoolean();
        Runnable event = () -> {
            if (fullHeap.getAndSet(false)) {
                throw new OutOfMemoryError("on purpose");
            }
            listener.acquireUninterruptibly();
        };
        List<String> told = new CopyOnWriteArrayList<>();
        List<Integer> published = new CopyOnWriteArrayList<>();
        Publisher registry = (backend, first) -> {
            event.run();
            told.add("R");
            published.add((Integer) first.get("step"));
            return new Publisher.Publication() {
                @Override
                public void update(Map<String, Object> properties) {
                    event.run();
                    told.add("M");
                    published.add((Integer) properties.get("step"));
                }

                @Override
                public void retract() {
                    event.run();
                    told.add("U");
                }
            };
        };
        ServiceQueue queue = new ServiceQueue(registry, background, Log.SYSTEM);
        List<Generation> withdrawn = new ArrayList<>();
        Generation generation = null;
        Backend serving = null;
        int last = -1;

        for (int step = 0; step < moves.size(); step++) {
            Move move = moves.get(step);
            if (move == Move.SWAP) {
                if (serving == null) {
                    generation = newGeneration();
                    serving = new Backend("x", generation, null, background, Log.SYSTEM);
                }
                queue.publish(serving, Map.of("step", step));
                last = step;
            } else if (move == Move.WITHDRAW && serving != null) {
                queue.withdraw("the test says so");
                withdrawn.add(generation);
                serving = null;
            } else if (move == Move.LET_ONE_EVENT_END) {
                listener.release();
            } else if (move == Move.FILL_THE_HEAP_ONCE) {
                fullHeap.set(true);
            }
        }
        listener.release(moves.size());
        queue.awaitIdle(Deadline.in(Rig.LIMIT));

        assertThat(String.join("", told)).matches(serving == null ? "(RM*U)*" : "(RM*U)*RM*");
        assertThat(published).isSorted().doesNotHaveDuplicates();
        assertThat(published.contains(last) || serving == null)
                .as("the last step is among %s", published)
                .isTrue();
        assertThat(withdrawn).allMatch(Generation::isSuperseded);
    }

    private Generation newGeneration() {
        LossSignal signal = new LossSignal();
        // A backend without clients asks its code for nothing else.
        Code code = (Code) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Code.class}, (proxy, method, arguments) -> signal);
        return new Generation(
                new GenerationContext("x", 1, LINKER, List.of()),
                code,
                background,
                () -> Retirement.COMPLETE,
                retired -> {});
    }
}
