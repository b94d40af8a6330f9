package io.berth.call.op;

import io.berth.api.BackendException;
import io.berth.api.op.DataType;
import io.berth.api.op.Tensors;
import io.berth.call.npy.NpyReader;
import io.berth.call.tensor.Literal;
import io.berth.call.text.TypedPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One tensor of a command line, before its type is settled. */
sealed interface Operand permits Stored, Typed {
    /** What is meant as a literal, so that a typing error in it is an error and not a string. */
    Pattern LITERAL = Pattern.compile(
            "(?is)\\s*+(?:[\\[\"'(].*|[-+.]?\\d[\\d.e+-]*+|0x\\p{XDigit}++|true|false|nan|[+-]?inf(?:inity)?"
                    + "|(?:q?u?int|b?float|complex|bool|string)\\w*+(?:\\[[^]]*+])?:.*"
                    + "|[<>|=]?\\w++(?:\\[[^]]*+])?\\s*+:\\s*+\\[.*)\\s*+");

    /** What is meant as numbers or as a file of them, where an input need not be a string. */
    Pattern MISTAKEN_NUMBERS = Pattern.compile(
            "(?is)\\s*+(?:.*\\.(?:npz|npy\\.\\w++|csv|tsv|pth?|pkl|h5|hdf5|mat|safetensors|parquet|bin|raw)"
                    + "|(?:[<>|=]?[biufc]\\d{1,2}|double|half|long|short|byte)(?:\\[[^]]*+])?:.*"
                    + "|\\{?[-+.]?\\d[\\d.,;e+\\s-]*+[dfjl}]?)\\s*+");

    /** Returns the type that it has whatever the op wants. */
    @Nullable
    DataType type();

    static boolean namesFile(String word) {
        return word.strip().toLowerCase(Locale.ROOT).endsWith(".npy");
    }

    /**
     * Reads a word.
     *
     * @param allowed empty for any type. If it may be a string, a word that is nothing else stands for itself.
     */
    static Operand of(String word, List<DataType> allowed, Path directory, Tensors tensors) {
        if (namesFile(word)) {
            try {
                return new Stored(NpyReader.read(directory.resolve(TypedPaths.parse(word.strip())), tensors));
            } catch (IOException e) {
                throw new BackendException(word + " " + e.getMessage(), e);
            }
        }
        if (LITERAL.matcher(word).matches()) {
            return new Typed(Literal.parse(word));
        }
        boolean strings = allowed.isEmpty() || allowed.contains(DataType.STRING);
        if (strings && (allowed.size() == 1 || !MISTAKEN_NUMBERS.matcher(word).matches())) {
            return new Typed(Literal.of(word));
        }
        try {
            return new Typed(Literal.parse(word));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + "; a file's name has to end in .npy"
                            + (strings ? ", and a string like this needs double quotes" : ""),
                    e);
        }
    }
}
