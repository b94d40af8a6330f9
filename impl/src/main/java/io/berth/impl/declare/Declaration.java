package io.berth.impl.declare;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A backend's name, and how to find and treat its library. */
public record Declaration(
        String name,
        List<String> libraries,
        List<String> symbols,
        boolean optional,
        List<String> shared,
        @Nullable String init,
        @Nullable String fini,
        boolean lazy,
        boolean manual,
        Unload unload,
        @Nullable String sha256,
        List<String> backends,
        List<String> sources,
        @Nullable String url,
        @Nullable String host,
        @Nullable Isolation isolation,
        List<String> variables) {

    /** What becomes of a retired generation's mapping. */
    public enum Unload {
        AUTO,
        ALWAYS,
        NEVER
    }

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_+.-]{0,99}");
    private static final Pattern SYMBOL = Pattern.compile("[\\w.$]+");
    private static final Pattern VARIABLE = Pattern.compile("[$%]?\\{?([A-Za-z_]\\w*)[}%]?");
    private static final Pattern SHA_256 = Pattern.compile("[0-9a-f]{64}");
    private static final Pattern WORDS = Pattern.compile("[,;\\s]");
    private static final Set<String> KEYS_OF_AN_ALIAS = Set.of("name", "backends", "optional");
    private static final Map<String, String> KEYS = new TreeMap<>();

    static {
        List.of(
                        "name",
                        "library",
                        "symbols",
                        "optional",
                        "shared",
                        "init",
                        "fini",
                        "load",
                        "swap",
                        "unload",
                        "isolation",
                        "sha256",
                        "backends",
                        "sources",
                        "url",
                        "host",
                        "variables")
                .forEach(key -> KEYS.put(key, ""));
        Isolation.KEYS.forEach(key -> KEYS.put(key, ""));
    }

    public static Declaration parse(String place, String name, List<Entry> given) throws InvalidInput {
        try {
            return read(place, name, given);
        } catch (InvalidInput e) {
            throw Isolation.isAskedFor(given) ? e.with(Isolation.HOLDS_ITS_NAME) : e;
        }
    }

    private static Declaration read(String place, String name, List<Entry> given) throws InvalidInput {
        Optional<String> illegal = flawOfName(name);
        if (illegal.isPresent()) {
            throw new InvalidInput(place, illegal.get());
        }
        Entries entries = new Entries(place, given, KEYS);
        Entry named = entries.get("name");
        if (!named.text().isEmpty() && !named.text().equals(name)) {
            throw named.invalid(
                    "is '" + named.text() + "', but this declares '" + name + "'; remove the key, or make them agree");
        }

        List<String> libraries = libraries(entries.get("library"));
        return new Declaration(
                name,
                libraries.isEmpty() ? List.of(name) : libraries,
                symbols(entries.get("symbols")),
                entries.get("optional").flag(),
                entries.get("shared").items(WORDS),
                function(entries.get("init")),
                function(entries.get("fini")),
                entries.get("load").oneOf("eager", "lazy").equals("lazy"),
                entries.get("swap").oneOf("auto", "manual").equals("manual"),
                Unload.valueOf(
                        entries.get("unload").oneOf("auto", "always", "never").toUpperCase(Locale.ROOT)),
                checksum(entries.get("sha256")),
                backends(name, entries),
                entries.get("sources").items(Entry.COMMAS),
                entries.get("url").text().isEmpty() ? null : entries.get("url").text(),
                host(name, entries.get("host")),
                Isolation.parse(entries),
                variables(entries.get("variables")));
    }

    public static Optional<String> flawOfName(String name) {
        return NAME.matcher(name).matches()
                ? Optional.empty()
                : Optional.of(
                        "'" + name
                                + "' is no backend name; use up to 100 of A-Z a-z 0-9 _ + . - and start with a letter or digit");
    }

    public boolean isAlias() {
        return !backends.isEmpty();
    }

    private static @Nullable String host(String name, Entry entry) throws InvalidInput {
        return entry.text().isEmpty() ? null : another(name, entry.text(), entry);
    }

    private static String another(String name, String other, Entry entry) throws InvalidInput {
        Optional<String> illegal = flawOfName(other);
        if (illegal.isPresent() || other.equals(name)) {
            throw entry.invalid("is wrong: " + illegal.orElse("it names " + name + " itself"));
        }
        return other;
    }

    private static List<String> backends(String name, Entries entries) throws InvalidInput {
        Entry entry = entries.get("backends");
        List<String> backends = entry.items(WORDS).stream().distinct().toList();
        for (String backend : backends) {
            another(name, backend, entry);
        }
        for (String key : backends.isEmpty() ? Set.<String>of() : KEYS.keySet()) {
            if (!KEYS_OF_AN_ALIAS.contains(key) && !entries.get(key).isUnset()) {
                throw entries.get(key)
                        .invalid(
                                "cannot stand beside 'backends': an alias loads nothing; set it on the backends that it names");
            }
        }
        return backends;
    }

    private static List<String> libraries(Entry entry) throws InvalidInput {
        List<String> libraries = new ArrayList<>();
        for (String typed : entry.items(Entry.COMMAS)) {
            String item = Entry.withSlashes(typed);
            if (!item.contains("/") && item.chars().anyMatch(c -> Character.isWhitespace(c) || c == ':' || c == '|')) {
                throw entry.invalid("has '" + item + "'; separate libraries with commas, or write ./" + item
                        + " if it is one file");
            }
            libraries.add(Entry.withSlashes(
                    item.startsWith("./")
                            ? "./" + entry.path(item.substring(2))
                            : entry.path(item).toString()));
        }
        return List.copyOf(libraries);
    }

    private static List<String> variables(Entry entry) throws InvalidInput {
        List<String> names = new ArrayList<>();
        for (String item : entry.items(WORDS)) {
            Matcher name = VARIABLE.matcher(item);
            if (!name.matches()) {
                throw entry.invalid(
                        "has '" + item
                                + "', which is no name of an environment variable; give one such as CUDA_HOME, and put a path in 'library'");
            }
            names.add(name.group(1));
        }
        return List.copyOf(names);
    }

    private static List<String> symbols(Entry entry) throws InvalidInput {
        List<String> symbols = entry.items(WORDS);
        for (String symbol : symbols) {
            if (!SYMBOL.matcher(symbol).matches()) {
                throw entry.invalid("has '" + symbol + "', which is no symbol; give the bare name of a function");
            }
        }
        return symbols;
    }

    private static @Nullable String function(Entry entry) throws InvalidInput {
        List<String> symbols = symbols(entry);
        if (symbols.size() > 1) {
            throw entry.invalid("takes one function, and has " + symbols.size());
        }
        return symbols.isEmpty() ? null : symbols.get(0);
    }

    private static @Nullable String checksum(Entry entry) throws InvalidInput {
        String digits = entry.text().toLowerCase(Locale.ROOT);
        if (!digits.isEmpty() && !SHA_256.matcher(digits).matches()) {
            throw entry.invalid("must be the 64 hexadecimal digits that sha256sum prints, and nothing else");
        }
        return digits.isEmpty() ? null : digits;
    }
}
