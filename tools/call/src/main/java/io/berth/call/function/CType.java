package io.berth.call.function;

/** The C types that a command can pass or print. */
sealed interface CType permits Scalar, CType.Nothing, CType.Text, CType.ArrayOf, CType.OtherPointer {
    /** {@code void}. */
    record Nothing() implements CType {}

    /** {@code char*}. */
    record Text() implements CType {}

    /** A pointer to scalars. */
    record ArrayOf(Scalar element, boolean constant) implements CType {}

    /** A pointer to anything else, for which only {@code NULL} can be written. */
    record OtherPointer() implements CType {}
}
