package io.berth.impl.inspect;

/** A file is not a library that this process can load. The message is a predicate: "is empty". */
public final class Malformed extends Exception {
    public static final String COPY_AGAIN = "copy it again; it is tried as soon as it changes";

    private final String advice;

    public Malformed(String cause, String advice) {
        super(cause, null, false, false);
        this.advice = advice;
    }

    public static Malformed damaged(String how) {
        return new Malformed("is damaged: " + how, COPY_AGAIN);
    }

    public static Malformed zeroTail(String part) {
        return new Malformed("is incomplete: it has zeros where its " + part + " should be", COPY_AGAIN);
    }

    public static Malformed pastLimit(String what, long limit) {
        return new Malformed("has more than the limit of " + limit + " " + what, "check that the file is not damaged");
    }

    public String advice() {
        return advice;
    }
}
