package io.berth.impl.reconcile;

import io.berth.api.BackendException;
import io.berth.api.BackendUnavailableException;
import io.berth.impl.kind.Pipeline;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Retry;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;

/** What operators and plug-ins have asked of one backend. Any thread may add to it. */
final class Requests {
    interface Action {
        void run(Pipeline pipeline) throws Refusal, InterruptedException;
    }

    /** @param subject starts the message if it is refused */
    private record Request(String subject, Action action, CompletableFuture<Boolean> done) {
        void carryOut(Pipeline pipeline) throws InterruptedException {
            try {
                action.run(pipeline);
                done.complete(true);
            } catch (Refusal refusal) {
                done.completeExceptionally(new BackendException(subject + " " + refusal.getMessage() + "; "
                        + refusal.failure().advice()));
            } catch (RuntimeException e) {
                done.completeExceptionally(e);
            } finally {
                // Does nothing unless an error or an interrupt has left the caller waiting.
                Retry.untilDone(() ->
                        done.completeExceptionally(new BackendException(subject + " could not be made; see the log")));
            }
        }
    }

    private final Queue<Request> open = new ConcurrentLinkedQueue<>();
    private final Runnable wake;

    Requests(Runnable wake) {
        this.wake = wake;
    }

    Future<Boolean> add(String subject, Action action) {
        Request request = new Request(subject, action, new CompletableFuture<>());
        open.add(request);
        wake.run();
        return request.done();
    }

    /** Starts the next as a job. Returns nothing if there is none. */
    Optional<Deadline> startNext(Jobs jobs, Pipeline pipeline) {
        return Optional.ofNullable(open.peek())
                .flatMap(next -> jobs.change(() -> {
                    open.remove(next);
                    next.carryOut(pipeline);
                }));
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    void refuseAll() {
        for (Request request = open.poll(); request != null; request = open.poll()) {
            request.done().completeExceptionally(new BackendUnavailableException("Berth has stopped"));
        }
    }
}
