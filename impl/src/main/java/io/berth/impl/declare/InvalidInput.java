package io.berth.impl.declare;

/** Something that a user wrote cannot be used. The message names the place, the cause and the way out. */
public final class InvalidInput extends Exception {
    private final boolean blocksName;

    public InvalidInput(String place, String cause) {
        this(place + ": " + cause, false);
    }

    InvalidInput(String message, boolean blocksName) {
        super(message, null, false, false);
        this.blocksName = blocksName;
    }

    InvalidInput blockingItsName(String because) {
        return new InvalidInput(getMessage() + because, true);
    }

    /** Tells whether no other declaration of the name may load a library until this one is valid. */
    public boolean blocksName() {
        return blocksName;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
