package io.berth.generator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.lang.model.SourceVersion;

/**
 * Hands out distinct identifiers. A reserved word gets an underscore, and a name that is taken a number, as in
 * {@code assert_} and {@code add_2}. No name in camel case has either form.
 */
final class NameScope {
    /** The methods of every object, which a record's components may not be named after either. */
    private static final Set<String> INHERITED = Set.of(
            "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait", "yield");

    private final Set<String> reserved;
    private final UnaryOperator<String> key;
    private final Map<String, Integer> uses = new HashMap<>();

    private NameScope(Set<String> reserved, UnaryOperator<String> key) {
        this.reserved = reserved;
        this.key = key;
    }

    static NameScope forMembers(Set<String> alsoReserved) {
        Set<String> reserved = new HashSet<>(INHERITED);
        reserved.addAll(alsoReserved);
        return new NameScope(reserved, UnaryOperator.identity());
    }

    /** Returns the scope for what comes before {@code Options} and {@code Outputs}. Some file systems ignore case. */
    static NameScope forTypesBeside(String facade) {
        UnaryOperator<String> lowerCase = name -> name.toLowerCase(Locale.ROOT);
        return new NameScope(Set.of(lowerCase.apply(facade).replaceFirst("(options|outputs)$", "")), lowerCase);
    }

    String take(String wanted) {
        int use = uses.merge(key.apply(wanted), 1, Integer::sum);
        String name = use == 1 ? wanted : wanted + "_" + use;
        return SourceVersion.isKeyword(name) || reserved.contains(key.apply(name)) ? name + "_" : name;
    }
}
