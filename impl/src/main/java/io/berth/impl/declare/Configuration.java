package io.berth.impl.declare;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings in force. Invalid ones are reported, and the last valid ones stay. Any thread may use this. */
public final class Configuration {
    private final Map<String, String> environment;
    private final Path defaultCache;
    private volatile Settings settings;
    private volatile @Nullable String rejection;
    private volatile boolean everValid;

    /** Starts with the default settings, and fails if the environment makes even those invalid. */
    public Configuration(Map<String, String> environment, Path defaultCache) throws InvalidInput {
        this.environment = environment;
        this.defaultCache = defaultCache;
        settings = Settings.parse(Map.of(), environment, defaultCache);
    }

    public void update(Map<String, ?> properties) {
        try {
            settings = Settings.parse(properties, environment, defaultCache);
            rejection = null;
            everValid = true;
        } catch (InvalidInput e) {
            rejection = e.getMessage();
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
        String outcome = everValid ? "; the last valid settings stay in force" : "; the default settings are in force";
        return Stream.concat(rejection().map(why -> why + outcome).stream(), settings.problems().stream())
                .toList();
    }
}
