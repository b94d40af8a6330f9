package io.berth.commands.verify;

/** What one check has found. */
public record Finding(String check, Outcome outcome, String detail) {
    /** A check is skipped when the backend has nothing for it to work on. */
    public enum Outcome {
        PASSED,
        SKIPPED,
        FAILED
    }

    /** Returns its line of the report. */
    public String line() {
        String mark = switch (outcome) {
            case PASSED -> "ok  ";
            case SKIPPED -> "skip";
            case FAILED -> "FAIL";
        };
        return mark + "  " + check + ": " + detail;
    }
}
