package io.berth.clients.bundle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.Version;
import org.osgi.framework.VersionRange;
import org.osgi.framework.namespace.NativeNamespace;

/** Chooses a clause of {@code Bundle-NativeCode}. A framework makes the same choice, and has no call that tells it. */
final class NativeCodeHeader {
    private static final Pattern CLAUSE = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\")++");
    private static final Pattern PART = Pattern.compile("(?:[^;\"]++|\"[^\"]*+\")++");

    private record Parameter(String name, String value) {}

    private NativeCodeHeader() {}

    /**
     * Returns the paths of the first clause that suits a machine.
     *
     * @param machine the attributes of the framework's {@code osgi.native} capability
     */
    static List<String> paths(String header, Map<String, Object> machine) {
        for (String clause : split(CLAUSE, header)) {
            List<String> paths = new ArrayList<>();
            List<Parameter> parameters = new ArrayList<>();
            for (String part : split(PART, clause)) {
                String[] sides = part.split("=", 2);
                if (sides.length == 2 && !part.startsWith("\"")) {
                    parameters.add(new Parameter(sides[0].strip().toLowerCase(Locale.ROOT), unquoted(sides[1])));
                } else if (!part.equals("*")) {
                    paths.add(unquoted(part));
                }
            }
            if (suits(parameters, machine)) {
                return paths;
            }
        }
        return List.of();
    }

    private static boolean suits(List<Parameter> parameters, Map<String, Object> machine) {
        return admits(
                        parameters,
                        Constants.BUNDLE_NATIVECODE_OSNAME,
                        name -> isAmong(name, machine.get(NativeNamespace.CAPABILITY_OSNAME_ATTRIBUTE)))
                && admits(
                        parameters,
                        Constants.BUNDLE_NATIVECODE_PROCESSOR,
                        name -> isAmong(name, machine.get(NativeNamespace.CAPABILITY_PROCESSOR_ATTRIBUTE)))
                && admits(
                        parameters,
                        Constants.BUNDLE_NATIVECODE_LANGUAGE,
                        name -> isAmong(name, machine.get(NativeNamespace.CAPABILITY_LANGUAGE_ATTRIBUTE)))
                && admits(
                        parameters,
                        Constants.BUNDLE_NATIVECODE_OSVERSION,
                        range -> machine.get(NativeNamespace.CAPABILITY_OSVERSION_ATTRIBUTE) instanceof Version version
                                && new VersionRange(range).includes(version))
                && admits(parameters, Constants.SELECTION_FILTER_ATTRIBUTE, filter -> matches(filter, machine));
    }

    /** A parameter that is repeated gives alternatives. */
    private static boolean admits(List<Parameter> parameters, String name, Predicate<String> holds) {
        List<String> values = parameters.stream()
                .filter(each -> each.name().equals(name))
                .map(Parameter::value)
                .toList();
        return values.isEmpty() || values.stream().anyMatch(holds);
    }

    private static boolean isAmong(String name, @Nullable Object aliases) {
        Collection<?> all = aliases instanceof Collection<?> several
                ? several
                : aliases instanceof Object[] array ? List.of(array) : List.of(String.valueOf(aliases));
        return all.stream()
                .anyMatch(alias -> alias.toString().replace(" ", "").equalsIgnoreCase(name.replace(" ", "")));
    }

    private static boolean matches(String filter, Map<String, Object> machine) {
        try {
            return FrameworkUtil.createFilter(filter).matches(machine);
        } catch (InvalidSyntaxException e) {
            return false;
        }
    }

    private static List<String> split(Pattern item, String text) {
        return item.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(String::strip)
                .filter(each -> !each.isEmpty())
                .toList();
    }

    private static String unquoted(String text) {
        return text.strip().replaceFirst("^\"(.*)\"$", "$1");
    }
}
