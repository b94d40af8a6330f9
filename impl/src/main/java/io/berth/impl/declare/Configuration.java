package io.berth.impl.declare;

import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force. Invalid ones are reported, and the last valid ones stay, also those of an earlier run. If there
 * are none, nothing is served: the defaults could choose other libraries than were meant. Any thread may use this.
 */
public final class Configuration {
    private final Map<String, String> environment;
    private final Path defaultCache;
    private final Optional<StoredSettings> stored;
    private volatile Settings settings;
    private volatile @Nullable String rejection;
    private volatile List<String> problems = List.of();

    /** Guarded by this. */
    private boolean everValid;

    /**
     * Starts with the default settings, and fails if the environment makes even those invalid.
     *
     * @param store the file that keeps the last valid settings for the next run, if there is a place for one
     */
    public Configuration(Map<String, String> environment, Path defaultCache, Optional<Path> store) throws InvalidInput {
        this.environment = environment;
        this.defaultCache = defaultCache;
        stored = store.map(StoredSettings::new);
        settings = Settings.parse(Map.of(), environment, defaultCache);
    }

    public synchronized void update(Map<String, ?> properties) {
        try {
            settings = Settings.parse(properties, environment, defaultCache);
            rejection = null;
            everValid = true;
            problems = stored.flatMap(store -> remember(properties, store)).stream()
                    .toList();
        } catch (InvalidInput e) {
            everValid = everValid || restore();
            String problem = e.getMessage()
                    + (everValid
                            ? "; the last valid settings stay in force"
                            : "; there are no earlier valid settings, so nothing is served until that is corrected");
            if (!everValid) {
                settings = settings.suspended(problem);
            }
            rejection = e.getMessage();
            problems = List.of(problem);
        }
    }

    /** Returns the problem, if they could not be stored. */
    private static Optional<String> remember(Map<String, ?> properties, StoredSettings store) {
        try {
            store.write(Entry.of(Settings.PID, properties));
            return Optional.empty();
        } catch (IOException e) {
            // Older settings must not come back as if they were the last.
            FileTrees.delete(store.file());
            return Optional.of(store.file() + ": cannot be written: " + Text.of(e)
                    + "; until that is mended, a restart with invalid settings cannot go back to these");
        }
    }

    private boolean restore() {
        Optional<Map<String, Object>> earlier = stored.flatMap(StoredSettings::read);
        try {
            if (earlier.isPresent()) {
                settings = Settings.parse(earlier.get(), environment, defaultCache);
            }
            return earlier.isPresent();
        } catch (InvalidInput noLongerValid) {
            return false;
        }
    }

    public Settings settings() {
        return settings;
    }

    /** Returns why the latest settings were not taken. */
    public Optional<String> rejection() {
        return Optional.ofNullable(rejection);
    }

    public List<String> problems() {
        return Stream.concat(problems.stream(), settings.problems().stream()).toList();
    }
}
