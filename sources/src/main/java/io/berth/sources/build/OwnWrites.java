package io.berth.sources.build;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Tells what a build writes into its own tree, such as a header with the time, from what a user saves meanwhile. The
 * build's files change during every build, and never between two.
 */
public final class OwnWrites {
    private static final int SUSPECT_AFTER = 3;

    /** For each file, how many builds in a row it has changed in. */
    private Map<Path, Integer> streaks = Map.of();

    /** Takes the files as they were when work ended, and as they are when it begins again. */
    public void betweenBuilds(SourceFiles before, SourceFiles after) {
        if (explainsAll()) {
            streaks.keySet().removeAll(changes(before, after));
        }
    }

    /** Returns the files that count as built: the later ones if only the build has written. */
    public SourceFiles duringBuild(SourceFiles before, SourceFiles after) {
        Map<Path, Integer> longer = new HashMap<>();
        changes(before, after).forEach(path -> longer.put(path, streaks.getOrDefault(path, 0) + 1));
        streaks = longer;
        return explainsAll() ? after : before;
    }

    /**
     * An editor that saves constantly looks like a build's own writes. One more build after a pause tells them apart.
     */
    public boolean needsProof() {
        return explainsAll() && streaks.containsValue(SUSPECT_AFTER);
    }

    private boolean explainsAll() {
        return !streaks.isEmpty() && streaks.values().stream().allMatch(streak -> streak >= SUSPECT_AFTER);
    }

    /** The root stands for files that come and go, since a build may give each a new name. */
    private static Set<Path> changes(SourceFiles before, SourceFiles after) {
        Set<Path> changes = new HashSet<>();
        if (!before.stamps().keySet().equals(after.stamps().keySet())) {
            changes.add(before.root());
        }
        before.stamps().forEach((path, stamp) -> {
            if (!Objects.equals(stamp, after.stamps().getOrDefault(path, stamp))) {
                changes.add(path);
            }
        });
        return changes;
    }
}
