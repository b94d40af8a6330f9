package io.berth.commands;

import com.google.gson.stream.JsonWriter;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.api.dto.ClientDTO;
import io.berth.api.dto.VersionDTO;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The backends as a table or as JSON. */
final class Listing {
    private static final List<String> HEADINGS = List.of("Name", "State", "Generation", "Version", "Library", "Reason");
    private static final int MAX_COLUMNS = 100;
    private static final int MAX_NAME_COLUMNS = 24;
    private static final int MAX_VERSION_COLUMNS = 14;
    private static final int NAME = 0;
    private static final int VERSION = 3;
    private static final int LIBRARY = 4;
    private static final int REASON = 5;

    /** Where the runtime unpacks what a bundle carries: a long path that differs at every start. */
    private static final Pattern CARRIED = Pattern.compile("/runs/[^/]+/\\.bundle-\\d+/(?:.*/)?([^/]+)$");

    private final List<BackendDTO> backends;

    /** The short names of carried libraries, by path. */
    private final Map<String, String> carried = new HashMap<>();

    Listing(List<BackendDTO> backends) {
        this.backends = backends;
        backends.stream().flatMap(backend -> backend.candidates.stream()).forEach(candidate -> {
            Matcher match = CARRIED.matcher(candidate.path.replace(File.separatorChar, '/'));
            if (match.find()) {
                carried.put(candidate.path, match.group(1) + " in " + candidate.declaration);
            }
        });
    }

    /** Returns a line for each backend, with tabs between cells that are not shortened. The version comes last. */
    List<String> tabSeparated() {
        return backends.stream()
                .map(backend -> {
                    List<String> cells = new ArrayList<>(cells(backend, this::withCarriedNames));
                    cells.add(cells.remove(VERSION));
                    return String.join("\t", cells);
                })
                .toList();
    }

    /**
     * Returns a table that fits a terminal of 100 columns. Most rows have a library or a reason but not both, so a
     * library without a reason may run on under that heading.
     */
    List<String> table() {
        List<List<String>> rows = new ArrayList<>();
        for (BackendDTO backend : backends) {
            rows.add(new ArrayList<>(cells(backend, reason -> withFileNames(backend, reason))));
            unusedVersions(backend).forEach(version -> rows.add(new ArrayList<>(cells(backend, version))));
        }
        for (List<String> row : rows) {
            row.set(NAME, TextWidth.shortenMiddle(row.get(NAME), MAX_NAME_COLUMNS));
            row.set(VERSION, TextWidth.shortenEnd(row.get(VERSION), MAX_VERSION_COLUMNS));
        }
        int room = MAX_COLUMNS - Table.start(LIBRARY, HEADINGS, rows);
        for (List<String> row : rows) {
            row.set(
                    LIBRARY,
                    TextWidth.shortenMiddle(row.get(LIBRARY), row.get(REASON).isEmpty() ? room : room / 2));
        }
        int roomForReason = MAX_COLUMNS - Table.start(REASON, HEADINGS, rows);
        rows.forEach(row -> row.set(REASON, TextWidth.shortenEnd(row.get(REASON), roomForReason)));
        return Table.lines(HEADINGS, rows);
    }

    /** Returns the JSON array. Scripts read it, so fields are only ever added. */
    String json() {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setIndent("  ");
            json.beginArray();
            for (BackendDTO backend : backends) {
                json.beginObject();
                json.name("name").value(backend.name);
                json.name("state").value(state(backend));
                json.name("library").value(backend.library);
                json.name("generation").value(backend.generation);
                json.name("reason").value(backend.reason);
                json.name("isolation").value(backend.isolation);
                json.name("isolationReason").value(backend.isolationReason);
                json.name("version").value(backend.version);
                json.name("versions").beginArray();
                for (VersionDTO version : backend.versions) {
                    write(version, json);
                }
                json.endArray();
                json.name("notice").value(backend.notice);
                json.name("clients").beginArray();
                for (ClientDTO client : backend.clients) {
                    write(client, json);
                }
                json.endArray();
                json.endObject();
            }
            json.endArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // JSON lets some control characters through. Their printable form is also their JSON escape.
        return Printable.text(text.toString());
    }

    private static void write(ClientDTO client, JsonWriter json) throws IOException {
        json.beginObject();
        json.name("name").value(client.name);
        json.name("state").value(client.state.name().toLowerCase(Locale.ROOT));
        json.name("generation").value(client.generation);
        json.endObject();
    }

    private static void write(VersionDTO version, JsonWriter json) throws IOException {
        json.beginObject();
        json.name("version").value(version.version);
        json.name("declaration").value(version.declaration);
        json.name("bundleVersion").value(version.bundleVersion);
        json.name("serves").beginArray();
        for (String name : version.serves) {
            json.value(name);
        }
        json.endArray();
        json.name("failure").value(version.failure);
        json.endObject();
    }

    /** A backend's own row says all there is to say of a single version that is not active. */
    private static Stream<VersionDTO> unusedVersions(BackendDTO backend) {
        boolean told = backend.name.contains("@")
                || (backend.versions.size() == 1 && backend.state != BackendDTO.State.ACTIVE);
        return backend.versions.stream().filter(version -> !told && version.serves.isEmpty());
    }

    private static List<String> cells(BackendDTO backend, VersionDTO version) {
        return Stream.of(
                        backend.name + "@" + version.version,
                        version.failure == null ? "unused" : "failed",
                        "-",
                        version.version,
                        Explanation.declarer(version),
                        Objects.requireNonNullElse(version.failure, ""))
                .map(Printable::line)
                .toList();
    }

    private List<String> cells(BackendDTO backend, UnaryOperator<String> reason) {
        return Stream.of(
                        backend.name,
                        state(backend),
                        backend.generation == 0 ? "-" : Long.toString(backend.generation),
                        Objects.requireNonNullElse(backend.version, "-"),
                        backend.library == null ? "-" : library(backend.library),
                        backend.reason == null
                                ? Objects.requireNonNullElse(backend.notice, "")
                                : reason.apply(backend.reason))
                .map(Printable::line)
                .toList();
    }

    /** A library of a bundle that has since been updated is no candidate any more, so its bundle is not known. */
    private String library(String path) {
        Matcher match = CARRIED.matcher(path.replace(File.separatorChar, '/'));
        return carried.getOrDefault(path, match.find() ? match.group(1) + " in a bundle" : path);
    }

    /** An alias has no candidates, so its reason may name the library of any other backend. */
    private String withCarriedNames(String reason) {
        String text = reason;
        for (Map.Entry<String, String> library : carried.entrySet()) {
            text = text.replace(library.getKey(), library.getValue());
        }
        return text;
    }

    /** A reason often starts with a path, which would leave no room for the cause. */
    private String withFileNames(BackendDTO backend, String reason) {
        String text = reason;
        for (CandidateDTO candidate : backend.candidates) {
            text = text.replace(candidate.path, new File(candidate.path).getName());
        }
        for (String declaration : backend.declarations) {
            File file = new File(declaration);
            text = file.isAbsolute() ? text.replace(declaration, file.getName()) : text;
        }
        return withCarriedNames(text);
    }

    static String state(BackendDTO backend) {
        return backend.state.name().toLowerCase(Locale.ROOT);
    }
}
