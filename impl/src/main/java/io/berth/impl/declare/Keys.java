package io.berth.impl.declare;

import io.berth.impl.declare.Key.Form;
import io.berth.impl.declare.Key.Parser;
import io.berth.impl.declare.Key.Trait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All the keys of one configuration, in the order of their definition. */
public final class Keys {
    /** What every key has in one configuration. */
    public record Values(Map<String, Object> byKey) {
        @SuppressWarnings("unchecked") // The key's own parser has made the value.
        <T> T get(Key<T> key) {
            return (T) Objects.requireNonNull(byKey.get(key.name()));
        }

        <T> Values with(Key<T> key, T value) {
            Map<String, Object> changed = new HashMap<>(byKey);
            changed.put(key.name(), value);
            return new Values(Map.copyOf(changed));
        }
    }

    private final Map<String, Key<?>> byName = new LinkedHashMap<>();

    <T> Key<T> text(String name, String byDefault, String description, Parser<T> parser, Trait... traits) {
        return add(new Key<>(name, Form.TEXT, byDefault, List.of(), description, parser, Set.of(traits)));
    }

    <T> Key<T> list(String name, String byDefault, String description, Parser<T> parser, Trait... traits) {
        return add(new Key<>(name, Form.LIST, byDefault, List.of(), description, parser, Set.of(traits)));
    }

    /** Defines a key that may also be given as {@code name.label}. Its value has the items of all, by label. */
    <T> Key<List<T>> labelled(String name, String description, Parser<List<T>> parser) {
        return list(name, "", description, parser, Trait.LABELLED);
    }

    Key<Boolean> flag(String name, String description, Trait... traits) {
        return add(new Key<>(name, Form.FLAG, "false", List.of(), description, Entry::flag, Set.of(traits)));
    }

    /** Defines a key whose values are the constants of an enum. The first is the default. */
    <E extends Enum<E>> Key<E> choice(String name, Class<E> type, String description) {
        List<String> choices = Stream.of(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        Parser<E> parser = entry -> type.getEnumConstants()[choices.indexOf(entry.oneOf(choices))];
        return add(new Key<>(name, Form.TEXT, choices.get(0), choices, description, parser, Set.of()));
    }

    private <T> Key<T> add(Key<T> key) {
        byName.put(key.name(), key);
        return key;
    }

    public Collection<Key<?>> all() {
        return byName.values();
    }

    /** Parses every key, or throws if a given one is unknown, has two values, or is invalid. */
    Values parse(String place, List<Entry> given) throws InvalidInput {
        Map<String, Entry> entries = new TreeMap<>();
        for (Entry entry : given) {
            if (!byName.containsKey(nameOf(entry))) {
                throw entry.unknown(new TreeSet<>(byName.keySet()));
            }
            Entry earlier = entries.putIfAbsent(entry.key(), entry);
            if (earlier != null && isLabelled(of(entry))) {
                if (!earlier.verbatim().equals(entry.verbatim())) {
                    throw entry.invalid(
                            "is set twice; give each a label of its own, as in " + nameOf(entry) + ".second");
                }
            } else if (earlier != null && !earlier.list().equals(entry.list())) {
                throw entry.invalid("is set twice, to different values; keep one, and separate a list with commas");
            }
        }
        Map<String, Object> values = new HashMap<>();
        for (Key<?> key : all()) {
            Entry entry = entries.getOrDefault(key.name(), new Entry(place, key.name(), key.byDefault()));
            values.put(
                    key.name(),
                    isLabelled(key)
                            ? parseAll(key, entries.values())
                            : key.parser().parse(entry));
        }
        return new Values(Map.copyOf(values));
    }

    private List<?> parseAll(Key<?> key, Collection<Entry> entries) throws InvalidInput {
        List<Object> items = new ArrayList<>();
        for (Entry entry : entries) {
            if (nameOf(entry).equals(key.name())) {
                items.addAll((List<?>) key.parser().parse(entry));
            }
        }
        return List.copyOf(items);
    }

    /** Returns an entry's key without its label. */
    private String nameOf(Entry entry) {
        Key<?> stem = byName.get(entry.key().split("\\.", 2)[0]);
        return stem != null && isLabelled(stem) ? stem.name() : entry.key();
    }

    private static boolean isLabelled(Key<?> key) {
        return key.traits().contains(Trait.LABELLED);
    }

    /** Returns the key of an entry that has been parsed. */
    Key<?> of(Entry entry) {
        return Objects.requireNonNull(byName.get(nameOf(entry)));
    }
}
