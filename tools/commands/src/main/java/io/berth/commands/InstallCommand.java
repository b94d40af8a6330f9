package io.berth.commands;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.berth.api.BackendException;
import io.berth.api.source.Installation;
import io.berth.api.source.Source;
import io.berth.api.source.SourceException;
import io.berth.api.source.SourceInstaller;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code install} command. It never prints what was typed for a source, which may hold a password. */
public final class InstallCommand {
    private final Path prefix;
    private final @Nullable Source source;
    private final @Nullable String removal;
    private final boolean json;

    /**
     * Takes a command line.
     *
     * @throws IllegalArgumentException unless it asks for just one thing, in due form
     */
    public InstallCommand(List<String> sources, boolean list, @Nullable String removal, boolean json, Path prefix) {
        if (sources.size() + (list ? 1 : 0) + (removal == null ? 0 : 1) != 1) {
            throw new IllegalArgumentException("install takes one SOURCE, or --list, or --remove NAME");
        }
        if (json && !list) {
            throw new IllegalArgumentException("--json goes with --list");
        }
        if (prefix.toString().isEmpty()) {
            throw new IllegalArgumentException("--into is empty; write . for the working directory");
        }
        this.prefix = prefix.toAbsolutePath();
        this.source = sources.isEmpty() ? null : Source.parse(sources.get(0));
        this.removal = removal;
        this.json = json;
    }

    /** Installs, removes or lists. */
    public void run(SourceInstaller installer, Streams streams) throws InterruptedException {
        if (source != null) {
            report("installed", install(installer, source, streams), "in", streams);
        } else if (removal != null) {
            report("removed", installer.remove(removal, prefix), "from", streams);
        } else if (json) {
            streams.out().println(json(installer.installed(prefix)));
        } else {
            List<List<String>> rows = installer.installed(prefix).stream()
                    .map(each -> List.of(
                            each.name(),
                            Integer.toString(each.files().size()),
                            each.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                            each.source()))
                    .toList();
            Table.lines(List.of("Name", "Files", "Installed", "Source"), rows).forEach(streams.out()::println);
        }
    }

    private Installation install(SourceInstaller installer, Source wanted, Streams streams)
            throws InterruptedException {
        try (ProgressLine line = new ProgressLine(streams)) {
            return installer.install(wanted, prefix, at -> line.show(at.step().name(), at.done(), at.total()));
        } catch (SourceException e) {
            throw new BackendException((e.getMessage() + "\n" + e.output().indent(2)).strip(), e);
        }
    }

    private void report(String verb, Installation installation, String preposition, Streams streams) {
        int files = installation.files().size();
        String count = files + (files == 1 ? " file" : " files");
        streams.out()
                .println(Printable.line(
                        "%s %s: %s %s %s".formatted(verb, installation.name(), count, preposition, prefix)));
    }

    private static String json(List<Installation> installations) {
        JsonArray array = new JsonArray();
        for (Installation installation : installations) {
            JsonArray files = new JsonArray();
            installation.files().forEach(files::add);
            JsonObject object = new JsonObject();
            object.addProperty("name", installation.name());
            object.addProperty("source", installation.source());
            object.addProperty("time", installation.time().toString());
            object.add("files", files);
            array.add(object);
        }
        return Printable.text(array.toString());
    }
}
