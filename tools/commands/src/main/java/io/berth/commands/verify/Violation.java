package io.berth.commands.verify;

/** The backend has broken a rule. The message says which, and on what. */
final class Violation extends RuntimeException {
    Violation(String message) {
        super(message);
    }

    Violation(Object subject, String cause) {
        super(subject + ": " + cause);
    }
}
