package io.berth.impl.declare;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Entries whose keys are all known, with defaults for the rest. */
final class Entries {
    private final String place;
    private final Map<String, String> defaults;
    private final Map<String, Entry> given = new HashMap<>();

    Entries(String place, List<Entry> entries, Map<String, String> defaults) throws InvalidInput {
        this.place = place;
        this.defaults = defaults;
        for (Entry entry : entries) {
            if (!defaults.containsKey(entry.key())) {
                throw entry.unknown(defaults.keySet());
            }
            Entry earlier = given.putIfAbsent(entry.key(), entry);
            if (earlier != null && !earlier.items(Entry.COMMAS).equals(entry.items(Entry.COMMAS))) {
                throw entry.invalid("is set twice, to different values; keep one, and separate a list with commas");
            }
        }
    }

    Entry get(String key) {
        return given.getOrDefault(key, new Entry(place, key, Objects.requireNonNull(defaults.get(key))));
    }
}
