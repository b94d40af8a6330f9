package io.berth.call.text;

/** A piece of what a call prints. No value is split between two pieces. */
public record Printed(String text, Kind kind) {
    /** What the piece shows, which its text alone does not tell: a float may print as {@code 2}, and so may a string. */
    public enum Kind {
        /** A C string as it is. */
        TEXT,
        /** Brackets, names, integers, booleans and quoted strings. */
        EXACT,
        /** Either of the floating-point types of 16 bits. */
        FLOAT16,
        FLOAT32,
        FLOAT64
    }
}
