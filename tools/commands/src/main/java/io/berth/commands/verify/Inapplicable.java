package io.berth.commands.verify;

/** A check has nothing to work on. The message says why. */
final class Inapplicable extends RuntimeException {
    Inapplicable(String message) {
        super(message);
    }
}
