package io.berth.impl.declare;

import io.berth.impl.os.Locales;
import io.berth.impl.os.UserDirectories;
import io.berth.impl.support.Text;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.Version;

/**
 * One key and its value as a user gave them.
 *
 * @param value text, or an array or collection whose elements are taken whole
 */
public record Entry(String place, String key, Object value) {
    static final Pattern COMMAS = Pattern.compile("[,;\\r\\n]");

    private static final Pattern WORDS = Pattern.compile("[,;\\s]");
    private static final Pattern LINES = Pattern.compile("[\\r\\n]");
    private static final int MAX_ITEMS = 1000;
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?)\\s*(ms|s|m|min)?");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})\\s*(?:([kmg])(?:i?b)?)?");
    private static final Pattern VERSION =
            Pattern.compile("[vV]?(\\d{1,9})(?:\\.(\\d{1,9})(?:\\.(\\d{1,9})(?:\\.([\\w-]+))?)?)?(?:-([\\w-]+))?");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern COMMENT = Pattern.compile("\\s#");
    private static final Pattern CONTAINER_KEY = Pattern.compile(
            "(service|component|osgi|felix|org\\.apache\\.karaf|org\\.apache\\.felix)\\..*|[.:_].*|(?!check\\.).*\\.target");

    public Entry {
        key = trimmed(key).toLowerCase(Locale.ROOT);
        value = value instanceof Object[] array ? Arrays.asList(array) : value;
    }

    /** Returns the entries of a map, without those that containers add to every configuration. */
    public static List<Entry> of(String place, Map<String, ?> properties) {
        return new TreeMap<String, Object>(properties)
                .entrySet().stream()
                        .map(each -> new Entry(place, each.getKey(), each.getValue()))
                        .filter(entry -> !CONTAINER_KEY.matcher(entry.key()).matches())
                        .toList();
    }

    /** Text pasted from a page brings no-break spaces, and some editors start a file with a byte order mark. */
    static String trimmed(String text) {
        return text.replace('\u00a0', ' ').replace('\ufeff', ' ').strip();
    }

    /** Spells a path with the separator that every platform takes. */
    public static String withSlashes(String path) {
        return path.replace(File.separatorChar, '/');
    }

    InvalidInput invalid(String cause) {
        return new InvalidInput(place, key + " " + cause);
    }

    InvalidInput unknown(Collection<String> keys) {
        List<String> near = NearNames.of(key, keys);
        return new InvalidInput(
                place,
                "unknown key '" + key + "'; "
                        + (near.isEmpty() ? "the keys are " + Text.join(keys) : "did you mean '" + near.get(0) + "'?"));
    }

    String text() throws InvalidInput {
        List<String> all = items(LINES);
        if (all.size() > 1) {
            throw invalid("takes one value, and has " + all.size());
        }
        return all.isEmpty() ? "" : all.get(0);
    }

    List<String> items(Pattern separator) throws InvalidInput {
        Collection<?> parts;
        if (value instanceof Collection<?> collection) {
            parts = collection;
        } else {
            String text = unquoted(value.toString());
            if (COMMENT.matcher(text).find()) {
                throw invalid("has a '#' in its value; a comment needs a line of its own");
            }
            boolean bracketed = text.startsWith("[") && text.endsWith("]");
            parts = Arrays.asList(separator.split(bracketed ? text.substring(1, text.length() - 1) : text, -1));
        }
        List<String> items = new ArrayList<>();
        parts.stream()
                .map(part -> unquoted(String.valueOf(part)))
                .filter(item -> !item.isEmpty())
                .forEach(items::add);
        if (items.size() > MAX_ITEMS) {
            throw invalid("has " + items.size() + " values, and the limit is " + MAX_ITEMS);
        }
        return List.copyOf(items);
    }

    /** Returns the value, or the elements of a collection, with their quotes, commas and brackets. */
    List<String> verbatim() {
        Collection<?> parts = value instanceof Collection<?> collection ? collection : List.of(value);
        return parts.stream()
                .map(part -> trimmed(String.valueOf(part)))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    static String unquoted(String text) {
        String bare = trimmed(text);
        return QUOTED.matcher(bare).matches() ? trimmed(bare.substring(1, bare.length() - 1)) : bare;
    }

    List<String> list() throws InvalidInput {
        return items(COMMAS);
    }

    /** As {@link #list}, but spaces separate too. */
    List<String> words() throws InvalidInput {
        return items(WORDS);
    }

    Optional<String> optionalText() throws InvalidInput {
        return Optional.of(text()).filter(text -> !text.isEmpty());
    }

    /** Returns which of the choices the value is. An empty value is the first. */
    String oneOf(List<String> choices) throws InvalidInput {
        String typed = text().toLowerCase(Locale.ROOT);
        if (!typed.isEmpty() && !choices.contains(typed)) {
            throw invalid("is '" + text() + "', and must be one of " + String.join(", ", choices));
        }
        return typed.isEmpty() ? choices.get(0) : typed;
    }

    Duration durationOr(Duration usual) throws InvalidInput {
        return text().isEmpty() ? usual : duration();
    }

    boolean flag() throws InvalidInput {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0", "" -> false;
            default -> throw invalid("is '" + text() + "', and must be true or false");
        };
    }

    Duration duration() throws InvalidInput {
        Matcher match = DURATION.matcher(text().toLowerCase(Locale.ROOT));
        if (!match.matches() || (match.group(2) == null && match.group(1).contains("."))) {
            throw invalid("is '" + text() + "', and must be a time such as 200ms, 5s or 2m");
        }
        int unit = switch (match.group(2) == null ? "ms" : match.group(2)) {
            case "ms" -> 1;
            case "s" -> 1000;
            default -> 60_000;
        };
        return Duration.ofMillis(Math.round(Double.parseDouble(match.group(1)) * unit));
    }

    /** Takes Maven's way to write a qualifier too, and a leading {@code v}. */
    Optional<Version> version() throws InvalidInput {
        Matcher parts = VERSION.matcher(text());
        if (!parts.matches() && !text().isEmpty()) {
            throw invalid("is '" + text() + "', and must be a version such as 2, 1.4.2 or 1.4.2.rc1");
        }
        return text().isEmpty()
                ? Optional.empty()
                : Optional.of(new Version(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(Objects.requireNonNullElse(parts.group(2), "0")),
                        Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0")),
                        parts.group(4) != null ? parts.group(4) : parts.group(5)));
    }

    long bytes() throws InvalidInput {
        Matcher match = SIZE.matcher(text().toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw invalid("is '" + text() + "', and must be a size such as 512k or 16m");
        }
        int power = match.group(2) == null ? 0 : "kmg".indexOf(match.group(2)) + 1;
        return Long.parseLong(match.group(1)) << (10 * power);
    }

    /** Returns one of this entry's items as a path, with a leading {@code ~} as the user's home. */
    Path path(String item) throws InvalidInput {
        String path = item;
        if (item.equals("~") || withSlashes(item).startsWith("~/")) {
            path = UserDirectories.current()
                            .home()
                            .orElseThrow(() -> invalid(
                                    "has '" + item + "', and this user has no home; set HOME, or write the whole path"))
                    + item.substring(1);
        }
        try {
            return Path.of(path);
        } catch (InvalidPathException e) {
            throw invalid("has '" + item + "', which is no path: "
                    + Locales.adviceFor(path).orElse(e.getReason()));
        }
    }
}
