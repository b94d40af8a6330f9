package io.berth.call.function;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The spellings of C's arithmetic types. */
final class TypeNames {
    /** The words that combine, in any order, into a type. */
    static final Set<String> KEYWORDS = Set.of(
            "void",
            "char",
            "short",
            "int",
            "long",
            "signed",
            "unsigned",
            "float",
            "double",
            "bool",
            "_Bool",
            // No scalar is spelled with these. They are listed so that none is taken for a parameter's name.
            "_Complex",
            "__complex",
            "__complex__",
            "_Imaginary",
            "_Atomic",
            "__int8",
            "__int16",
            "__int32",
            "__int64",
            "__int128");

    private static final Map<List<String>, Scalar> SCALARS = new HashMap<>();

    static {
        spell(Scalar.BOOL, "bool", "_Bool");
        spell(Scalar.INT8, "signed char", "int8_t");
        spell(
                System.getProperty("os.name").equals("Linux")
                                && System.getProperty("os.arch").equals("aarch64")
                        ? Scalar.UINT8
                        : Scalar.INT8,
                "char");
        spell(Scalar.UINT8, "unsigned char", "uint8_t");
        spell(Scalar.INT16, "short", "short int", "signed short", "signed short int", "int16_t");
        spell(Scalar.UINT16, "unsigned short", "unsigned short int", "uint16_t");
        spell(Scalar.INT32, "int", "signed", "signed int", "int32_t");
        spell(Scalar.UINT32, "unsigned", "unsigned int", "uint32_t");
        spell(Scalar.LONG, "long", "long int", "signed long", "signed long int");
        spell(Scalar.UNSIGNED_LONG, "unsigned long", "unsigned long int");
        spell(Scalar.INT64, "long long", "long long int", "signed long long", "signed long long int", "int64_t");
        spell(Scalar.UINT64, "unsigned long long", "unsigned long long int", "uint64_t");
        // The API fixes a pointer at 64 bits.
        spell(Scalar.INT64, "ssize_t", "ptrdiff_t", "intptr_t");
        spell(Scalar.UINT64, "size_t", "uintptr_t");
        spell(Scalar.FLOAT, "float");
        spell(Scalar.DOUBLE, "double");
    }

    private TypeNames() {}

    /** Tells whether a word is part of a type. {@code complex} is a macro, and after an integer type it is a name. */
    static boolean continues(List<String> words, String next) {
        return KEYWORDS.contains(next)
                || (next.equals("complex") && (words.contains("float") || words.contains("double")));
    }

    static Optional<Scalar> scalar(List<String> words) {
        return Optional.ofNullable(SCALARS.get(sorted(words)));
    }

    private static void spell(Scalar type, String... spellings) {
        for (String spelling : spellings) {
            SCALARS.put(sorted(List.of(spelling.split(" ", -1))), type);
        }
    }

    private static List<String> sorted(List<String> words) {
        return words.stream().sorted().toList();
    }
}
