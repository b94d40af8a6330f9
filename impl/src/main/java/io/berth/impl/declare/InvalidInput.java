package io.berth.impl.declare;

/** Something that a user wrote cannot be used. The message names the place, the cause and the way out. */
public final class InvalidInput extends Exception {
    public InvalidInput(String place, String cause) {
        super(place + ": " + cause, null, false, false);
    }

    private InvalidInput(String message) {
        super(message, null, false, false);
    }

    InvalidInput with(String ending) {
        return new InvalidInput(getMessage() + ending);
    }
}
