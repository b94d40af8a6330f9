package io.berth.call.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads a C prototype as a header would spell it.
 *
 * <pre>
 * prototype = ["extern"] type name "(" ["void" | parameter {"," parameter}] ")" [";"]
 * parameter = type [name] ["[" [length] "]"]
 * type      = (keyword {keyword} | tag name | typedef) {"*"}, with qualifiers anywhere
 * </pre>
 */
final class PrototypeParser {
    static final int MAX_LENGTH = 4096;
    static final int MAX_PARAMETERS = 64;

    private static final Pattern TOKEN = Pattern.compile("\\w+|\\.\\.\\.|\\S");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern LENGTH = Pattern.compile("\\w+");
    private static final Set<String> QUALIFIERS = Set.of("const", "volatile", "restrict", "__restrict", "__restrict__");
    private static final Set<String> TAGS = Set.of("enum", "struct", "union");
    private static final String END = "";

    /** A type as written, before an array suffix is applied. */
    private record Spelling(List<String> words, boolean constant, int stars) {}

    private final List<MatchResult> tokens;
    private int next;

    private PrototypeParser(String text) {
        tokens = TOKEN.matcher(text).results().toList();
    }

    /** Returns the prototype, or throws {@link IllegalArgumentException} with what is wrong and what to write. */
    static Prototype parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw refusal("it is longer than " + MAX_LENGTH + " characters; leave the parameters' names out");
        }
        return new PrototypeParser(text).prototype();
    }

    private Prototype prototype() {
        accept("extern");
        Spelling result = spelling();
        if (!atName()) {
            throw expected("a result type and then the function's name");
        }
        String name = take();
        expect("(");
        List<CType> parameters = parameters();
        expect(")");
        accept(";");
        if (!peek().equals(END)) {
            throw expected("nothing more");
        }
        CType resultType = resolve(result);
        if (resultType instanceof CType.ArrayOf || resultType instanceof CType.OtherPointer) {
            throw refusal("of pointers, only a char* result can be printed; write uintptr_t to see the address");
        }
        return new Prototype(resultType, name, parameters);
    }

    private List<CType> parameters() {
        if (peek().equals(")")) {
            return List.of();
        }
        List<CType> parameters = new ArrayList<>();
        do {
            parameters.add(parameter());
        } while (accept(","));
        if (parameters.equals(List.of(new CType.Nothing()))) {
            return List.of();
        }
        if (parameters.contains(new CType.Nothing())) {
            throw refusal("void cannot be one of several parameters");
        }
        if (parameters.size() > MAX_PARAMETERS) {
            throw refusal("it has more than " + MAX_PARAMETERS + " parameters; bind a Java interface instead");
        }
        return List.copyOf(parameters);
    }

    private CType parameter() {
        if (peek().equals("...")) {
            throw refusal("a variadic function cannot be called from here; bind a Java interface instead");
        }
        Spelling type = spelling();
        if (peek().equals("(")) {
            throw refusal("a function pointer cannot be written here; declare it as void* and pass NULL");
        }
        if (atName()) {
            take();
        }
        if (!accept("[")) {
            return resolve(type);
        }
        if (LENGTH.matcher(peek()).matches()) {
            take();
        }
        expect("]");
        return resolve(new Spelling(type.words(), type.constant(), type.stars() + 1));
    }

    private Spelling spelling() {
        boolean constant = qualifiers();
        List<String> words = new ArrayList<>();
        if (TAGS.contains(peek())) {
            words.add(take());
            if (!atName()) {
                throw expected("a name");
            }
            words.add(take());
        } else if (atName()) {
            words.add(take());
        } else {
            while (TypeNames.continues(words, peek())) {
                words.add(take());
                constant |= qualifiers();
            }
        }
        if (words.isEmpty()) {
            throw expected("a type");
        }
        constant |= qualifiers();
        int stars = 0;
        for (; accept("*"); stars++) {
            qualifiers();
        }
        return new Spelling(words, constant, stars);
    }

    /** Skips qualifiers, and tells whether {@code const} was among them. */
    private boolean qualifiers() {
        boolean constant = false;
        while (QUALIFIERS.contains(peek())) {
            constant |= take().equals("const");
        }
        return constant;
    }

    private static CType resolve(Spelling type) {
        List<String> words = type.words();
        Optional<Scalar> scalar = words.get(0).equals("enum") ? Optional.of(Scalar.INT32) : TypeNames.scalar(words);
        if (type.stars() == 1 && words.equals(List.of("char"))) {
            return new CType.Text();
        }
        if (type.stars() == 1 && scalar.isPresent()) {
            return new CType.ArrayOf(scalar.get(), type.constant());
        }
        if (type.stars() > 0) {
            return new CType.OtherPointer();
        }
        if (words.equals(List.of("void"))) {
            return new CType.Nothing();
        }
        return scalar.orElseThrow(() -> refusal("the type '" + String.join(" ", words) + "' is not supported; write an"
                + " integer type such as int, size_t or uint8_t, or float, double, bool or a pointer"));
    }

    private boolean atName() {
        String token = peek();
        return WORD.matcher(token).matches()
                && !TypeNames.KEYWORDS.contains(token)
                && !QUALIFIERS.contains(token)
                && !TAGS.contains(token);
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next).group() : END;
    }

    private String take() {
        return tokens.get(next++).group();
    }

    private boolean accept(String token) {
        boolean present = peek().equals(token);
        if (present) {
            next++;
        }
        return present;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    private IllegalArgumentException expected(String what) {
        String found =
                peek().equals(END) ? "it ends" : "column " + (tokens.get(next).start() + 1) + " has '" + peek() + "'";
        return refusal("expected " + what + ", but " + found + "; write it like 'double pow(double, double)'");
    }

    private static IllegalArgumentException refusal(String cause) {
        return new IllegalArgumentException("bad prototype: " + cause);
    }
}
