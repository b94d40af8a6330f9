package io.berth.call.function;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.MissingSymbolException;
import io.berth.call.text.Numerals;
import io.berth.call.text.Printed;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a C function, checked as far as is possible without its library. */
public final class NativeCall {
    private static final String NULL = "NULL";

    private final Prototype prototype;
    private final @Nullable Object[] arguments;

    private NativeCall(Prototype prototype, @Nullable Object[] arguments) {
        this.prototype = prototype;
        this.arguments = arguments;
    }

    /** Tells whether a word is meant as a prototype, and not as the name of an op. */
    public static boolean isPrototype(String word) {
        return word.strip().chars().anyMatch(c -> c == '(' || Character.isWhitespace(c));
    }

    /**
     * Reads a prototype and its arguments.
     *
     * @throws IllegalArgumentException if the prototype is malformed, or the arguments do not fit it
     */
    public static NativeCall parse(String prototypeText, List<String> words) {
        Prototype written = PrototypeParser.parse(prototypeText);
        int count = written.parameters().size();
        if (words.size() != count) {
            throw new IllegalArgumentException("%s takes %d argument%s, but got %d"
                    .formatted(written.name(), count, count == 1 ? "" : "s", words.size()));
        }
        List<CType> passed = new ArrayList<>(written.parameters());
        @Nullable Object[] arguments = new Object[count];
        for (int i = 0; i < count; i++) {
            try {
                arguments[i] = argument(passed.get(i), words.get(i));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "argument " + (i + 1) + " of " + written.name() + ": " + e.getMessage(), e);
            }
            // Java would extend the sign of a byte or short, and a callee may rely on zeros in the register.
            if (passed.get(i) == Scalar.UINT8 || passed.get(i) == Scalar.UINT16) {
                passed.set(i, Scalar.INT32);
                arguments[i] = Literals.parse(Scalar.INT32, words.get(i));
            }
        }
        return new NativeCall(new Prototype(written.result(), written.name(), passed), arguments);
    }

    /**
     * Makes the call, and returns what to print: the result, or for a {@code void} function each array that it may
     * have written.
     */
    public List<Printed> invoke(BackendProvider provider) {
        // A binding on the provider would outlive the command, and hold back an upgrade that drops the function.
        try (Lease lease = provider.acquire()) {
            if (!lease.has(prototype.name())) {
                throw new MissingSymbolException(provider.name() + " has no function " + prototype.name()
                        + "; 'nm -D' on its library lists those it has");
            }
            Class<?> type = CallInterface.of(prototype);
            return describe(type.getDeclaredMethods()[0].invoke(lease.bind(type), arguments));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new BackendException(prototype.name() + " failed: " + e.getCause(), e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("the generated interface is public", e);
        }
    }

    /** Returns what it would print if the function returned zero and wrote nothing. */
    public List<Printed> sample() {
        return describe(prototype.result() instanceof Scalar type ? Literals.parse(type, "0") : null);
    }

    private static @Nullable Object argument(CType type, String word) {
        if (type instanceof Scalar scalar) {
            return Literals.parse(scalar, word);
        }
        if (word.equals(NULL)) {
            return null;
        }
        if (type instanceof CType.ArrayOf array) {
            return Literals.parseArray(array.element(), word);
        }
        if (type instanceof CType.Text) {
            return word;
        }
        throw Numerals.refusal(word, "cannot be passed: write NULL, or declare what the pointer points to, as in int*");
    }

    private List<Printed> describe(@Nullable Object result) {
        if (prototype.result() instanceof CType.Nothing) {
            return writableArrays();
        }
        if (result == null) {
            return List.of(new Printed(NULL, Printed.Kind.TEXT));
        }
        return List.of(
                prototype.result() instanceof Scalar type
                        ? new Printed(Literals.print(type, result), kindOf(type))
                        : new Printed(result.toString(), Printed.Kind.TEXT));
    }

    private static Printed.Kind kindOf(Scalar type) {
        return switch (type) {
            case FLOAT -> Printed.Kind.FLOAT32;
            case DOUBLE -> Printed.Kind.FLOAT64;
            default -> Printed.Kind.EXACT;
        };
    }

    private List<Printed> writableArrays() {
        List<Printed> arrays = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            if (argument != null && prototype.parameters().get(i) instanceof CType.ArrayOf type && !type.constant()) {
                arrays.add(new Printed(Literals.printArray(type.element(), argument), kindOf(type.element())));
            }
        }
        return arrays;
    }
}
