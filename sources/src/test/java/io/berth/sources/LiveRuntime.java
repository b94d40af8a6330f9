package io.berth.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.dto.BackendDTO;
import io.berth.api.source.SourceInstaller;
import io.berth.impl.declare.BackendKey;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.osgi.Core;
import io.berth.impl.osgi.RuntimeView;
import io.berth.impl.serve.Publisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The real runtime without a framework, on one prefix. */
final class LiveRuntime implements AutoCloseable {
    /** What {@code answer.c} exports. */
    public interface Answer {
        int answer();
    }

    final List<String> log = new CopyOnWriteArrayList<>();
    final List<String> withdrawn = new CopyOnWriteArrayList<>();
    final RuntimeView view;
    final Core core;
    final Path prefix;

    LiveRuntime(Path root, SourceInstaller installer, String... sources) throws InvalidInput {
        prefix = root.resolve("watched");
        Publisher publisher = (backend, properties) -> new Publisher.Publication() {
            @Override
            public void update(Map<String, Object> changed) {}

            @Override
            public void retract() {
                withdrawn.add(backend.name());
            }
        };
        core = new Core(Map.of(), root.resolve("cache"), publisher, (level, line, cause) -> log.add(line));
        Optional.ofNullable(installer).ifPresent(core.sources()::add);
        view = new RuntimeView(core, "bundle test", BackendKey::of);
        setSources(sources);
        core.reconciler().start();
    }

    void setSources(String... sources) {
        core.configure(Map.of("prefixes", prefix.toString(), "settle", "30ms", "grace", "0", "sources", sources));
    }

    void declare(String name, String keys) throws IOException {
        Files.writeString(Files.createDirectories(prefix.resolve("lib/berth")).resolve(name + ".properties"), keys);
    }

    BackendDTO settled(String name) throws InterruptedException {
        assertThat(view.awaitSettled(name, Samples.LIMIT))
                .as("%s settles; %s", name, log)
                .isTrue();
        return view.status(name);
    }

    BackendProvider provider(String name) throws InterruptedException {
        BackendDTO status = settled(name);
        return view.lookup(name).orElseThrow(() -> new AssertionError(status.reason + " " + log));
    }

    int answer() throws InterruptedException {
        return provider("demo").bind(Answer.class).answer();
    }

    @Override
    public void close() throws InterruptedException {
        view.end();
        core.reconciler().stop();
        assertThat(log).noneMatch(line -> line.matches(".*(task failed|pass over|still going on).*"));
    }
}
