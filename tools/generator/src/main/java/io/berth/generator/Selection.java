package io.berth.generator;

import io.berth.api.BackendException;
import io.berth.api.op.Catalogue;
import io.berth.api.op.OpSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses ops by their names. */
final class Selection {
    private static final Pattern SEPARATORS = Pattern.compile("[,;\\s]+");

    private Selection() {}

    static List<String> split(List<String> lists) {
        return lists.stream()
                .flatMap(SEPARATORS::splitAsStream)
                .filter(glob -> !glob.isEmpty())
                .toList();
    }

    /** An exclude may match nothing, so that one list serves several versions of a backend. */
    static Set<String> of(Catalogue catalogue, List<String> includes, List<String> excludes) {
        List<String> all = catalogue.ops().stream().map(OpSpec::name).toList();
        if (all.isEmpty()) {
            throw new BackendException(catalogue.name()
                    + " has no ops to generate wrappers for; to call a plain library's functions, bind an interface");
        }
        Set<String> selected = new HashSet<>(includes.isEmpty() ? all : List.of());
        for (String include : includes) {
            List<String> matches = matching(all, include, 0);
            if (matches.isEmpty()) {
                refuseOtherCase(all, "include", include);
                throw new BackendException("the include '" + include + "' matches no op of " + catalogue.name()
                        + "; 'berth describe' lists them");
            }
            selected.addAll(matches);
        }
        for (String exclude : excludes) {
            List<String> matches = matching(all, exclude, 0);
            if (matches.isEmpty()) {
                refuseOtherCase(all, "exclude", exclude);
            }
            matches.forEach(selected::remove);
        }
        if (selected.isEmpty()) {
            throw new BackendException("the excludes " + excludes + " leave no op of " + catalogue.name());
        }
        return selected;
    }

    private static void refuseOtherCase(List<String> all, String kind, String glob) {
        List<String> near = matching(all, glob, Pattern.CASE_INSENSITIVE);
        if (!near.isEmpty()) {
            throw new BackendException("the " + kind + " '" + glob
                    + "' matches no op, since letter case counts; there is '" + near.get(0) + "'");
        }
    }

    private static List<String> matching(List<String> names, String glob, int flags) {
        return names.stream()
                .filter(Pattern.compile(regexOf(glob), flags | Pattern.DOTALL).asMatchPredicate())
                .toList();
    }

    /** Each run between two stars takes its first match and is not tried again, so many stars cost no more than one. */
    private static String regexOf(String glob) {
        String[] runs = glob.split("\\*", -1);
        StringBuilder regex = new StringBuilder(literal(runs[0]));
        for (int i = 1; i < runs.length; i++) {
            regex.append(i < runs.length - 1 ? "(?>.*?" + literal(runs[i]) + ")" : ".*" + literal(runs[i]));
        }
        return regex.toString();
    }

    private static String literal(String run) {
        return run.codePoints()
                .mapToObj(character -> character == '?' ? "." : Pattern.quote(Character.toString(character)))
                .collect(Collectors.joining());
    }
}
