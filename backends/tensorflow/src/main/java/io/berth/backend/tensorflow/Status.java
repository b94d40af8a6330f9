package io.berth.backend.tensorflow;

import io.berth.api.OpException;
import java.util.List;

/** A {@code TF_Status} for the calls that one thread makes on behalf of one op. */
final class Status implements AutoCloseable {
    /** The names of {@code TF_Code}, by number. */
    private static final List<String> CODES = List.of(
            "OK",
            "CANCELLED",
            "UNKNOWN",
            "INVALID_ARGUMENT",
            "DEADLINE_EXCEEDED",
            "NOT_FOUND",
            "ALREADY_EXISTS",
            "PERMISSION_DENIED",
            "RESOURCE_EXHAUSTED",
            "FAILED_PRECONDITION",
            "ABORTED",
            "OUT_OF_RANGE",
            "UNIMPLEMENTED",
            "INTERNAL",
            "UNAVAILABLE",
            "DATA_LOSS",
            "UNAUTHENTICATED");

    private final CApi c;
    private final String op;
    private final long address;

    Status(CApi c, String op) {
        this.c = c;
        this.op = op;
        address = c.TF_NewStatus();
    }

    long address() {
        return address;
    }

    /** Throws if the last call failed. */
    void check() {
        int code = c.TF_GetCode(address);
        if (code != 0) {
            throw failure(code < CODES.size() ? CODES.get(code) : OpException.FAILED, c.TF_Message(address));
        }
    }

    /** Returns what the last call made. Only a null tells of failure, which saves asking for the code. */
    long require(long made) {
        if (made == 0) {
            check();
            throw failure(OpException.FAILED, "TensorFlow gave neither a result nor a reason");
        }
        return made;
    }

    OpException failure(String code, String cause) {
        return new OpException(op, code, cause);
    }

    @Override
    public void close() {
        c.TF_DeleteStatus(address);
    }
}
