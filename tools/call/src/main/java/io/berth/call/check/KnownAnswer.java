package io.berth.call.check;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.call.function.NativeCall;
import io.berth.call.op.OpCall;
import io.berth.call.text.JsonStrings;
import io.berth.call.text.Numerals;
import io.berth.call.text.Printed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A call and what it must print, such as {@code 'int answer()' => 42}. The call is what follows the backend's name in
 * {@code berth call}. A function may write to its arrays, so each one of these is verified once.
 */
public final class KnownAnswer {
    public static final int MAX_LENGTH = 16_384;

    /** A result of any answer within the limit is shorter, even if each 0 prints as a double with all its digits. */
    private static final int MAX_PRINTED = 16 * MAX_LENGTH;

    private static final int SHOWN_CHARS = 200;

    /** What a call has printed, and what it should have. Each is cut short if it is long. */
    public record Mismatch(String actual, String expected) {}

    private final Function<BackendProvider, List<Printed>> call;
    private final String written;

    /** Empty for a C string, which is compared as text. */
    private final Optional<Answer> answer;

    private KnownAnswer(Function<BackendProvider, List<Printed>> call, String written, Optional<Answer> answer) {
        this.call = call;
        this.written = written;
        this.answer = answer;
    }

    /**
     * Reads a check, and finds the faults that show without its library.
     *
     * @throws IllegalArgumentException with what is wrong and what to write
     */
    public static KnownAnswer parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "it is longer than " + MAX_LENGTH + " characters; give it smaller arrays");
        }
        Words words = Words.of(text);
        List<String> arguments = new ArrayList<>();
        List<String> attributes = new ArrayList<>();
        sort(words.call(), arguments, attributes);
        if (arguments.isEmpty() || arguments.get(0).isBlank()) {
            throw new IllegalArgumentException("it has no call before =>; write it like 'int answer()' => 42");
        }
        String callee = arguments.remove(0);
        if (!NativeCall.isPrototype(callee)) {
            return ofOp(new OpCall(callee.strip(), arguments, attributes, List.of(), Path.of("")), words.answer());
        }
        if (!attributes.isEmpty()) {
            throw new IllegalArgumentException("--attr is for ops, not for C functions");
        }
        return ofFunction(NativeCall.parse(callee, arguments), words.answer());
    }

    private static void sort(List<String> words, List<String> arguments, List<String> attributes) {
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (word.equals("--")) {
                rest.forEachRemaining(arguments::add);
            } else if (word.equals("--attr")) {
                attributes.add(rest.hasNext() ? rest.next() : "");
            } else if (word.startsWith("--attr=")) {
                attributes.add(word.substring("--attr=".length()));
            } else if (word.startsWith("--")) {
                throw Numerals.refusal(word, "is no option of a check, which has only --attr; put -- before a string");
            } else {
                arguments.add(word);
            }
        }
    }

    private static KnownAnswer ofFunction(NativeCall call, String written) {
        List<Printed> sample = call.sample();
        if (sample.stream().anyMatch(piece -> piece.kind() == Printed.Kind.TEXT)) {
            return new KnownAnswer(call::invoke, written, Optional.empty());
        }
        Answer answer = Answer.parse(written);
        if (!answer.hasShapeOf(sample)) {
            throw new IllegalArgumentException(
                    sample.isEmpty()
                            ? "its function prints nothing, so write nothing after =>"
                            : "its answer must have the form of what the call prints: "
                                    + shortened(joined(sample, " ")));
        }
        if (answer.tolerance().isPresent() && sample.stream().allMatch(piece -> piece.kind() == Printed.Kind.EXACT)) {
            throw new IllegalArgumentException("a tolerance is for floats, and its function prints none; remove it");
        }
        return new KnownAnswer(provider -> spaced(call.invoke(provider)), written, Optional.of(answer));
    }

    private static List<Printed> spaced(List<Printed> lines) {
        return lines.stream()
                .map(line -> new Printed(line.text() + " ", line.kind()))
                .toList();
    }

    private static KnownAnswer ofOp(OpCall call, String written) {
        call.requireLiterals();
        Answer answer = Answer.parse(written);
        if (answer.tokens().isEmpty()) {
            throw new IllegalArgumentException("it has no answer after =>; write what berth call prints");
        }
        return new KnownAnswer(provider -> printedBy(call, provider), written, Optional.of(answer));
    }

    private static List<Printed> printedBy(OpCall call, BackendProvider provider) {
        List<Printed> pieces = new ArrayList<>();
        long[] length = {0};
        call.invoke(provider, piece -> {
            length[0] += piece.text().length();
            if (length[0] > MAX_PRINTED) {
                throw new BackendException("it printed more than the limit of " + MAX_PRINTED + " characters");
            }
            pieces.add(piece);
        });
        return pieces;
    }

    /** Makes the call, which throws what it throws in {@code berth call}. Returns nothing if its answer is right. */
    public Optional<Mismatch> verify(BackendProvider provider) {
        return compare(call.apply(provider));
    }

    Optional<Mismatch> compare(List<Printed> result) {
        String actual = joined(result, "");
        if (answer.isEmpty()) {
            // Only quotes can show the spaces and line breaks at the ends of a string.
            String quoted = JsonStrings.quote(actual);
            return written.equals(actual) || written.equals(quoted)
                    ? Optional.empty()
                    : Optional.of(new Mismatch(shortened(quoted), shortened(written)));
        }
        List<Printed> values = Answer.valuesOf(result);
        OptionalInt difference = answer.get().firstDifference(values);
        if (difference.isEmpty()) {
            return Optional.empty();
        }
        if (actual.length() <= SHOWN_CHARS && written.length() <= SHOWN_CHARS) {
            return Optional.of(new Mismatch(actual.strip(), written));
        }
        return Optional.of(new Mismatch(
                excerpt(values.stream().map(Printed::text).toList(), difference.getAsInt()),
                excerpt(answer.get().tokens(), difference.getAsInt())));
    }

    /** Long results may start alike, so each is shown from where they differ. */
    private static String excerpt(List<String> tokens, int from) {
        return (from == 0 ? "" : "... ") + shortened(String.join(" ", tokens.subList(from, tokens.size())));
    }

    private static String joined(List<Printed> pieces, String separator) {
        return pieces.stream().map(Printed::text).collect(Collectors.joining(separator));
    }

    private static String shortened(String text) {
        return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
    }
}
