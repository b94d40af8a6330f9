package io.berth.impl.call.link;

import io.berth.api.BackendCrashedException;

/** A downcall whose process had died before it could take it. Nothing of it has run, so it may go to the next one. */
public final class Undelivered extends BackendCrashedException {
    public Undelivered(String message) {
        super(message);
    }
}
